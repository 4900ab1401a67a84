"""An entry, a row or a column of a matrix. Indices count from 1."""

from collections.abc import Iterator

from ..exact import enclosures as en
from ..terms import ONE, REAL, Real, Shape, Sort, Symbol, Term, number, size_term
from ..terms.contexts import Array, ExactCase, FloatCases, Page
from ..terms.terms import Fit
from . import folds, relations
from .base import Linear
from .constants import eye


def in_range(index: Term, last: Term) -> Iterator[Term]:
    yield relations.AtMost(number(1), index)
    if index is not number(1) and index is not last:
        yield relations.AtMost(index, last)


def subscripted(page: Page, whole: Term, *places: str) -> str:
    is_bare = isinstance(whole, Symbol) and not set("_^'") & set(whole.name)
    return f"{page(whole) if is_bare else page.fenced(page(whole))}_{{{','.join(places)}}}"


class Entry(Linear):
    arity = 3

    def sort_of(self, fit: Fit) -> Sort:
        fit.numeric(self.args[0])
        fit.wholes(*self.args[1:])
        return REAL

    def domain(self) -> Iterator[Term]:
        x, *indices = self.args
        for index, size in zip(indices, x.shape, strict=True):
            yield from in_range(index, size_term(size))

    def latex(self, page: Page) -> str:
        x, i, j = self.args
        if x.shape[1] == ONE and j is number(1):
            return subscripted(page, x, page(i))
        return subscripted(page, x, page(i), page(j))

    def exact(self, at: ExactCase) -> en.Scalar:
        x, i, j = self.args
        value, row, column = at(x), at.whole(i), at.whole(j)
        if not (1 <= row <= value.nrows() and 1 <= column <= value.ncols()):
            raise en.Undefined("an index is out of range")
        return value[row - 1, column - 1]

    def floats(self, at: FloatCases) -> Array:
        x, i, j = map(at, self.args)
        return at.row(at.row(x, i).mT, j)


class Row(Linear):
    arity = 2

    def sort_of(self, fit: Fit) -> Sort:
        fit.wholes(self.args[1])
        return Real((ONE, fit.alike(self.args[0])[1]))

    def domain(self) -> Iterator[Term]:
        return in_range(self.args[1], size_term(self.args[0].shape[0]))

    def latex(self, page: Page) -> str:
        return subscripted(page, self.args[0], page(self.args[1]), ":")

    def exact(self, at: ExactCase) -> en.Value:
        return en.matrix([en.item(at(self.args[0]).tolist(), at.whole(self.args[1]))])

    def floats(self, at: FloatCases) -> Array:
        return at.row(*map(at, self.args))


class Column(Linear):
    arity = 2

    def sort_of(self, fit: Fit) -> Sort:
        fit.wholes(self.args[1])
        return Real((fit.alike(self.args[0])[0], ONE))

    def domain(self) -> Iterator[Term]:
        return in_range(self.args[1], size_term(self.args[0].shape[1]))

    def latex(self, page: Page) -> str:
        return subscripted(page, self.args[0], ":", page(self.args[1]))

    def exact(self, at: ExactCase) -> en.Value:
        return en.matrix([[en.item(row, at.whole(self.args[1]))] for row in at(self.args[0]).tolist()])

    def floats(self, at: FloatCases) -> Array:
        return at.row(at(self.args[0]).mT, at(self.args[1])).mT


def unit(shape: Shape, i: Term, j: Term) -> Term:
    """The matrix with a 1 in row i and column j, and zeros elsewhere."""
    column = Column(eye(shape[0]), i) if shape[0] != ONE else number(1)
    return column if shape[1] == ONE else column * Row(eye(shape[1]), j)


def whole_table(formula: Term) -> Term | None:
    """X = Σ_ij t_ij E_ij, where a formula says that X_ij = t_ij for all i and j."""
    if not isinstance(formula, folds.All) or not isinstance(inner := formula.body, folds.All):
        return None
    entry, value = inner.body.args if inner.body.op is relations.Equal else (formula, formula)
    if not isinstance(entry, Entry) or set(entry.args[1:]) != {formula.variable, inner.variable}:
        return None
    x, *places = entry.args
    lasts = {each.variable: each.last for each in (formula, inner) if each.first is number(1)}
    if [lasts.get(place) for place in places] != list(map(size_term, x.shape)) or x.free & set(places):  # type: ignore[call-overload]
        return None
    table = value * unit(x.shape, *places)
    for each in (inner, formula):
        table = folds.Sum.over(each.variable, each.first, each.last, table)
    return relations.Equal(x, table)
