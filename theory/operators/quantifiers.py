"""“For all” and “there is” over real symbols, which may have to meet some premises."""

import math
from collections.abc import Iterator, Sequence
from typing import Self, TypeGuard

from ..exact import enclosures as en
from ..terms import (
    FORMULA,
    Lambda,
    Operator,
    Real,
    Sort,
    Symbol,
    Term,
    Unreadable,
    conditions,
    fresh,
    is_ragged,
    number,
    substitute,
    walk,
)
from ..terms.contexts import Array, ExactCase, FloatCases, Page, Tightness
from ..terms.terms import OPERATORS, Fit, everywhere
from . import laws, norms, regions, relations, solved
from .families import Onward
from .folds import All, Binder

_SCALES = (0, 0.01, 0.3, 1, 1, 1, 3, 3, 100)  # of the values at which a formula for all reals is tried


class Provided(Operator):
    """The body of a binder, and then the premises on its variables."""

    arity, domain = None, everywhere

    def sort_of(self, fit: Fit) -> Sort:
        body, *premises = self.args
        fit.need(premises and all(each.sort == FORMULA for each in premises), "a premise is a relation")
        fit.need(body.numeric or body.sort == FORMULA, "its body has no value")
        return Real(body.shape) if body.numeric else body.sort

    def latex(self, page: Page) -> str:
        return page(self.args[0])


class OverReals(Binder, abstract=True):
    """It binds one real symbol or several, by lambdas within each other."""

    @classmethod
    def over(cls, variables: Sequence[Term], premises: Sequence[Term], body: Term) -> Self:
        return cls(bound(variables, premises, body))

    def _opened(self) -> tuple[list[Symbol], Term]:
        variables: list[Symbol] = []
        inside = self.args[-1]
        while isinstance(inside, Lambda):
            variables.append(inside.variable)
            inside = inside.body
        return variables, inside

    @property
    def variables(self) -> list[Symbol]:
        return self._opened()[0]

    @property
    def body(self) -> Term:
        inside = self._opened()[1]
        return inside.args[0] if isinstance(inside, Provided) else inside

    @property
    def premises(self) -> tuple[Term, ...]:
        inside = self._opened()[1]
        return inside.args[1:] if isinstance(inside, Provided) else ()

    def body_at(self, *values: Term) -> Term:
        return substitute(self.body, dict(zip(self.variables, values, strict=True)))

    def premises_at(self, *values: Term) -> list[Term]:
        return [substitute(each, dict(zip(self.variables, values, strict=True))) for each in self.premises]

    def renamed(self, *others: Term) -> list[Symbol]:
        """Its variables, under names that none of the other terms has."""
        names: list[Symbol] = []
        for variable in self.variables:
            names.append(fresh(variable, *others, *names))
        return names

    def check(self, fit: Fit) -> None:
        self.need_lambda(fit)
        names = {variable.name for variable in self.variables}
        fit.need(len(names) == len(self.variables), "it binds a symbol twice")
        are_real = (type(each.sort) is Real or is_ragged(each.sort) for each in self.variables)
        fit.need(all(are_real), "it binds real symbols")

    @property
    def ground(self) -> Term | None:
        """The set or the law in which its one variable lies, if no more is asked of it."""
        if (
            len(self.variables) != 1
            or len(self.premises) != 1
            or not isinstance(self.premises[0], regions.In)
        ):
            return None
        point, ground = self.premises[0].args
        return ground if point is self.variable and point not in ground.free else None

    def within(self, conditions_inside: list[Term]) -> Iterator[Term]:
        of_premises = conditions(*self.premises)
        for condition in conditions_inside:
            if condition.free.isdisjoint(self.variables):
                yield condition
            elif condition in of_premises:
                raise Unreadable(
                    f"a condition on {self.variable.name} is in the language "
                    "only if it has a meaning at all values"
                )
            elif condition not in self.premises:
                yield Every.over(self.variables, self.premises, condition)

    def declared(self, page: Page) -> list[str]:
        """Its variables with their spaces, and then its premises."""
        if self.ground:
            return [page(self.premises[0])]
        spaces = [  # the hypotheses declare a family
            rf"{page(each)} \in {page.space(each.shape)}" if each.numeric else page(each)
            for each in self.variables
        ]
        return spaces + list(map(page, self.premises))

    def cases(self, at: ExactCase) -> list[ExactCase] | None:
        """One for each value of the variable, if it takes finitely many."""
        if isinstance(self.ground, laws.Law):
            outcomes = self.ground.checked_outcomes(at, at.shape(self.variable), math.inf)
            return [at.where({self.variable: value}) for value, _ in outcomes]
        if self.ground and (points := regions.points(at, self.ground)):
            return [at.where({self.variable: value}) for value in points]
        return None


def bound(variables: Sequence[Term], premises: Sequence[Term], body: Term) -> Term:
    term = Provided(body, *premises) if premises else body
    for variable in reversed(variables):
        term = Lambda(variable, term)
    return term


class Quantifier(OverReals, abstract=True):
    def sort_of(self, fit: Fit) -> Sort:
        self.check(fit)
        fit.need(self.body.sort == FORMULA, "only a relation holds for all values, or for some")
        return FORMULA

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def _least(self, premises: Sequence[Term], gap: Term) -> Term:
        return OPERATORS["Infimum"](bound(self.variables, premises, gap))


