"""A script whose counts follow from ROUNDS."""

ROUNDS = 3000


class Square:
    def area(self) -> int:
        return 4


class Circle:
    def area(self) -> int:
        return 3


def reject_tenths(number: int) -> int:
    if number % 10 == 0:
        raise ValueError
    return 1


def add_areas() -> int:
    total = 0
    shapes: list[Square | Circle] = [Square(), Circle()]
    for number in range(ROUNDS):
        if number % 3 == 0:
            total += shapes[number % 2].area()
        else:
            total += 1
        try:
            total += reject_tenths(number)
        except ValueError:
            total -= 1
    return total


def show_all() -> list[str]:
    return list(map(lambda value: repr(value), [1, 2.0, "3", b"4", None]))  # noqa: C417


print(add_areas(), *show_all())
