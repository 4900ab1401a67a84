"""Sizes of vectors and matrices: polynomials in named whole numbers, such as n, m + n or mn."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import prod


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

    @property
    def degree(self) -> int:
        return max((len(names) for names, _ in self.parts), default=0)

    def replace(self, sizes: Mapping[str, "Size"]) -> "Size":
        if self.names.isdisjoint(sizes):
            return self
        if self == Size.of(name := min(self.names)):
            return sizes[name]
        products = (
            prod((sizes.get(name, Size.of(name)) for name in names), start=Size.of(coefficient))
            for names, coefficient in self.parts
        )
        return sum(products, Size(()))

    def value(self, numbers: Mapping[str, int]) -> int:
        return sum(coefficient * prod(numbers[name] for name in names) for names, coefficient in self.parts)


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