class Every(Quantifier):
    """Over a law, it speaks of almost all outcomes."""

    domain = everywhere

    @property
    def is_owed(self) -> bool:
        return not isinstance(self.ground, laws.Law) or self.body.is_owed

    @property
    def minimizer(self) -> Term | None:
        """The w of g(w) ≤ g(u), where u is the one variable."""
        if not isinstance(self.body, relations.AtMost) or len(self.variables) != 1:
            return None
        least, each = self.body.args
        if self.variable in least.free or self.variable not in each.free:
            return None
        points = (part for part in walk(least) if part.numeric and part.shape == self.variable.shape)
        return next(
            (w for w in points if w.free <= least.free and substitute(each, {self.variable: w}) is least),
            None,
        )

    def latex(self, page: Page) -> str:
        if isinstance(self.ground, laws.Law):
            is_last = not is_sure(self.body)
            return page(self.body) + (r" \text{ a.s.}" if is_last else "")
        declared = self.declared(page)
        count = 1 if self.ground else len(self.variables)
        premises = r" \text{ with } " + r" \text{ and } ".join(declared[count:]) if declared[count:] else ""
        return rf"{page(self.body)} \text{{ for all }} {', '.join(declared[:count])}{premises}"

    def exact(self, at: ExactCase) -> bool | None:
        if (cases := self.cases(at)) is not None:
            return relations.joined([case.truth(self.body) for case in cases], decisive=False)
        if self.minimizer and solved.is_stationary(at, self):
            return True
        if isinstance(self.body, relations.AtMost):
            low, high = self.body.args
            try:
                return en.sign(at.number(self._least(self.premises, high - low))) >= 0
            except (en.Undefined, en.Unclear):
                return None
        return None

    def floats(self, at: FloatCases) -> Array:
        """Of infinitely many values, a few are tried."""
        if isinstance(self.ground, laws.Law):
            values, weights = self.ground.quadrature(at, at.shape(self.variable), math.inf)
            failures = at.varied(self.variable, values, lambda inner: inner.violation(self.body))
            return at.xp.amax(at.xp.where(weights == 0, -1.0, failures), 1)
        if self.ground:
            values = regions.float_points(at, self.ground)
            return at.xp.amax(at.varied(self.variable, values, lambda inner: inner.violation(self.body)), 1)
        return self._tried(at, self.variables)

    def _tried(self, at: FloatCases, variables: list[Symbol]) -> Array:
        if not variables:
            failure = at.violation(self.body)
            for premise in self.premises:
                margin = at.violation(premise)
                is_met = (
                    margin < 0 if isinstance(premise, relations.Relation) and premise.strict else margin <= 0
                )
                failure = at.xp.where(is_met, failure, -1.0)
            return failure
        rows, columns = at.shape(variables[0])
        values = [
            [
                [
                    scale * math.sin((k + len(variables)) ** 2 + (3 * i + 7 * j + 1) * (k + 1))
                    for j in range(columns)
                ]
                for i in range(rows)
            ]
            for k, scale in enumerate(_SCALES)
        ]
        tried = at.varied(variables[0], at.array([values]), lambda inner: self._tried(inner, variables[1:]))
        return at.xp.amax(tried, 1)


def is_sure(formula: Term) -> TypeGuard[Every]:
    """Whether it says that something holds almost surely."""
    return isinstance(formula, Every) and isinstance(formula.ground, laws.Law)


class Exists(Quantifier):
    domain = everywhere

    @classmethod
    def meeting(cls, variables: Sequence[Term], facts: Sequence[Term]) -> Self:
        return cls.over(variables, facts[:-1], facts[-1])

    @property
    def is_owed(self) -> bool:
        return True

    def facts_at(self, *values: Term) -> list[Term]:
        return [*self.premises_at(*values), self.body_at(*values)]

    def latex(self, page: Page) -> str:
        declared = self.declared(page)
        count = 1 if self.ground else len(self.variables)
        facts = r" \text{ and } ".join([*declared[count:], page(self.body)])
        return rf"\exists\, {', '.join(declared[:count])} : {facts}"

    def as_relation(self) -> Term:
        """It says the same wherever a case gives its optimum a value, since each such optimum is attained."""
        body, premises, gap = self.body, self.premises, number(0)
        if isinstance(body, relations.Order):
            gap = body.args[0] - body.args[1]
        elif isinstance(body, relations.Equal):
            gap = norms.FrobeniusNorm(body.args[0] - body.args[1]) ** 2
        else:
            premises = (*premises, body)
        relation = relations.Below if isinstance(body, relations.Below) else relations.AtMost
        return relation(self._least(premises, gap), number(0))

    def exact(self, at: ExactCase) -> bool | None:
        if (cases := self.cases(at)) is not None:
            return relations.joined([case.truth(self.body) for case in cases], decisive=True)
        try:
            return at.truth(self.as_relation())
        except (en.Undefined, en.Unclear):
            return None

    def floats(self, at: FloatCases) -> Array:
        return at.violation(self.as_relation())


class Chosen(Operator):
    """Some value that exists. Its parameter says of which variable, and one formula always gives the same."""

    def sort_of(self, fit: Fit) -> Sort:
        (formula,) = self.args
        fit.need(
            isinstance(formula, Exists) and self.parameter in range(len(formula.variables)), "nothing exists"
        )
        assert isinstance(formula, Exists)
        return formula.variables[self.parameter].sort

    def domain(self) -> Iterator[Term]:
        yield self.args[0]

    def latex(self, page: Page) -> str:
        assert isinstance(self.args[0], Exists)
        return rf"\breve{{{self.args[0].variables[self.parameter].name}}}"

    def exact(self, at: ExactCase) -> en.Value:
        raise en.Unclear("a value is only known to exist")

    def floats(self, at: FloatCases) -> Array:
        return at.unknown()


def chosen(formula: Exists) -> list[Term]:
    return [Chosen(formula, parameter=k) for k in range(len(formula.variables))]


def unquantified(formula: Term) -> Term:
    return unquantified(formula.body) if isinstance(formula, All | Onward | Every) else formula
