"""The mean of a term, which holds the law of the symbol that it binds."""

import math
from collections.abc import Callable, Iterator
from typing import Self

from flint import fmpq_mat

from ..exact import enclosures as en
from ..terms import FORMULA, Lambda, Real, Sort, Term, fresh, substitute
from ..terms.contexts import Array, Change, ExactCase, FloatCases, NoDerivative, Page
from ..terms.terms import Fit, everywhere
from . import calculus, elementary, quantifiers, regions
from .folds import Binder
from .laws import Law, Normal


class OverLaw(Binder, abstract=True):
    arity = 2

    @classmethod
    def over(cls, variable: Term, law: Term, body: Term) -> Self:
        return cls(law, Lambda(variable, body))

    @property
    def law(self) -> Law:
        return self.args[0]  # type: ignore[return-value]

    def check(self, fit: Fit) -> None:
        self.need_lambda(fit)
        fit.numeric(self.body)
        is_law = isinstance(self.law, Law) and not self.variable.whole
        fit.need(is_law and self.law.serves(self.variable.shape, fit), "the law does not fit its symbol")


class Mean(OverLaw):
    """Symbols that different means bind are independent, unless the law of one has the other."""

    domain = everywhere

    def sort_of(self, fit: Fit) -> Sort:
        self.check(fit)
        return Real(self.body.shape)

    @property
    def order(self) -> float:
        """The degree of the body as a polynomial in the random symbol."""
        return calculus.degree(self.body, self.variable)

    @property
    def is_plain(self) -> bool:
        """Whether the mean exists wherever the body is defined."""
        return (
            self.law.finite
            or bool(self.closed_form)
            or (self.order <= self.law.moments and self.order < math.inf)
        )

    @property
    def closed_form(self) -> Term | None:
        """Of the exponential of an affine term in normal variables, by its mean and its variance."""
        x, body = self.variable, self.body
        if not (isinstance(self.law, Normal) and isinstance(body, elementary.Exp) and body.scalar):
            return None
        if calculus.degree(exponent := body.args[0], x) != 1:
            return None
        mean = Mean.over(x, self.law, exponent)
        return elementary.Exp(mean + (Mean.over(x, self.law, exponent**2) - mean**2) / 2)

    def throughout(self, formula: Term) -> "quantifiers.Every":
        """That a formula about the random symbol holds almost surely."""
        x = fresh(self.variable, *self.law.free, *(formula.free - {self.variable}))
        return quantifiers.Every.over([x], [regions.In(x, self.law)], substitute(formula, {self.variable: x}))

    def within(self, conditions: list[Term]) -> Iterator[Term]:
        fixed = [condition for condition in conditions if self.variable not in condition.free]
        yield from fixed
        if self.law.is_abstract:
            yield from (self.throughout(each) for each in conditions if each not in fixed)
        elif len(fixed) < len(conditions) or not self.is_plain:
            yield HasMean(*self.args)

    def latex(self, page: Page) -> str:
        """Means over stated laws are written as one, with a subscript only if another symbol stays random."""
        if self.law.is_abstract:
            return self._conditional(page)
        stated = {x.name: page(law) for x, law in page.laws.items()}
        means, body = [self], self.body
        while isinstance(body, Mean) and body.variable.name > means[-1].variable.name:
            means.append(body)
            body = body.body
        if any(stated.get(mean.variable.name) != page(mean.law) for mean in means):
            below = "_{" + ", ".join(mean.law.stated(page, mean.variable) for mean in means) + "}"
        elif any(free.name in stated for free in self.free):
            below = "_{" + ", ".join(mean.variable.name for mean in means) + "}"
        else:
            below = ""
        return rf"\mathbb{{E}}{below}" + page.fenced(page(body), "[", "]")

    def _conditional(self, page: Page) -> str:
        body = self.body
        while isinstance(body, Mean) and body.law.is_abstract:
            body = body.body
        given = ", ".join(x.name for x in page.laws if x in self.free)
        return r"\mathbb{E}" + page.fenced(page(body) + (rf" \mid {given}" if given else ""), "[", "]")

    def exact(self, at: ExactCase) -> en.Value:
        if self.closed_form:
            return at(self.closed_form)
        outcomes = self.law.checked_outcomes(at, at.shape(self.variable), self.order)
        parts = (en.scaled(at.where({self.variable: x})(self.body), weight) for x, weight in outcomes)
        return en.plus(fmpq_mat(*at.shape(self)), *parts)

    def floats(self, at: FloatCases) -> Array:
        if self.closed_form:
            return at(self.closed_form)
        values, weights = self.law.quadrature(at, at.shape(self.variable), self.order)
        bodies = at.varied(self.variable, values, lambda inner: inner(self.body))
        lawful = 0 * values[:, 0, :1, :1]  # NaN where the parameters are those of no law
        return at.xp.where(weights == 0, 0.0, weights * bodies).sum(1) + lawful

    def differential(self, d: Change) -> Term:
        if self.closed_form:
            return d(self.closed_form)
        x, body = d.clear_of(self.function)
        if x in self.law.free:
            raise NoDerivative("a law has its own symbol as a parameter")
        with d.apart() as needs:
            change = d(body)
        is_dominated = not self.law.is_abstract or calculus.degree(body, d.variable) < math.inf
        if not self.is_plain or not is_dominated or any(x in need.free for need in needs):
            raise NoDerivative("no rule differentiates this mean")
        d.need(*needs)
        if d.varies(self.law):
            change += self.law.shift(d, x, body)
        return Mean.over(x, self.law, change)

    def degree(self, of: Callable[[Term], float]) -> float:
        return math.inf if of(self.law) else of(self.body)


class HasMean(OverLaw):
    """That a mean exists. No rule proves it, so it is known only of the means that a statement has."""

    domain = everywhere

    def sort_of(self, fit: Fit) -> Sort:
        self.check(fit)
        return FORMULA

    def within(self, conditions: list[Term]) -> list[Term]:
        return []

    def latex(self, page: Page) -> str:
        return rf"{page(Mean(*self.args))} \text{{ exists}}"

    def exact(self, at: ExactCase) -> bool:
        try:
            at(Mean(*self.args))
        except en.Undefined:
            return False
        return True

    def floats(self, at: FloatCases) -> Array:
        return 0 * at.length(at(Mean(*self.args))) - 1
