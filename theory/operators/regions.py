"""Sets of real vectors or matrices that a statement does not spell out, and the projection onto one.

At a case a set is a table. A finite one has a row for each point, whose entries go row by row. Any other is a
turned box {Qz : l ≤ z ≤ h}, and has the columns [Q l h] with an orthogonal Q.
"""

from collections.abc import Iterator

from ..exact import enclosures as en
from ..terms import FORMULA, Distribution, Operator, Real, Region, Sort, Symbol, Term
from ..terms.contexts import Array, ExactCase, FloatCases, Page, Tightness
from ..terms.terms import Fit, everywhere
from . import laws, relations

_BOX_POINTS = (0.0, 1.0, 0.5)  # along each edge, at which floats try a formula for all of a box


def _is_set(term: Term) -> bool:
    return isinstance(term, Symbol) and isinstance(term.sort, Region)


def _is_finite(columns: int, shape: tuple[int, int]) -> bool:
    return columns == shape[0] * shape[1]


def points(at: ExactCase, region: Term) -> list[en.Value]:
    """Those of a finite set, and none of a box."""
    table, shape = at(region), at.shape(region)
    if not _is_finite(table.ncols(), shape):
        return []
    return [en.reshaped(row, shape) for row in table.tolist()]


def is_table(table: en.Value, shape: tuple[int, int]) -> bool:
    size, rows = shape[0] * shape[1], table.tolist()
    if _is_finite(table.ncols(), shape):
        return True
    if (table.nrows(), table.ncols()) != (size, size + 2) or any(row[-2] > row[-1] for row in rows):
        return False
    turn = en.matrix([row[:size] for row in rows])
    return bool(turn.transpose() * turn == en.identity(size))


def has_points(at: FloatCases, region: Term) -> bool:
    return _is_finite(at(region).shape[2], at.shape(region))


def float_points(at: FloatCases, region: Term) -> Array:
    """Along a second axis: all points of a finite set, and some corners and midpoints of a box."""
    table, shape = at(region), at.shape(region)
    if has_points(at, region):
        return table.reshape(len(table), -1, *shape)
    size, count = table.shape[1], len(_BOX_POINTS)
    shares = at.array(
        [[_BOX_POINTS[(k // count * i + k) % count] for k in range(count**2)] for i in range(size)]
    )
    low, high = table[:, :, -2:-1], table[:, :, -1:]
    return (table[:, :, :size] @ (low + (high - low) * shares)).mT.reshape(len(table), -1, *shape)


class SetClass(Operator, abstract=True):
    words: str  # as it is typeset
    pattern: str  # as it is read, without spaces and hyphens
    of_points = of_boxes = True  # whether each finite set, and each box, is of the class

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(_is_set(self.args[0]), f"only a set is {self.words}")
        return FORMULA

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        return rf"{page(self.args[0])} \text{{ {self.words}}}"

    def exact(self, at: ExactCase) -> bool | None:
        return (self.of_points if points(at, self.args[0]) else self.of_boxes) or None

    def floats(self, at: FloatCases) -> Array:
        is_shown = self.of_points if has_points(at, self.args[0]) else self.of_boxes
        return at.array([[[-1.0 if is_shown else 1.0]]])


class Nonempty(SetClass):
    words, pattern, domain = "nonempty", "nonempty", everywhere


class Closed(SetClass):
    words, pattern, domain = "closed", "closed", everywhere


class Bounded(SetClass):
    words, pattern, domain = "bounded", "bounded", everywhere


class ConvexSet(SetClass):
    words, pattern, of_points, domain = "convex", "convex", False, everywhere


class Finite(SetClass):
    words, pattern, of_boxes, domain = "finite", "finite", False, everywhere


class In(Operator):
    """That a point lies in a set. With a law in the set's place, it is the premise of “almost surely”."""

    arity, domain = 2, everywhere

    def sort_of(self, fit: Fit) -> Sort:
        point, ground = self.args
        fit.numeric(point)
        if isinstance(ground.sort, Distribution):
            fit.need(isinstance(ground, laws.Law) and ground.serves(point.shape, fit), "the law does not fit")
            return FORMULA
        fit.need(_is_set(ground), "this needs a set")
        for ours, theirs in zip(point.shape, ground.shape, strict=True):
            fit.conform(ours, theirs, "the points of the set have another shape")
        return FORMULA

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        point, ground = self.args
        return (
            rf"{page(point)} \in {page(ground)}"
            if _is_set(ground)
            else rf"{page(point)} \text{{ an outcome}}"
        )

    def as_relation(self) -> Term:
        """It says the same of a closed set, which that of each case is."""
        point, region = self.args
        return relations.Equal(point, Projection(region, point))

    def exact(self, at: ExactCase) -> bool | None:
        return at.truth(self.as_relation()) if _is_set(self.args[1]) else None

    def floats(self, at: FloatCases) -> Array:
        if not _is_set(self.args[1]):
            return at.array([[[-1.0]]])
        point, nearest = map(at, self.as_relation().args)
        return at.length(point - nearest) / (at.length(point) + at.length(at(self.args[1]))) - 1e-12


class Projection(Operator):
    """A nearest point in the Euclidean norm. Of several it is any, but always the same."""

    arity = 2

    def sort_of(self, fit: Fit) -> Sort:
        region, point = self.args
        fit.numeric(point)
        fit.need(_is_set(region), "a projection is onto a set")
        for ours, theirs in zip(point.shape, region.shape, strict=True):
            fit.conform(ours, theirs, "the points of the set have another shape")
        return Real(point.shape)

    def domain(self) -> Iterator[Term]:
        yield Nonempty(self.args[0])
        yield Closed(self.args[0])

    def latex(self, page: Page) -> str:
        return rf"\Pi_{{{page(self.args[0])}}}{page.listed(self.args[1:])}"

    def exact(self, at: ExactCase) -> en.Value:
        region, x = self.args[0], at(self.args[1])
        if found := points(at, region):
            return _nearest(found, x)
        rows = at(region).tolist()
        turn = en.matrix([row[:-2] for row in rows])
        inner = en.times(turn.transpose(), en.matrix([[a] for a in x.entries()])).entries()
        clipped = [-en.larger(-en.larger(z, row[-2]), -row[-1]) for z, row in zip(inner, rows, strict=True)]
        return en.reshaped(en.times(turn, en.matrix([[z] for z in clipped])).entries(), at.shape(self))

    def floats(self, at: FloatCases) -> Array:
        xp, table = at.xp, at(self.args[0])
        x = at(self.args[1])
        x = x.reshape(len(x), -1, 1)
        if has_points(at, self.args[0]):
            distances = ((table - x.mT) ** 2).sum(2)[:, :, None]
            is_nearest = distances == xp.amin(distances, 1)[:, None]
            is_first = is_nearest & (is_nearest.cumsum(1) == 1)
            nearest = (table * is_first).sum(1)[:, :, None] + 0 * x
        else:
            turn = table[:, :, :-2]
            nearest = turn @ xp.minimum(xp.maximum(turn.mT @ x, table[:, :, -2:-1]), table[:, :, -1:])
        return nearest.reshape(-1, *at.shape(self))


def _nearest(candidates: list[en.Value], x: en.Value) -> en.Value:
    def distance(point: en.Value) -> en.Scalar:
        return sum(a * a for a in en.plus(point, -x).entries())

    best = candidates[0]
    for point in candidates[1:]:
        if point != best and en.sign(distance(point) - distance(best)) < 0:
            best = point
    return best
