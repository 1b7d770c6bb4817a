def main():
    size = 200
    left = [[(i * 31 + j) % 17 for j in range(size)] for i in range(size)]
    right = [[(i + j * 7) % 13 for j in range(size)] for i in range(size)]
    product = [[0] * size for _ in range(size)]
    check = 0
    for i in range(size):
        for j in range(size):
            total = 0
            for k in range(size):
                total += left[i][k] * right[k][j]
            product[i][j] = total
            check = (check * 3 + total) % 1000003
    print(check)


main()
