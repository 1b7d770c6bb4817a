def adder(n):
    return lambda x: x + n


def compose(first, second):
    return lambda x: second(first(x))


def accumulator():
    total = 0

    def add(x):
        nonlocal total
        total += x
        return total

    return add


def main():
    total = 0
    for i in range(200000):
        step = compose(adder(i), accumulator())
        total += step(1) + step(2)
    print(total)


main()
