"""Operators that are a name and an equation. They are shown by name, and written out before all else."""

from collections.abc import Iterable
from typing import Any

from ..terms import REAL, Operator, Sort, Symbol, Term, conditions, number, rewritten
from ..terms.contexts import Array, Change, ExactCase, FloatCases, Page, Tightness
from ..terms.terms import Fit
from . import elementary


class Notion(Operator, abstract=True):
    def definition(self) -> Term:
        raise NotImplementedError

    def sort_of(self, fit: Fit) -> Sort:
        fit.scalars(*self.args, problem=elementary.NOT_ENTRYWISE)
        return REAL

    def exact(self, at: ExactCase) -> Any:
        return at(self.definition())

    def floats(self, at: FloatCases) -> Array:
        return at(self.definition())

    def differential(self, d: Change) -> Term:
        return d(self.definition())


def as_defined(term: Notion) -> Iterable[Term]:
    return conditions(term.definition())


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
