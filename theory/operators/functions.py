"""Functions that a statement does not spell out: their values, derivatives and integrals.

Such a function takes a matrix to a scalar, or is a curve, which takes a scalar to a matrix. At a case it is
one of the concrete functions of `specimens`.
"""

from collections.abc import Iterator

from ..exact import enclosures as en
from ..terms import ONE, REAL, SCALAR, Map, Operator, Real, Sort, Symbol, Term
from ..terms.contexts import Array, Change, ExactCase, FloatCases, NoDerivative, Page, Tightness
from ..terms.terms import Fit, everywhere
from . import classes, matrices, specimens

OF_REALS = Map(REAL, REAL)


def map_of(function: Term, fit: Fit) -> Map:
    sort = function.sort
    fit.need(isinstance(function, Symbol) and isinstance(sort, Map), "this needs a function")
    assert isinstance(sort, Map)
    return sort


class AtPoint(Operator, abstract=True):
    """A function's symbol, and a point."""

    arity = 2
    order: int  # of the derivative

    @property
    def is_curve(self) -> bool:
        return not self.args[0].scalar

    def checked(self, fit: Fit) -> Map:
        sort = map_of(self.args[0], fit)
        fit.numeric(self.args[1])
        for ours, theirs in zip(sort.argument.shape, self.args[1].shape, strict=True):
            fit.conform(ours, theirs, "the function takes an argument of another shape")
        return sort

    def exact(self, at: ExactCase) -> en.Value:
        function, point = self.args
        value = specimens.exact(function, at(function)).derivative(self.order, at(point))
        rows, columns = at.shape(self)
        flat = value.entries()
        return en.matrix([flat[row::rows] for row in range(rows)]) if columns > 1 else value

    def floats(self, at: FloatCases) -> Array:
        function, point = self.args
        value = specimens.in_floats(function, at).derivative(self.order, at(point))
        return value.reshape(-1, *at.shape(self)[::-1]).mT


class Applied(AtPoint):
    order, domain = 0, everywhere

    def sort_of(self, fit: Fit) -> Sort:
        return self.checked(fit).result

    def latex(self, page: Page) -> str:
        return page(self.args[0]) + page.listed(self.args[1:])

    def differential(self, d: Change) -> Term:
        function, point = self.args
        d.need(classes.Differentiable(function))
        slope = Slope(function, point)
        return d(point) * slope if point.scalar else matrices.InnerProduct(slope, d(point))


class Slope(AtPoint):
    """The gradient of a function, or the velocity of a curve."""

    order = 1

    def sort_of(self, fit: Fit) -> Sort:
        sort = self.checked(fit)
        return sort.result if self.is_curve else sort.argument

    def domain(self) -> Iterator[Term]:
        yield classes.Differentiable(self.args[0])

    @property
    def tightness(self) -> Tightness:
        return Tightness.APPLIED

    def latex(self, page: Page) -> str:
        name = page(self.args[0])
        return (f"{name}'" if self.args[1].scalar else rf"\nabla {name}") + page.listed(self.args[1:])

    def differential(self, d: Change) -> Term:
        function, point = self.args
        if point.shape[1] != ONE:
            raise NoDerivative("a function of a matrix has no Hessian")
        d.need(classes.TwiceDifferentiable(function))
        return Curvature(function, point) * d(point)


class Curvature(AtPoint):
    """The Hessian of a function, or the acceleration of a curve."""

    order = 2

    def sort_of(self, fit: Fit) -> Sort:
        sort = self.checked(fit)
        rows, columns = sort.argument.shape
        fit.need(columns == ONE, "a Hessian is taken in a scalar or a vector")
        return sort.result if self.is_curve else Real((rows, rows))

    def domain(self) -> Iterator[Term]:
        yield classes.Differentiable(self.args[0])
        yield classes.TwiceDifferentiable(self.args[0])

    @property
    def tightness(self) -> Tightness:
        return Tightness.APPLIED

    def latex(self, page: Page) -> str:
        name = page(self.args[0])
        return (f"{name}''" if self.args[1].scalar else rf"\nabla^2 {name}") + page.listed(self.args[1:])

    def symmetric(self, at: ExactCase) -> bool:
        return not self.is_curve


class Integral(Operator):
    """Of a function that does not rise, from its second argument to its third."""

    arity = 3

    def sort_of(self, fit: Fit) -> Sort:
        sort = map_of(self.args[0], fit)
        fit.need(sort.argument.shape == sort.shape == SCALAR, "an integral is of a function of one real")
        fit.scalars(*self.args[1:])
        return REAL

    def domain(self) -> Iterator[Term]:
        yield classes.NonIncreasing(self.args[0])

    @property
    def tightness(self) -> Tightness:
        return Tightness.OPEN

    def latex(self, page: Page) -> str:
        function, a, b = map(page, self.args)
        return rf"\int_{{{a}}}^{{{b}}} {function}(s)\,ds"

    def exact(self, at: ExactCase) -> en.Value:
        function = specimens.exact(self.args[0], at(self.args[0]))
        a, b = (function.derivative(-1, at(end)) for end in self.args[1:])
        return en.plus(b, -a)

    def floats(self, at: FloatCases) -> Array:
        function = specimens.in_floats(self.args[0], at)
        return function.derivative(-1, at(self.args[2])) - function.derivative(-1, at(self.args[1]))
