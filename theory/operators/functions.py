"""Functions that a statement does not spell out: one that does not rise, and those that Python code gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from ..exact import enclosures as en
from ..terms import FORMULA, REAL, Map, Operator, Real, Sort, Symbol, Term
from ..terms.contexts import Array, ExactCase, FloatCases, Page, Tightness
from ..terms.terms import Fit, everywhere

OF_REALS = Map(REAL, REAL)


class OfFunction(Operator, abstract=True):
    """Its first argument is a symbol for a function of one real.

    At a case that is a staircase: a table whose first row has its value on the far left, and each of whose
    later rows has a place and a drop.
    """

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(isinstance(self.args[0], Symbol) and self.args[0].sort == OF_REALS, "this needs a function")
        fit.scalars(*self.args[1:])
        return REAL

    def exact_stairs(self, at: ExactCase) -> tuple[en.Scalar, list[list[en.Scalar]]]:
        (start, _), *steps = at(self.args[0]).tolist()
        return start, steps

    def float_stairs(self, at: FloatCases) -> tuple[Array, Array, Array]:
        table = at(self.args[0])
        return table[:, :1, :1], table[:, 1:, :1], table[:, 1:, 1:]


class Applied(OfFunction):
    arity, domain = 2, everywhere

    def latex(self, page: Page) -> str:
        return page(self.args[0]) + page.listed(self.args[1:])

    def exact(self, at: ExactCase) -> en.Scalar:
        (start, steps), x = self.exact_stairs(at), at.number(self.args[1])
        return start - sum(drop for place, drop in steps if en.sign(x - place) >= 0)

    def floats(self, at: FloatCases) -> Array:
        (start, places, drops), x = self.float_stairs(at), at(self.args[1])
        return start - (drops * (x >= places)).sum(1)[:, None] + 0 * x


class Integral(OfFunction):
    arity = 3

    def domain(self) -> Iterator[Term]:
        yield NonIncreasing(self.args[0])

    @property
    def tightness(self) -> Tightness:
        return Tightness.OPEN

    def latex(self, page: Page) -> str:
        function, a, b = map(page, self.args)
        return rf"\int_{{{a}}}^{{{b}}} {function}(s)\,ds"

    def exact(self, at: ExactCase) -> en.Scalar:
        start, steps = self.exact_stairs(at)
        a, b = (
            start * end - sum(drop * en.larger(end - place, 0) for place, drop in steps)
            for end in map(at.number, self.args[1:])
        )
        return b - a

    def floats(self, at: FloatCases) -> Array:
        start, places, drops = self.float_stairs(at)
        a, b = (
            start * end - (drops * (end - places).clip(min=0)).sum(1)[:, None]
            for end in map(at, self.args[1:])
        )
        return b - a


class NonIncreasing(OfFunction):
    domain = everywhere

    def sort_of(self, fit: Fit) -> Sort:
        super().sort_of(fit)
        return FORMULA

    def latex(self, page: Page) -> str:
        return rf"{page(self.args[0])} \text{{ non-increasing}}"

    def exact(self, at: ExactCase) -> bool:
        return all(drop >= 0 for _, drop in self.exact_stairs(at)[1])


@dataclass(frozen=True)
class Function:
    """A function that Python code adds to the language, written ``\\operatorname{name}(…)``.

    `compute` takes numpy arrays or floats. It returns a float or, if `entrywise`, an array shaped as its
    first argument. Proofs know nothing about it, and a counterexample that needs it is in floating point.
    """

    name: str
    compute: Callable[..., Any]
    entrywise: bool = False


class Call(Operator):
    """Its parameter is a `Function`."""

    arity, domain = None, everywhere

    @property
    def function(self) -> Function:
        return self.parameter

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(isinstance(self.parameter, Function), "it names no function")
        fit.numeric(*self.args)
        return Real(self.args[0].shape) if self.function.entrywise else REAL

    def latex(self, page: Page) -> str:
        return rf"\operatorname{{{self.function.name}}}{page.listed(self.args)}"

    def exact(self, at: ExactCase) -> en.Value:
        raise en.Unclear(f"{self.function.name} has no exact value")

    def floats(self, at: FloatCases) -> Array:
        return at.casewise(self.function.compute, self)
