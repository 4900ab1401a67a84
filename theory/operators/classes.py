"""Classes of functions, as formulas. What follows from each is in the classical theorems.

At a case, a sufficient condition on the function's table shows each. So it holds, or is unclear.
"""

from collections.abc import Iterator
from typing import Any

from ..exact import enclosures as en
from ..terms import FORMULA, SCALAR, Operator, Sort, Term
from ..terms.contexts import Array, ExactCase, FloatCases, Page, Tightness
from ..terms.terms import Fit, everywhere
from . import functions, relations, specimens

_ROUNDING = 1e-10


class FunctionClass(Operator, abstract=True):
    """Of a function and perhaps a constant. Its floats are above zero where it is not shown."""

    words: str  # as it is typeset
    pattern: str  # as it is read, without spaces and hyphens
    of_curves = False

    def sort_of(self, fit: Fit) -> Sort:
        sort = functions.map_of(self.args[0], fit)
        fit.need(
            self.of_curves or sort.shape == SCALAR, f"only a function with scalar values is {self.words}"
        )
        fit.scalars(*self.args[1:])
        return FORMULA

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        function, *constant = self.args
        if not constant:
            return rf"{page(function)} \text{{ {self.words}}}"
        size = page.held(constant[0], Tightness.APPLIED)
        return rf"{page(function)} \text{{ is }} {size}\text{{-{self.words}}}"

    def exact(self, at: ExactCase) -> bool | None:
        function = specimens.exact(self.args[0], at(self.args[0]))
        constants = list(map(at.number, self.args[1:]))
        return (
            True
            if not isinstance(function, specimens.Staircase) and self.shown(function, *constants)
            else None
        )

    def floats(self, at: FloatCases) -> Array:
        function = specimens.in_floats(self.args[0], at)
        if isinstance(function, specimens.FloatStaircase):
            return at.array([[[1.0]]])
        return self.margin(at, function, *map(at, self.args[1:])) - _ROUNDING

    def shown(self, function: Any, *constants: en.Scalar) -> bool | None:
        return True

    def margin(self, at: FloatCases, function: Any, *constants: Array) -> Array:
        return at.array([[[-1.0]]])


def _is_above(matrix: en.Value, level: en.Scalar) -> bool | None:
    return en.is_definite(en.plus(matrix, en.scaled(en.identity(matrix.nrows()), -level)), strict=False)


def _shortfall(at: FloatCases, matrix: Array, level: Array) -> Array:
    least = at.guarded(lambda a: at.xp.linalg.eigvalsh(a)[:, :1, None], matrix)
    return (level - least) / (at.length(matrix) + abs(level) + 1e-100)


class Differentiable(FunctionClass):
    words, pattern, of_curves, domain = "differentiable", "differentiable", True, everywhere


class TwiceDifferentiable(FunctionClass):
    words, pattern, of_curves = "twice differentiable", "twice(continuously)?differentiable", True

    def domain(self) -> Iterator[Term]:
        yield Differentiable(self.args[0])


class Convex(FunctionClass):
    words, pattern, domain = "convex", "convex", everywhere

    def shown(self, function: Any, *constants: en.Scalar) -> bool | None:
        return _is_above(function.bend(-1), 0)

    def margin(self, at: FloatCases, function: Any, *constants: Array) -> Array:
        return _shortfall(at, function.bend(-1), at.array(0.0))


class StronglyConvex(FunctionClass):
    """f − μ/2 ‖·‖² is convex."""

    arity, words, pattern = 2, "strongly convex", "stronglyconvex"

    def domain(self) -> Iterator[Term]:
        yield relations.positive(self.args[1])

    def shown(self, function: Any, *constants: en.Scalar) -> bool | None:
        return _is_above(function.bend(-1), constants[0])

    def margin(self, at: FloatCases, function: Any, *constants: Array) -> Array:
        return _shortfall(at, function.bend(-1), constants[0])


