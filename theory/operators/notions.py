"""Operators that are a name and an equation. They are shown by name, and written out before all else."""

from collections.abc import Iterable
from typing import Any

from ..terms import (
    FORMULA,
    REAL,
    Lambda,
    Operator,
    Sort,
    Symbol,
    Term,
    conditions,
    fresh,
    is_ragged,
    number,
    rewritten,
    symbol,
    walk,
)
from ..terms.contexts import Array, Change, ExactCase, FloatCases, Page, Tightness
from ..terms.terms import Fit
from . import constants, derivatives, elementary, entries, families, folds, norms, optima, relations


class Notion(Operator, abstract=True):
    def definition(self) -> Term:
        raise NotImplementedError

    def sort_of(self, fit: Fit) -> Sort:
        fit.scalars(*self.args, problem=elementary.NOT_ENTRYWISE)
        return REAL

    def within(self, conditions: list[Term]) -> Iterable[Term]:
        return ()

    def exact(self, at: ExactCase) -> Any:
        return at(written_out(self)) if self.numeric else at.truth(written_out(self))

    def floats(self, at: FloatCases) -> Array:
        return at(written_out(self)) if self.numeric else at.violation(written_out(self))

    def differential(self, d: Change) -> Term:
        return d(written_out(self))


def as_defined(term: Notion) -> Iterable[Term]:
    return conditions(written_out(term))


def written_out(term: Term) -> Term:
    return rewritten(term, lambda part: part.definition() if isinstance(part, Notion) else part)


class Sinh(Notion):
    spellings, domain = (r"\sinh",), as_defined

    def definition(self) -> Term:
        return (elementary.Exp(self.args[0]) - elementary.Exp(-self.args[0])) / 2


class Cosh(Notion):
    spellings, domain = (r"\cosh",), as_defined

    def definition(self) -> Term:
        return (elementary.Exp(self.args[0]) + elementary.Exp(-self.args[0])) / 2


class Relu(Notion):
    spellings, domain = ("relu",), as_defined

    def definition(self) -> Term:
        return elementary.Max(self.args[0], number(0))


class Named(Notion):
    """A value under the name that a hypothesis gives it.

    The arguments after the value are only shown. The parameter is the name, with `@` for a subscript.
    """

    arity, domain = None, as_defined

    def definition(self) -> Term:
        return self.args[0]

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(isinstance(self.parameter, str), "it has no name")
        return self.args[0].sort

    def _free(self) -> frozenset[Symbol]:
        return self.args[0].free

    @property
    def tightness(self) -> Tightness:
        is_marked = len(self.args) == 1 and bool(set("^'") & set(self.parameter))
        return Tightness.APPLIED if is_marked or self.parameter.startswith(r"\nabla") else Tightness.ATOM

    def latex(self, page: Page) -> str:
        name, given = self.parameter, self.args[1:]
        if "@" in name:
            name, given = name.replace("@", f"_{{{page(given[0])}}}"), given[1:]
        return name + (page.listed(given) if given else "")


class Expected(Named):
    """A mean as it is written. Its body and the symbols that it is given are only shown.

    The parameter is what stands below the 𝔼.
    """

    domain = as_defined

    @property
    def tightness(self) -> Tightness:
        return Tightness.ATOM

    def latex(self, page: Page) -> str:
        body, *given = map(page, self.args[1:])
        inside = rf"{body} \mid {', '.join(given)}" if given else body
        return (
            r"\mathbb{E}"
            + (f"_{{{self.parameter}}}" if self.parameter else "")
            + page.fenced(inside, "[", "]")
        )


class HasValue(Notion):
    """As a hypothesis, it takes for granted all that its term needs, such as that a minimum is attained."""

    domain = as_defined

    def sort_of(self, fit: Fit) -> Sort:
        fit.numeric(*self.args)
        return FORMULA

    def definition(self) -> Term:
        return relations.Equal(self.args[0], self.args[0])

    def latex(self, page: Page) -> str:
        return rf"{page(self.args[0])} \text{{ exists}}"


