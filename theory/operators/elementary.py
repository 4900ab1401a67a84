"""Functions of real numbers. The exponential and the logarithm also take a square matrix."""

import math
from collections.abc import Iterator
from functools import reduce

from flint import arb, arb_mat

from ..exact import enclosures as en
from ..terms import INTEGER, ONE, REAL, SCALAR, Operator, Real, Sort, Term, number
from ..terms.contexts import Array, Change, ExactCase, FloatCases, NoDerivative, Page, Tightness
from ..terms.terms import Fit, everywhere
from . import matrices, relations, spectra
from .base import keeps_symmetry, whole_or_real

NOT_ENTRYWISE = "this function is not taken entry by entry"
_MAX_FACTORIAL = 10_000


class OfNumber(Operator, abstract=True):
    """A smooth function of one real number."""

    def sort_of(self, fit: Fit) -> Sort:
        fit.scalars(*self.args, problem=NOT_ENTRYWISE)
        return REAL

    def slope(self, x: Term) -> Term:
        raise NotImplementedError

    def differential(self, d: Change) -> Term:
        return self.slope(self.args[0]) * d(self.args[0])


class Sin(OfNumber):
    spellings, domain = (r"\sin",), everywhere

    def exact(self, at: ExactCase) -> en.Scalar:
        return arb(at.number(self.args[0])).sin()

    def floats(self, at: FloatCases) -> Array:
        return at.xp.sin(at(self.args[0]))

    def slope(self, x: Term) -> Term:
        return Cos(x)


class Cos(OfNumber):
    spellings, domain = (r"\cos",), everywhere

    def exact(self, at: ExactCase) -> en.Scalar:
        return arb(at.number(self.args[0])).cos()

    def floats(self, at: FloatCases) -> Array:
        return at.xp.cos(at(self.args[0]))

    def slope(self, x: Term) -> Term:
        return -Sin(x)


class Tan(OfNumber):
    spellings = (r"\tan",)

    def domain(self) -> Iterator[Term]:
        yield relations.nonzero(Cos(self.args[0]))

    def exact(self, at: ExactCase) -> en.Scalar:
        if not (value := arb(at.number(self.args[0])).tan()).is_finite():
            raise en.Unclear("a tangent may be at its pole")
        return value

    def floats(self, at: FloatCases) -> Array:
        value = at.xp.tan(at(self.args[0]))
        return at.unless(abs(value) > 1e15, value)

    def slope(self, x: Term) -> Term:
        return self**2 + 1


class Tanh(OfNumber):
    spellings, domain = (r"\tanh",), everywhere

    def exact(self, at: ExactCase) -> en.Scalar:
        return arb(at.number(self.args[0])).tanh()

    def floats(self, at: FloatCases) -> Array:
        return at.xp.tanh(at(self.args[0]))

    def slope(self, x: Term) -> Term:
        return number(1) - self**2


class Gamma(OfNumber):
    """Of a positive number."""

    def domain(self) -> Iterator[Term]:
        yield relations.positive(self.args[0], strict=True)

    def latex(self, page: Page) -> str:
        return r"\Gamma" + page.listed(self.args)

    def exact(self, at: ExactCase) -> en.Scalar:
        if en.sign(x := at.number(self.args[0])) <= 0:
            raise en.Undefined("it takes the gamma function of a number that is not positive")
        if not x < _MAX_FACTORIAL:
            raise en.Unclear("a factorial is too large")
        return arb(x).gamma()

    def floats(self, at: FloatCases) -> Array:
        return at.casewise(lambda x: math.gamma(x) if x > 0 else math.nan, self)

    def slope(self, x: Term) -> Term:
        raise NoDerivative("no rule differentiates the gamma function")


def between_bars(page: Page, term: Term, bar: str, name: str) -> str:
    text = page(term)
    if "|" in text or "ert" in text:
        return page.fenced(text, rf"\l{name} ", rf" \r{name}")
    return page.fenced(text, bar, bar)


class Abs(Operator):
    spellings, domain = ("abs",), everywhere

    def sort_of(self, fit: Fit) -> Sort:
        fit.scalars(*self.args, problem=r"bars stand around a scalar. Write \det, or a norm")
        return whole_or_real(self, SCALAR)

    def latex(self, page: Page) -> str:
        return between_bars(page, self.args[0], "|", "vert")

    def exact(self, at: ExactCase) -> en.Scalar:
        return abs(at.number(self.args[0]))

    def floats(self, at: FloatCases) -> Array:
        return abs(at(self.args[0]))

    def differential(self, d: Change) -> Term:
        d.need(relations.nonzero(self))
        return matrices.InnerProduct(self.args[0], d(self.args[0])) / self


class Sign(Operator):
    spellings, domain = ("sign", "sgn"), everywhere

    def sort_of(self, fit: Fit) -> Sort:
        fit.scalars(*self.args, problem=NOT_ENTRYWISE)
        return INTEGER

    def exact(self, at: ExactCase) -> int:
        return en.sign(at.number(self.args[0]))

    def floats(self, at: FloatCases) -> Array:
        x = at(self.args[0])
        return at.xp.sign(x) + 0 * x

    def differential(self, d: Change) -> Term:
        d.need(relations.nonzero(self.args[0]))
        return number(0) * d(self.args[0])  # the argument must have a derivative, and so be continuous


