def mapped(numbers, change):
    changed = []
    for number in numbers:
        changed.append(change(number))
    return changed


def main():
    numbers, last, total = list(range(1000)), {}, 0
    for turn in range(1000):
        changed = mapped(numbers, lambda n: (n * 7 + turn) % 500)

        def visit(number, i):
            nonlocal total
            total += number + i
            last[number] = turn

        for i, number in enumerate(changed):
            visit(number, i)
    print(total, len(last))


main()