class Optimal(Notion):
    """That a point attains an optimum. With a parameter, no other does."""

    arity, domain = 2, as_defined

    def sort_of(self, fit: Fit) -> Sort:
        point, optimum = self.args
        fit.need(isinstance(optimum, optima.Optimum) and len(optimum.variables) == 1, "it is of one variable")
        variable = optimum.args[0].args[0]
        if variable.numeric:
            fit.alike(point, variable)
        else:
            fit.need(point.sort == variable.sort, "these families must have the same shapes")
            fit.need(not self.parameter, "a family is said to be in an argmin, and not to equal it")
        return FORMULA

    def definition(self) -> Term:
        point, optimum = self.args
        assert isinstance(optimum, optima.Optimum)
        best = optimum.attained_at(point)
        if self.parameter:
            (u,) = best.variables
            apart = relations.positive(norms.FrobeniusNorm(u - point) ** 2, strict=True)
            best = best.over([u], [*best.premises, apart], relations.Below(*best.body.args))
        facts = [*optimum.premises_at(point), best]
        return relations.And(*facts) if facts[1:] else best

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        point, optimum = map(page, self.args)
        problem = rf"\operatorname*{{arg{optimum[1:4]}}}{optimum[4:]}"
        return f"{problem} = {point}" if self.parameter else rf"{point} \in {problem}"


class ForSome(Notion):
    """That an inequality holds for some index from a first to a last."""

    arity, domain = 3, as_defined

    def sort_of(self, fit: Fit) -> Sort:
        fit.wholes(*self.args[:2])
        is_order = isinstance(self.args[2], Lambda) and isinstance(
            self.args[2].body, relations.Order | relations.Equal
        )
        fit.need(
            is_order and self.args[2].args[1].args[0].scalar,
            "of some index, one relation between scalars is claimed",
        )
        return FORMULA

    def definition(self) -> Term:
        index, relation = self.args[2].args
        gap = relation.args[0] - relation.args[1]
        least = folds.Least.over(
            index, self.args[0], self.args[1], elementary.Abs(gap) if relation.op is relations.Equal else gap
        )
        return (relations.Below if relation.op is relations.Below else relations.AtMost)(least, number(0))

    def latex(self, page: Page) -> str:
        first, last, index, relation = map(page, (*self.args[:2], *self.args[2].args))
        return rf"\exists\, {index} \in \{{{first}, \dots, {last}\}} : {relation}"


class InMember(Notion):
    """The gradient of a scalar in one member of a family, while the others stay as they are."""

    arity, domain = 2, as_defined

    def sort_of(self, fit: Fit) -> Sort:
        member, body = self.args
        is_finite = isinstance(member, families.Member) and member.family.first == 1 and member.family.last
        fit.need(is_finite, "a gradient is taken in a member of a family that runs from 1 to a size")
        fit.scalars(body, problem="only a scalar has a gradient")
        bound = {part.args[0] for part in walk(body) if isinstance(part, Lambda)}
        fit.need(bound.isdisjoint(member.free), "the index of a gradient is bound inside it")
        return member.sort

    def definition(self) -> Term:
        member, body = self.args
        (family, k), x = member.args, fresh(symbol("X", member.shape), self)
        unit = constants.eye(family.sort.last)  # type: ignore[union-attr, arg-type]

        def varied(part: Term) -> Term:
            if not isinstance(part, families.Member) or part.args[0] is not family:
                return part
            if part is member:
                return x
            if is_ragged(family.sort):
                return families.Swapped(part, k, x)
            return part + entries.Entry(unit, part.args[1], k) * (x - member)

        return derivatives.Gradient.of(x, rewritten(body, varied), member)

    @property
    def tightness(self) -> Tightness:
        return Tightness.OPEN

    def latex(self, page: Page) -> str:
        return rf"\nabla_{{{page(self.args[0])}}} {page.fenced(page(self.args[1]))}"