class Extremum(Operator, abstract=True):
    arity = None
    direction: int

    def sort_of(self, fit: Fit) -> Sort:
        fit.scalars(*self.args, problem=NOT_ENTRYWISE)
        return whole_or_real(self, SCALAR)

    def rebuilt(self, *args: Term) -> Term:
        return args[0] if len(set(args)) == 1 else super().rebuilt(*args)

    def exact(self, at: ExactCase) -> en.Scalar:
        return en.extreme(list(map(at.number, self.args)), self.direction)

    def floats(self, at: FloatCases) -> Array:
        return reduce(at.xp.maximum if self.direction > 0 else at.xp.minimum, map(at, self.args))

    def differential(self, d: Change) -> Term:
        a, b = self.args[0], self.rebuilt(*self.args[1:] or self.args)
        return d((a + b + number(self.direction) * Abs(a - b)) / 2)


class Max(Extremum):
    spellings, direction, domain = (r"\max",), 1, everywhere


class Min(Extremum):
    spellings, direction, domain = (r"\min",), -1, everywhere


def smallest(a: Term, b: Term) -> Term:
    return a if a is b else Min(a, b)


class OfSquare(Operator, abstract=True):
    symmetric = keeps_symmetry

    def sort_of(self, fit: Fit) -> Sort:
        (x,) = self.args
        fit.numeric(x)
        fit.need(x.scalar or (ONE not in x.shape and fit.same(*x.shape)), NOT_ENTRYWISE)
        return Real(x.shape)


class Exp(OfSquare):
    spellings, domain = (r"\exp",), everywhere

    def exact(self, at: ExactCase) -> en.Value:
        x = at(self.args[0])
        return en.identity(x.nrows()) if all(a == 0 for a in x.entries()) else arb_mat(x).exp()

    def floats(self, at: FloatCases) -> Array:
        def series(x: Array) -> Array:
            halvings = max(0, math.ceil(math.log2(float(at.plain(at.length(x)).max()) + 1e-9)))
            result = unit = at.eye(x.shape[1])
            for k in range(18, 0, -1):
                result = unit + x @ result / (k * 2**halvings)
            return at.xp.linalg.matrix_power(result, 2**halvings)

        x = at(self.args[0])
        return at.xp.exp(x) if x.shape[1] == 1 else at.guarded(series, x, at.length(x) > 500)

    def differential(self, d: Change) -> Term:
        if not self.scalar:
            raise NoDerivative("no rule differentiates the exponential of a matrix")
        return self * d(self.args[0])


class Log(OfSquare):
    spellings = (r"\log", r"\ln")

    def domain(self) -> Iterator[Term]:
        yield relations.positive(self.args[0], strict=True)

    def exact(self, at: ExactCase) -> en.Value:
        return en.spectral(en.logarithm, spectra.symmetric_value(at, self.args[0]))

    def floats(self, at: FloatCases) -> Array:
        return spectra.float_function(at, lambda x: at.xp.log(at.unless(x <= 0, x)), at(self.args[0]))

    def differential(self, d: Change) -> Term:
        (x,) = self.args
        if isinstance(x, matrices.Det):
            return matrices.Trace(x.args[0] ** -1 * d(x.args[0]))
        if not self.scalar:
            raise NoDerivative("no rule differentiates the logarithm of a matrix")
        return x**-1 * d(x)


class Counting(Operator, abstract=True):
    def sort_of(self, fit: Fit) -> Sort:
        fit.need(all(arg.whole for arg in self.args), "it counts with whole numbers")
        return INTEGER

    @property
    def tightness(self) -> Tightness:
        return Tightness.APPLIED

    def count(self, *numbers: int) -> int:
        raise NotImplementedError

    def exact(self, at: ExactCase) -> int:
        numbers = list(map(at.whole, self.args))
        if min(numbers) < 0:
            raise en.Undefined("it counts a negative number of things")
        if numbers[0] > _MAX_FACTORIAL:
            raise en.Unclear("a factorial is too large")
        return self.count(*numbers)

    def floats(self, at: FloatCases) -> Array:
        return at.casewise(lambda *xs: self.count(*map(int, xs)) if xs[0] <= 1000 else math.nan, self)


class Factorial(Counting):
    def domain(self) -> Iterator[Term]:
        yield relations.positive(self.args[0])

    def latex(self, page: Page) -> str:
        return page.held(self.args[0], Tightness.ATOM) + "!"

    def count(self, *numbers: int) -> int:
        return math.factorial(*numbers)


class Binomial(Counting):
    arity = 2

    def domain(self) -> Iterator[Term]:
        yield from map(relations.positive, self.args)

    def latex(self, page: Page) -> str:
        return rf"\binom{{{page(self.args[0])}}}{{{page(self.args[1])}}}"

    def count(self, *numbers: int) -> int:
        return math.comb(*numbers)
