"""Rules that several operators share."""

import math
from collections.abc import Callable

from ..terms import INTEGER, Operator, Real, Shape, Sort, Term
from ..terms.contexts import Change, ExactCase, NoDerivative


class Linear(Operator, abstract=True):
    """Linear in its first argument. Any others are indices."""

    def differential(self, d: Change) -> Term:
        x, *indices = self.args
        if d.varies(*indices):
            raise NoDerivative("an index varies")
        return self.rebuilt(d(x), *indices)

    def degree(self, of: Callable[[Term], float]) -> float:
        return math.inf if any(map(of, self.args[1:])) else of(self.args[0])


class Bilinear(Operator, abstract=True):
    arity = 2

    def differential(self, d: Change) -> Term:
        x, y = self.args
        if not d.varies(x):
            return self.rebuilt(x, d(y))
        if not d.varies(y):
            return self.rebuilt(d(x), y)
        return self.rebuilt(d(x), y) + self.rebuilt(x, d(y))

    def degree(self, of: Callable[[Term], float]) -> float:
        return sum(map(of, self.args))


def whole_or_real(term: Term, shape: Shape) -> Sort:
    """The sort of an operator that takes whole numbers to whole numbers."""
    return INTEGER if all(arg.whole for arg in term.args) else Real(shape)


def keeps_symmetry(term: Term, at: ExactCase) -> bool:
    return all(arg.scalar or (arg.shape[0] == arg.shape[1] and at.symmetric(arg)) for arg in term.args)
