"""The integral of a term over a real symbol. One that a statement writes is taken to exist."""

import math
from collections.abc import Callable, Iterator
from typing import Self

from flint import arb, fmpq, fmpq_mat

from ..exact import enclosures as en
from ..terms import REAL, Lambda, Real, Sort, Term, fresh, substitute
from ..terms.contexts import Array, Change, ExactCase, FloatCases, NoDerivative, Page, Tightness
from ..terms.terms import Fit, everywhere
from . import calculus, elementary, quantifiers, relations
from .folds import Binder

_MAX_DEGREE = 40
_PIECES = 2048  # on each of which intervals bound a term that is no polynomial
_PANELS = 12
_GAUSS = [  # the rule with five nodes, on the interval from −1 to 1
    (0.0, 128 / 225),
    *(
        (sign * math.sqrt(5 + way * 2 * math.sqrt(10 / 7)) / 3, (322 - way * 13 * math.sqrt(70)) / 900)
        for sign in (1, -1)
        for way in (1, -1)
    ),
]


class Area(Binder):
    """From its first argument to its second, which may be the lesser."""

    arity, domain = 3, everywhere

    @classmethod
    def over(cls, variable: Term, first: Term, last: Term, body: Term) -> Self:
        return cls(first, last, Lambda(variable, body))

    def sort_of(self, fit: Fit) -> Sort:
        self.need_lambda(fit)
        fit.scalars(*self.args[:2])
        fit.need(self.variable.sort == REAL, "an integral is over a real scalar")
        return Real(fit.alike(self.body))

    def throughout(self, formula: Term) -> "quantifiers.Every":
        """That a formula about the variable holds between the ends."""
        t = fresh(self.variable, *self.args[:2], *(formula.free - {self.variable}))
        premises = [
            relations.AtMost(elementary.Min(*self.args[:2]), t),
            relations.AtMost(t, elementary.Max(*self.args[:2])),
        ]
        return quantifiers.Every.over([t], premises, substitute(formula, {self.variable: t}))

    def within(self, conditions: list[Term]) -> Iterator[Term]:
        for condition in conditions:
            yield self.throughout(condition) if self.variable in condition.free else condition

    @property
    def tightness(self) -> Tightness:
        return Tightness.OPEN

    def latex(self, page: Page) -> str:
        first, last = map(page, self.args[:2])
        return (
            rf"\int_{{{first}}}^{{{last}}} {page.held(self.body, Tightness.PRODUCT)}\,d{self.variable.name}"
        )

    def exact(self, at: ExactCase) -> en.Value:
        first, last = map(at.number, self.args[:2])
        degree = calculus.degree(self.body, self.variable)
        rule = _polynomial_rule(int(degree)) if degree <= _MAX_DEGREE else _enclosing_rule()
        parts = [fmpq_mat(*at.shape(self))]
        for node, weight in rule:
            point = en.matrix([[first + (last - first) * node]])
            parts.append(en.scaled(at.where({self.variable: point})(self.body), (last - first) * weight))
        return en.plus(*parts)

    def floats(self, at: FloatCases) -> Array:
        first, last = (at.full(at(end))[:, None] for end in self.args[:2])
        rule = [((k + (x + 1) / 2) / _PANELS, w / (2 * _PANELS)) for k in range(_PANELS) for x, w in _GAUSS]
        nodes, weights = (at.array(column).reshape(1, -1, 1, 1) for column in zip(*rule, strict=True))
        values = at.varied(self.variable, first + (last - first) * nodes, lambda inner: inner(self.body))
        return ((last - first) * weights * values).sum(1)

    def differential(self, d: Change) -> Term:
        """Of a polynomial in the variable and in what changes."""
        first, last = self.args[:2]
        t, body = d.clear_of(self.function)
        if max(calculus.degree(body, each) for each in (t, d.variable)) == math.inf:
            raise NoDerivative("no rule differentiates this integral")
        ends = d(last) * substitute(body, {t: last}) - d(first) * substitute(body, {t: first})
        return Area.over(t, first, last, d(body)) + ends

    def degree(self, of: Callable[[Term], float]) -> float:
        return math.inf if of(self.args[0]) or of(self.args[1]) else of(self.body)


def _polynomial_rule(degree: int) -> list[tuple[en.Scalar, en.Scalar]]:
    """Nodes from 0 to 1, with the weights that integrate each power up to the degree."""
    nodes = [fmpq(k, max(degree, 1)) for k in range(degree + 1)]
    powers = en.matrix([[node**k for node in nodes] for k in range(degree + 1)])
    weights = powers.solve(en.matrix([[fmpq(1, k + 1)] for k in range(degree + 1)]))
    return list(zip(nodes, weights.entries(), strict=True))


def _enclosing_rule() -> list[tuple[en.Scalar, en.Scalar]]:
    return [(arb(fmpq(2 * k + 1, 2 * _PIECES), 1 / (2 * _PIECES)), fmpq(1, _PIECES)) for k in range(_PIECES)]