class Smooth(FunctionClass):
    """The gradient is L-Lipschitz. The function need not be convex."""

    arity, words, pattern = 2, "smooth", "(lipschitz)?smooth|lipschitz(continuous)?gradients?"

    def domain(self) -> Iterator[Term]:
        yield Differentiable(self.args[0])
        yield relations.positive(self.args[1], strict=True)

    def shown(self, function: Any, *constants: en.Scalar) -> bool | None:
        return _is_above(function.bend(-1), -constants[0]) and _is_above(-function.bend(1), -constants[0])

    def margin(self, at: FloatCases, function: Any, *constants: Array) -> Array:
        return at.xp.maximum(
            *(_shortfall(at, -sign * function.bend(sign), -constants[0]) for sign in (1, -1))
        )


class Lipschitz(FunctionClass):
    """In the Euclidean norm."""

    arity, words, pattern = 2, "Lipschitz", "lipschitz(continuous)?"

    def domain(self) -> Iterator[Term]:
        yield relations.positive(self.args[1])

    def shown(self, function: Any, *constants: en.Scalar) -> bool | None:
        return (bound := function.steepness()) is not None and bound <= constants[0]

    def margin(self, at: FloatCases, function: Any, *constants: Array) -> Array:
        return (function.steepness() - constants[0]) / (abs(constants[0]) + 1e-100)


class NonIncreasing(FunctionClass):
    words, pattern, domain = "non-increasing", "nonincreasing", everywhere

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(
            functions.map_of(self.args[0], fit).argument.shape == SCALAR, "only a function of one real falls"
        )
        return super().sort_of(fit)

    def exact(self, at: ExactCase) -> bool | None:
        function = specimens.exact(self.args[0], at(self.args[0]))
        return (
            all(drop >= 0 for _, drop in function.steps)
            if isinstance(function, specimens.Staircase)
            else None
        )

    def floats(self, at: FloatCases) -> Array:
        function = specimens.in_floats(self.args[0], at)
        if not isinstance(function, specimens.FloatStaircase):
            return at.array([[[1.0]]])
        return at.xp.amax(-function.drops, 1)[:, None] - _ROUNDING


def _at_points(formula: Term, fit: Fit, noun: str) -> Sort:
    """Of a function with scalar values, and terms in the shape of its argument."""
    sort = functions.map_of(formula.args[0], fit)
    fit.need(sort.shape == SCALAR, f"only a function with scalar values has {noun}")
    for ours, theirs in zip(sort.argument.shape, fit.alike(*formula.args[1:]), strict=True):
        fit.conform(ours, theirs, "the function takes an argument of another shape")
    return FORMULA


class Minimizes(Operator):
    """That a function takes no value below that at a point. A case shows it only of a convex function."""

    arity, domain = 2, everywhere

    def sort_of(self, fit: Fit) -> Sort:
        return _at_points(self, fit, "a minimum")

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        return rf"{page(self.args[1])} \in \operatorname{{argmin}} {page(self.args[0])}"

    def exact(self, at: ExactCase) -> bool | None:
        if not at.truth(Convex(self.args[0])):
            return None
        slopes = at(functions.Slope(*self.args)).entries()
        if any(a > 0 or a < 0 for a in slopes):
            return False
        return True if all(a == 0 for a in slopes) else None

    def floats(self, at: FloatCases) -> Array:
        function, point = self.args
        scale = at.length(at(function)) ** 2 * (1 + at.length(at(point))) + at.length(at(function))
        return at.xp.maximum(
            Convex(function).floats(at), at.length(at(functions.Slope(function, point))) / scale - _ROUNDING
        )


class Subgradient(Operator):
    """A function, a point and a slope whose plane there lies below it. A case shows that of the gradient."""

    arity, domain = 3, everywhere

    def sort_of(self, fit: Fit) -> Sort:
        return _at_points(self, fit, "a subgradient")

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        function, point, slope = self.args
        return rf"{page(slope)} \in \partial {page(function)}{page.listed([point])}"

    def as_relation(self) -> Term:
        """It says the same of a convex function with a gradient."""
        return relations.Equal(self.args[2], functions.Slope(*self.args[:2]))

    def exact(self, at: ExactCase) -> bool | None:
        return at.truth(self.as_relation()) if at.truth(Convex(self.args[0])) else None

    def floats(self, at: FloatCases) -> Array:
        return at.xp.maximum(Convex(self.args[0]).floats(at), at.violation(self.as_relation()) - _ROUNDING)
