"""The chain rule, and the degree of a polynomial. Each operator has its own part in both."""

from collections.abc import Iterator
from contextlib import contextmanager

from ..terms import Lambda, Symbol, Term, fresh, substitute
from ..terms.contexts import NoDerivative
from .constants import zero


class Differential:
    """A result is the derivative wherever the term is defined and the formulas in `needs` hold.

    Each of those is an open condition, so the result may be differentiated again. No term that is
    differentiated may have a symbol with the name of the direction.
    """

    def __init__(self, variable: Symbol, direction: Symbol) -> None:
        self.variable, self.direction = variable, direction
        self.needs: list[Term] = []

    def __call__(self, term: Term) -> Term:
        if term is self.variable:
            return self.direction
        if not self.varies(term):
            return zero(term.shape)
        if not term.numeric:
            raise NoDerivative("only a number or a matrix has a derivative")
        return term.differential(self)

    def varies(self, *terms: Term) -> bool:
        return any(self.variable in term.free for term in terms)

    def need(self, *formulas: Term) -> None:
        self.needs += formulas

    @contextmanager
    def apart(self) -> Iterator[list[Term]]:
        outer, self.needs = self.needs, []
        yield self.needs
        self.needs = outer

    def clear_of(self, function: Term) -> tuple[Symbol, Term]:
        assert isinstance(function, Lambda)
        if function.variable.name not in (self.variable.name, self.direction.name):
            return function.variable, function.body
        new = fresh(function.variable, function, self.variable, self.direction)
        return new, substitute(function.body, {function.variable: new})


def differential(term: Term, variable: Symbol, *others: Term) -> tuple[Symbol, Term, list[Term]]:
    """A direction whose name is in none of the terms, the derivative along it, and what that needs."""
    d = Differential(variable, fresh(Symbol("D", variable.sort), term, variable, *others))
    return d.direction, d(term), list(dict.fromkeys(d.needs))


def degree(term: Term, variable: Term) -> float:
    """A bound on a term's degree as a polynomial in a symbol's entries. It is infinite if it may be none."""
    if term is variable:
        return 1
    return term.degree(lambda part: degree(part, variable)) if variable in term.free else 0
