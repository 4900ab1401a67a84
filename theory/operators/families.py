"""The members of a family or a sequence, and formulas that hold for all indices from some first one on.

At a case a family is a table with its first members, one below the other. Widths that vary have no value at
a case: `exact.depths` takes them out first.
"""

import math
from collections.abc import Iterator
from typing import Self

from ..exact import enclosures as en
from ..terms import (
    FORMULA,
    INDEX,
    INTEGER,
    WIDTHS,
    Family,
    Lambda,
    Operator,
    Real,
    Size,
    Sort,
    Symbol,
    Term,
    Width,
    is_ragged,
    number,
    size_term,
    walk,
)
from ..terms.contexts import Array, ExactCase, FloatCases, Page, Tightness
from ..terms.terms import Fit, everywhere
from . import relations
from .folds import Binder


class Member(Operator):
    arity = 2

    @property
    def family(self) -> Family:
        return self.args[0].sort  # type: ignore[return-value]

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(isinstance(self.args[0], Symbol) and isinstance(self.family, Family), "this needs a family")
        fit.wholes(self.args[1])
        if not is_ragged(self.family):
            return Real(self.family.shape)
        return Real(self.family.shape).resized({INDEX: _place(self.args[1], fit)})

    def domain(self) -> Iterator[Term]:
        yield relations.AtMost(number(self.family.first), self.args[1])
        if self.family.last and self.args[1] is not (last := size_term(self.family.last)):
            yield relations.AtMost(self.args[1], last)

    def latex(self, page: Page) -> str:
        return f"{page(self.args[0])}_{{{page(self.args[1])}}}"

    def exact(self, at: ExactCase) -> en.Value:
        if not all(map(at.truth, self.domain())):
            raise en.Undefined("an index is out of range")
        rows, place = at.shape(self)[0], at.whole(self.args[1]) - self.family.first
        member = at(self.args[0]).tolist()[place * rows : (place + 1) * rows]
        if len(member) < rows:
            raise en.Unclear("the case does not have so many members")
        return en.matrix(member)

    def floats(self, at: FloatCases) -> Array:
        table, index, (rows, columns) = at(self.args[0]), at(self.args[1]), at.shape(self)
        member = at.row(table.reshape(len(table), -1, rows * columns), index - self.family.first + 1)
        is_beyond = index > (at(size_term(self.family.last)) if self.family.last else math.inf)
        return at.unless(is_beyond, member.reshape(-1, rows, columns))


def _place(index: Term, fit: Fit) -> Size:
    place = index.as_size()
    fit.need(place is not None and not place.widths, "the index of a width is a sum of whole numbers")
    assert place is not None
    return place


class WidthAt(Operator):
    """d_j as a number."""

    arity = 2

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(self.args[0].sort == WIDTHS, "this needs widths")
        fit.wholes(self.args[1])
        _place(self.args[1], fit)
        return INTEGER

    def domain(self) -> Iterator[Term]:
        yield relations.AtMost(number(0), self.args[1])

    def as_size(self) -> Size | None:
        place = self.args[1].as_size()
        return place and Size.of(Width(repr(self.args[0]), place))

    def latex(self, page: Page) -> str:
        return f"{page(self.args[0])}_{{{page(self.args[1])}}}"


class Swapped(Operator):
    """A member of a family in which the member at the second argument is replaced by the third."""

    arity, domain = 3, everywhere

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(isinstance(self.args[0], Member), "this needs a member of a family")
        fit.alike(self.args[0].rebuilt(self.args[0].args[0], self.args[1]), self.args[2])
        return self.args[0].sort

    def latex(self, page: Page) -> str:
        return page(self.args[0])


def offset(index: Term, variable: Term) -> int | None:
    """The c of an index that is the variable plus c."""
    size, own = index.as_size(), variable.as_size()
    if size is None or own is None or (size - own).names:
        return None
    return (size - own).value({})


class Onward(Binder):
    """For every whole number from the first on. No case shows that by trying values."""

    arity, domain = 2, everywhere

    @classmethod
    def over(cls, variable: Term, first: Term, body: Term) -> Self:
        return cls(first, Lambda(variable, body))

    @property
    def first(self) -> Term:
        return self.args[0]

    @property
    def members(self) -> list[Member]:
        """Those whose index varies."""
        return [part for part in walk(self.body) if isinstance(part, Member) and self.variable in part.free]

    def sort_of(self, fit: Fit) -> Sort:
        self.need_lambda(fit)
        fit.need(self.body.sort == FORMULA, "only a relation holds for all values")
        fit.wholes(self.first, self.variable)
        return FORMULA

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def within(self, conditions: list[Term]) -> Iterator[Term]:
        for condition in conditions:
            if self.variable not in condition.free:
                yield condition
            elif not self.assures(condition):
                yield Onward.over(self.variable, self.first, condition)

    def assures(self, condition: Term) -> bool:
        """That an index is at least some number."""
        if not isinstance(condition, relations.AtMost):
            return False
        first, least, step = (
            self.first.constant(),
            condition.args[0].constant(),
            offset(condition.args[1], self.variable),
        )
        return first is not None and least is not None and step is not None and least <= first + step

    def latex(self, page: Page) -> str:
        return rf"{page(self.body)} \text{{ for all }} {page(self.variable)} \ge {page(self.first)}"

    def exact(self, at: ExactCase) -> bool | None:
        return False if at.where({self.variable: at(self.first)}).truth(self.body) is False else None
