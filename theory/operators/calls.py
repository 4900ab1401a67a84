"""Functions that Python code gives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..exact import enclosures as en
from ..terms import REAL, Operator, Real, Sort
from ..terms.contexts import Array, ExactCase, FloatCases, Page
from ..terms.terms import Fit, everywhere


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
