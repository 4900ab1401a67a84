"""What kind of thing a term is. Every sort has a shape, which is that of its values where it has any."""

from collections.abc import Mapping
from dataclasses import dataclass

from .sizes import INDEX, SCALAR, Shape, Size, Width, resized


@dataclass(frozen=True)
class Real:
    """A real matrix. A scalar is 1 × 1, and a vector is a column."""

    shape: Shape

    def resized(self, sizes: Mapping[str, Size]) -> "Real":
        return Real(resized(self.shape, sizes))


@dataclass(frozen=True)
class Subset(Real):
    """A set of indices, or of pairs of them, as the vector or the matrix that has 1 there and 0 elsewhere."""

    def resized(self, sizes: Mapping[str, Size]) -> "Subset":
        return Subset(resized(self.shape, sizes))


@dataclass(frozen=True)
class Integer:
    """A whole number. It may stand wherever a real scalar may."""

    shape = SCALAR

    def resized(self, sizes: Mapping[str, Size]) -> "Integer":
        return self


@dataclass(frozen=True)
class Truth:
    """What holds or fails."""

    shape = SCALAR

    def resized(self, sizes: Mapping[str, Size]) -> "Truth":
        return self


@dataclass(frozen=True)
class Map:
    """A function of one argument."""

    argument: "Sort"
    result: "Sort"

    @property
    def shape(self) -> Shape:
        return self.result.shape

    def resized(self, sizes: Mapping[str, Size]) -> "Map":
        return Map(self.argument.resized(sizes), self.result.resized(sizes))


@dataclass(frozen=True)
class Family:
    """Matrices, numbered from `first`. Without a `last` it is a sequence.

    They have one shape, unless that has widths whose index is `INDEX`.
    """

    first: int
    last: Size | None
    shape: Shape

    def resized(self, sizes: Mapping[str, Size]) -> "Family":
        return Family(
            self.first, None if self.last is None else self.last.replace(sizes), resized(self.shape, sizes)
        )


@dataclass(frozen=True)
class Widths:
    """A whole number from 1 for each index from 0: the d of d_j."""

    shape = SCALAR

    def resized(self, sizes: Mapping[str, Size]) -> "Widths":
        return self


@dataclass(frozen=True)
class Distribution:
    """The law of a random matrix."""

    shape: Shape

    def resized(self, sizes: Mapping[str, Size]) -> "Distribution":
        return Distribution(resized(self.shape, sizes))


@dataclass(frozen=True)
class Outcomes(Distribution):
    """Any law at all. At a case it is a table, each row of which has a weight and then a flat value."""

    def resized(self, sizes: Mapping[str, Size]) -> "Outcomes":
        return Outcomes(resized(self.shape, sizes))


@dataclass(frozen=True)
class Region:
    """A set of real matrices of one shape."""

    shape: Shape

    def resized(self, sizes: Mapping[str, Size]) -> "Region":
        return Region(resized(self.shape, sizes))


Sort = Real | Integer | Truth | Map | Family | Widths | Distribution | Region
REAL, INTEGER, FORMULA, WIDTHS = Real(SCALAR), Integer(), Truth(), Widths()


def sizes_of(sort: Sort) -> tuple[Size, ...]:
    """Of its values and its arguments. Each is at least 1."""
    return (*sort.argument.shape, *sort.shape) if isinstance(sort, Map) else sort.shape


def count_names(sort: Sort) -> frozenset[str]:
    """Those in the last index of a family."""
    return sort.last.names if isinstance(sort, Family) and sort.last else frozenset()


def widths_of(sort: Sort) -> set[Width]:
    return {width for size in sizes_of(sort) for width in size.widths}


def indices_of(sort: Sort) -> set[str]:
    """The whole numbers on which its widths depend."""
    return {name for width in widths_of(sort) for name in width.place.names} - {INDEX}


def is_ragged(sort: Sort) -> bool:
    """Whether it is a family whose members differ in shape."""
    return isinstance(sort, Family) and any(INDEX in width.place.names for width in widths_of(sort))
