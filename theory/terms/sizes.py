"""Sizes of vectors and matrices: polynomials in named whole numbers, such as n, m + n, mn or d_j."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod

INDEX = "#"  # in the widths of a family's shape, for the index of the member


@dataclass(frozen=True, order=True)
class Size:
    parts: tuple[tuple[tuple[str, ...], int], ...]  # each product of names with its coefficient, sorted

    @staticmethod
    @lru_cache(maxsize=256)
    def of(value: int | str) -> "Size":
        return _collected([((value,), 1) if isinstance(value, str) else ((), value)])

    def __add__(self, other: "Size") -> "Size":
        return _collected(self.parts + other.parts)

    def __sub__(self, other: "Size") -> "Size":
        return self + other * Size.of(-1)

    def __mul__(self, other: "Size") -> "Size":
        return _collected((tuple(sorted(a + b)), c * d) for a, c in self.parts for b, d in other.parts)

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for names, _ in self.parts for name in names)

    @cached_property
    def widths(self) -> frozenset["Width"]:
        return frozenset(name for name in self.names if isinstance(name, Width))

    @property
    def degree(self) -> int:
        return max((len(names) for names, _ in self.parts), default=0)

    def replace(self, sizes: Mapping[str, "Size"]) -> "Size":
        """Names are replaced in the indices of widths too. A width's letter stands for it at every index."""
        if self.names.isdisjoint(sizes) and not self.widths:
            return self
        if self.parts == (((name := min(self.names),), 1),):
            return _replaced(name, sizes)
        products = (
            prod((_replaced(name, sizes) for name in names), start=Size.of(coefficient))
            for names, coefficient in self.parts
        )
        return sum(products, Size(()))

    def value(self, numbers: Mapping[str, int]) -> int:
        return sum(coefficient * prod(numbers[name] for name in names) for names, coefficient in self.parts)


class Width(str):
    """The name of a size that varies with an index, as d_j does. It is at least 1 at every index."""

    letter: str
    place: Size

    def __new__(cls, letter: str, place: Size) -> "Width":
        width = super().__new__(cls, f"{letter}{list(place.parts)}")
        width.letter, width.place = letter, place
        return width

    def __getnewargs__(self) -> tuple[str, Size]:  # type: ignore[override]
        return self.letter, self.place


def _replaced(name: str, sizes: Mapping[str, Size]) -> Size:
    if not isinstance(name, Width):
        return sizes.get(name) or Size.of(name)
    place = name.place.replace(sizes)
    width = name if place is name.place else Width(name.letter, place)
    return sizes.get(width) or sizes.get(width.letter) or Size.of(width)


def _collected(parts: Iterable[tuple[tuple[str, ...], int]]) -> Size:
    total = Counter[tuple[str, ...]]()
    for names, coefficient in parts:
        total[names] += coefficient
    kept = (part for part in total.items() if part[1])
    return Size(tuple(sorted(kept, key=lambda part: (part[1] < 0, -len(part[0]), part[0]))))


Shape = tuple[Size, Size]
ONE = Size.of(1)
SCALAR: Shape = (ONE, ONE)


def resized(shape: Shape, sizes: Mapping[str, Size]) -> Shape:
    return shape[0].replace(sizes), shape[1].replace(sizes)
