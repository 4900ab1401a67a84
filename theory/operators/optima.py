"""The least and the largest value over real symbols, and the bounds that need not be attained."""

from collections.abc import Iterator

from ..exact import enclosures as en
from ..terms import FORMULA, REAL, Sort, Term, fresh, symbol, walk
from ..terms.contexts import Array, ExactCase, FloatCases, Page, Tightness
from ..terms.terms import Fit
from . import arithmetic, functions, matrices, quantifiers, regions, relations, solved
from .calls import Call


class Optimum(quantifiers.OverReals, abstract=True):
    """It must be finite to have a value, and a minimum must be attained. A claim must show that."""

    word: str
    direction: int  # 1 for the largest
    is_attained: bool

    def sort_of(self, fit: Fit) -> Sort:
        self.check(fit)
        fit.scalars(self.body, problem="only a scalar has an optimum")
        return REAL

    @property
    def tightness(self) -> Tightness:
        return Tightness.OPEN

    def latex(self, page: Page) -> str:
        return f"{self.word}_{{{', '.join(self.declared(page))}}} {page.held(self.body, Tightness.APPLIED)}"

    def no_better(self, value: Term, bound: Term) -> Term:
        """That a value of the objective does not pass a bound."""
        return relations.AtMost(value, bound) if self.direction > 0 else relations.AtMost(bound, value)

    def bounded_by(self, bound: Term) -> "quantifiers.Every":
        names = self.renamed(*self.free, *bound.free)
        return quantifiers.Every.over(
            names, self.premises_at(*names), self.no_better(self.body_at(*names), bound)
        )

    def attained_at(self, point: Term) -> "quantifiers.Every":
        """In the form of a minimum, and without the premises on the point."""
        (u,) = self.renamed(*self.free, *point.free)
        best, each = (-self.body_at(at) if self.direction > 0 else self.body_at(at) for at in (point, u))
        return quantifiers.Every.over([u], self.premises_at(u), relations.AtMost(best, each))

    def existence(self) -> Iterator[Term]:
        if (ends := solved.interval(self)) and not any(map(self._may_jump, walk(self.body))):
            yield relations.AtMost(*ends)
        elif self.is_attained:
            yield self.attainment
        else:
            if self.premises:
                yield quantifiers.Exists.meeting(self.variables, self.premises)
            bound = fresh(symbol("c"), self)
            yield quantifiers.Exists.meeting([bound], [self.bounded_by(bound)])

    @property
    def attainment(self) -> "quantifiers.Exists":
        best = self.renamed(self)
        return quantifiers.Exists.meeting(
            best, [*self.premises_at(*best), self.bounded_by(self.body_at(*best))]
        )

    def _may_jump(self, part: Term) -> bool:
        is_rough = isinstance(
            part,
            matrices.PseudoInverse | functions.AtPoint | regions.Projection | quantifiers.OverReals | Call,
        )
        is_rough |= any(arg.sort == FORMULA for arg in part.args)  # a value by cases
        is_power = isinstance(part, arithmetic.Pow) and self.variable in part.args[1].free
        return self.variable in part.free and (part.whole or is_rough or is_power or part.binds)

    def exact(self, at: ExactCase) -> en.Scalar:
        if (problem := solved.problem_of(self)) is None:
            raise en.Unclear("no rule gives this optimum")
        return -self.direction * problem.least(at)

    def floats(self, at: FloatCases) -> Array:
        problem = solved.problem_of(self)
        return at.unknown() if problem is None else -self.direction * problem.float_least(at)


class Supremum(Optimum):
    word, direction, is_attained, domain = r"\sup", 1, False, Optimum.existence


class Infimum(Optimum):
    word, direction, is_attained, domain = r"\inf", -1, False, Optimum.existence


class Maximum(Optimum):
    word, direction, is_attained, domain = r"\max", 1, True, Optimum.existence


class Minimum(Optimum):
    word, direction, is_attained, domain = r"\min", -1, True, Optimum.existence
