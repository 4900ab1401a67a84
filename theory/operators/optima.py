"""The least upper and the greatest lower bound over a closed interval."""

import math
from collections.abc import Iterator

from ..exact import enclosures as en
from ..terms import REAL, Sort, Term, Unreadable
from ..terms.contexts import Array, ExactCase, FloatCases, Page, Tightness
from ..terms.terms import Fit
from . import calculus, relations
from .folds import Ranged

_POINTS = 65  # of a grid, which is refined around its best point
_REFINEMENTS = 9
_MAX_DEGREE = 60


class Optimum(Ranged, abstract=True):
    word: str
    direction: int

    def sort_of(self, fit: Fit) -> Sort:
        self.need_lambda(fit)
        fit.scalars(self.first, self.last, self.body)
        fit.need(self.variable.sort == REAL, "an interval is of real numbers")
        return REAL

    def within(self, conditions: list[Term]) -> list[Term]:
        if any(self.variable in condition.free for condition in conditions):
            raise Unreadable(
                f"an optimum over an interval is in the language only where no value of {self.variable.name} "
                "can leave its term undefined"
            )
        return conditions

    def latex(self, page: Page) -> str:
        interval = rf"{page(self.variable)} \in [{page(self.first)}, {page(self.last)}]"
        return f"{self.word}_{{{interval}}} {page.held(self.body, Tightness.APPLIED)}"

    def exact(self, at: ExactCase) -> en.Scalar:
        low, high = at.number(self.first), at.number(self.last)
        if en.sign(high - low) < 0:
            raise en.Undefined("an interval is empty")
        if (degree := calculus.degree(self.body, self.variable)) > _MAX_DEGREE:
            raise en.Unclear("only a polynomial has an exact extreme")
        cases = (at.where({self.variable: en.matrix([[k]])}) for k in range(int(degree) + 1))
        values = [case.number(self.body) for case in cases]
        return en.extreme(en.polynomial_range(values, low, high), self.direction)

    def floats(self, at: FloatCases) -> Array:
        xp = at.xp
        first, last = (at.full(at(end))[:, None] for end in (self.first, self.last))
        steps = at.array([[[[k / (_POINTS - 1)]] for k in range(_POINTS)]])
        low, high, best = first, last, at.array(-math.inf)
        for _ in range(_REFINEMENTS):
            points = low + (high - low) * steps
            values = self.direction * at.varied(self.variable, points, lambda inner: inner(self.body))
            top = xp.amax(values, 1)[:, None]
            middle = xp.amax(xp.where(values == top, points, first), 1)[:, None]
            reach, best = (high - low) / (_POINTS - 1), xp.maximum(best, top)
            low, high = xp.maximum(middle - reach, first), xp.minimum(middle + reach, last)
        return at.unless(first > last, self.direction * best)[:, 0]


class Supremum(Optimum):
    word, direction = r"\sup", 1

    def domain(self) -> Iterator[Term]:
        yield relations.AtMost(self.first, self.last)


class Infimum(Optimum):
    word, direction = r"\inf", -1

    def domain(self) -> Iterator[Term]:
        yield relations.AtMost(self.first, self.last)
