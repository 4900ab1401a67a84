"""Sums, products, quotients and powers."""

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import reduce

from flint import arb_mat

from ..exact import enclosures as en
from ..terms import (
    INTEGER,
    ONE,
    SCALAR,
    Number,
    Operator,
    Real,
    Shape,
    Size,
    Sort,
    Term,
    Unreadable,
    fresh,
    integer,
    number,
)
from ..terms.contexts import Array, Change, ExactCase, FloatCases, NoDerivative, Page, Tightness
from ..terms.terms import Fit, everywhere
from . import elementary, folds, matrices, norms, relations, spectra
from .base import Bilinear, Linear, keeps_symmetry, whole_or_real
from .constants import zero

MAX_POWER = 1000
MAX_SIZE_DEGREE = 4
_MAX_MULTIPLIED_OUT = 12


def total(terms: Sequence[Term], shape: Shape = SCALAR) -> Term:
    if not terms:
        return zero(shape)
    return terms[0] if len(terms) == 1 else Add(*terms)


def _constants(term: Term) -> list[Fraction] | None:
    values = [] if term.free else [value for arg in term.args if (value := arg.constant()) is not None]
    return values if len(values) == len(term.args) else None


def _product_of_sizes(sizes: list[Size | None]) -> Size | None:
    known = [size for size in sizes if size is not None]
    if len(known) < len(sizes) or sum(size.degree for size in known) > MAX_SIZE_DEGREE:
        return None
    return reduce(Size.__mul__, known)


def _sort(term: Term, shape: Shape) -> Sort:
    """Arithmetic on numbers is whole if its value is, as 4/2 is."""
    if shape == SCALAR and not any(arg.free for arg in term.args):
        term.free = frozenset()
        if (value := term.constant()) is not None:
            return INTEGER if value.denominator == 1 else Real(shape)
    return Real(shape) if isinstance(term, Div) else whole_or_real(term, shape)


class Add(Operator):
    arity, domain, symmetric = None, everywhere, keeps_symmetry

    def sort_of(self, fit: Fit) -> Sort:
        fit.need(len(self.args) > 1, "a sum has at least two terms")
        return _sort(self, fit.alike(*self.args))

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        first, *rest = self.args
        text = page(first) if isinstance(first, Neg) else page.held(first, Tightness.TENSOR)
        for term in rest:
            sign, unsigned = ("-", term.args[0]) if isinstance(term, Neg) else ("+", term)
            text += f" {sign} {page.held(unsigned, Tightness.TENSOR)}"
        return text

    def exact(self, at: ExactCase) -> en.Value:
        return en.plus(*map(at, self.args))

    def floats(self, at: FloatCases) -> Array:
        return sum(map(at, self.args))

    def differential(self, d: Change) -> Term:
        return total([d(arg) for arg in self.args if d.varies(arg)])

    def degree(self, of: Callable[[Term], float]) -> float:
        return max(map(of, self.args))

    def constant(self) -> Fraction | None:
        return sum(values, Fraction(0)) if (values := _constants(self)) else None

    def as_size(self) -> Size | None:
        sizes = [size for arg in self.args if (size := arg.as_size()) is not None]
        return reduce(Size.__add__, sizes) if len(sizes) == len(self.args) else super().as_size()


class Neg(Linear):
    domain, symmetric = everywhere, keeps_symmetry

    def sort_of(self, fit: Fit) -> Sort:
        return _sort(self, fit.alike(*self.args))

    @property
    def tightness(self) -> Tightness:
        return Tightness.SUM

    def latex(self, page: Page) -> str:
        return "-" + page.held(self.args[0], Tightness.TENSOR)

    def exact(self, at: ExactCase) -> en.Value:
        return -at(self.args[0])

    def floats(self, at: FloatCases) -> Array:
        return -at(self.args[0])

    def constant(self) -> Fraction | None:
        return -values[0] if (values := _constants(self)) else None

    def as_size(self) -> Size | None:
        return _product_of_sizes([Size.of(-1), self.args[0].as_size()])


class Mul(Bilinear):
    """The product of matrices, or of a scalar and anything."""

    domain = everywhere

    def sort_of(self, fit: Fit) -> Sort:
        x, y = self.args
        fit.numeric(x, y)
        if x.scalar or y.scalar:
            return _sort(self, y.shape if x.scalar else x.shape)
        fit.conform(x.shape[1], y.shape[0], "these cannot be multiplied")
        return Real((x.shape[0], y.shape[1]))

    @property
    def tightness(self) -> Tightness:
        return Tightness.OPEN if self.args[1].tightness == Tightness.OPEN else Tightness.PRODUCT

    def latex(self, page: Page) -> str:
        x, y = self.args
        left = page.held(x, Tightness.PRODUCT)
        right = page.held(y, Tightness.ATOM if isinstance(y, Mul) else Tightness.OPEN)
        like_one_number = right[0].isdigit() or (left[-1].isdigit() and right.startswith(r"\frac"))
        like_a_function = right.startswith(("(", r"\left(")) and left[-1] == "}" and "_" in left
        if like_one_number or like_a_function or left.rpartition(" ")[2] == "0":
            return rf"{left} \cdot {right}"
        return f"{left} {right}"

    def exact(self, at: ExactCase) -> en.Value:
        x, y = self.args
        if x.scalar:
            return en.scaled(at(y), at.number(x))
        return en.scaled(at(x), at.number(y)) if y.scalar else en.times(at(x), at(y))

    def floats(self, at: FloatCases) -> Array:
        x, y = self.args
        return at(x) * at(y) if x.scalar or y.scalar else at(x) @ at(y)

    def constant(self) -> Fraction | None:
        return values[0] * values[1] if (values := _constants(self)) else None

    def as_size(self) -> Size | None:
        return _product_of_sizes([arg.as_size() for arg in self.args]) or super().as_size()

    def symmetric(self, at: ExactCase) -> bool:
        factors = _matrix_factors(self)
        return all(
            a is b.T or b is a.T or (a is b and a.shape[0] == a.shape[1] and at.symmetric(a))
            for a, b in zip(factors, factors[::-1], strict=True)
        )


def _matrix_factors(term: Term) -> list[Term]:
    if term.scalar:
        return []
    return [each for arg in term.args for each in _matrix_factors(arg)] if isinstance(term, Mul) else [term]


class Div(Operator):
    arity, symmetric = 2, keeps_symmetry

    def sort_of(self, fit: Fit) -> Sort:
        fit.numeric(*self.args)
        fit.scalars(self.args[1], problem="only a scalar can divide")
        return _sort(self, self.args[0].shape)

    def domain(self) -> Iterator[Term]:
        yield relations.nonzero(self.args[1])

    @property
    def tightness(self) -> Tightness:
        return Tightness.APPLIED

    def latex(self, page: Page) -> str:
        return rf"\frac{{{page(self.args[0])}}}{{{page(self.args[1])}}}"

    def exact(self, at: ExactCase) -> en.Value:
        return en.scaled(at(self.args[0]), en.inverse(at(self.args[1]))[0, 0])

    def floats(self, at: FloatCases) -> Array:
        x, y = map(at, self.args)
        return x / at.unless(y == 0, y)

    def differential(self, d: Change) -> Term:
        x, y = self.args
        return d(x) / y - x * d(y) / y**2 if d.varies(y) else d(x) / y

    def degree(self, of: Callable[[Term], float]) -> float:
        return math.inf if of(self.args[1]) else of(self.args[0])

    def constant(self) -> Fraction | None:
        return values[0] / values[1] if (values := _constants(self)) and values[1] else None


class Pow(Operator):
    """An exponent that is not whole by its form needs a base that is not negative, or semi-definite."""

    arity, symmetric = 2, keeps_symmetry

    def sort_of(self, fit: Fit) -> Sort:
        base, exponent = self.args
        fit.scalars(exponent, problem="an exponent must be a scalar")
        fit.need(base.scalar or ONE not in base.shape, "a power is not taken entry by entry")
        shape, power = fit.square(base), exponent.constant() or Fraction(0)
        if abs(power) > MAX_POWER or power.denominator > 10**6:
            raise Unreadable(f"an exponent is above {MAX_POWER}, or has more than six decimals")
        return whole_or_real(self, shape) if power > 0 else Real(shape)

    def domain(self) -> Iterator[Term]:
        base, exponent = self.args
        value = exponent.constant()
        if not exponent.whole:
            yield relations.positive(base, strict=value is not None and value < 0)
        if value is None:
            yield relations.Or(relations.positive(exponent), relations.nonzero(base))
        elif value < 0 and value.denominator == 1:
            yield relations.nonzero(base)

    @property
    def tightness(self) -> Tightness:
        return Tightness.APPLIED

    def latex(self, page: Page) -> str:
        base, exponent = self.args
        if base.scalar and exponent is number(Fraction(1, 2)):
            return rf"\sqrt{{{page(base)}}}"
        is_fraction = isinstance(exponent, Div) and all(isinstance(part, Number) for part in exponent.args)
        text = "/".join(map(page, exponent.args)) if is_fraction else page(exponent)
        if text in ("T", "-T"):  # which would be a transpose
            text = text.replace("T", "(T)")
        if isinstance(base, matrices.Trace) and base.args[0].args:  # the power could be of the argument
            return f"{page.fenced(page(base))}^{{{text}}}"
        return f"{page.held(base, Tightness.ATOM)}^{{{text}}}"

    def exact(self, at: ExactCase) -> en.Value:
        base, exponent = self.args
        x, p = at(base), at.number(exponent)
        if not exponent.whole:
            return en.spectral(lambda value: en.power(value, p), spectra.symmetric_value(at, base))
        x, count = en.inverse(x) if p < 0 else x, abs(int(p.p))
        if en.is_exact(x) and count * max(a.height_bits() for a in x.entries()) > en.MAX_BITS:
            x = arb_mat(x)
        if count > en.MAX_BITS and base.scalar:
            return en.matrix([[en.arb(x[0, 0]) ** count]])
        if count > en.MAX_BITS:
            raise en.Unclear("a power is too large")
        return x**count if count else en.identity(x.nrows())

    def floats(self, at: FloatCases) -> Array:
        x, exponent = map(at, self.args)
        if not self.args[1].whole:
            return real_power(at, x, exponent)
        if x.shape[1] == 1:
            return at.unless((x == 0) & (exponent < 0), x) ** exponent + 0 * x + 0 * exponent
        result = x * math.nan
        for power in {int(p) for p in at.plain(exponent).ravel().tolist() if math.isfinite(p)}:
            base = x if power >= 0 else _inverse(at, x)
            powered = at.xp.linalg.matrix_power(base, abs(power)) + 0 * base
            result = at.xp.where(exponent == power, powered, result)
        return result

    def differential(self, d: Change) -> Term:
        base, exponent = self.args
        value = exponent.constant()
        if value == 0:
            return zero(self.shape)
        if value is not None and value > 0 and value % 2 == 0 and norms.is_length(base):
            (x,) = base.args
            return exponent * base ** (value - 2) * matrices.InnerProduct(x, d(x))
        return self._scalar_differential(d) if base.scalar else self._matrix_differential(d)

    def _scalar_differential(self, d: Change) -> Term:
        base, exponent = self.args
        value = exponent.constant()
        if d.varies(exponent):
            d.need(relations.positive(base, strict=True))
            return self * (exponent * d(base) / base + elementary.Log(base) * d(exponent))
        if not exponent.whole:
            d.need(relations.positive(base, strict=True))
        elif value is None:
            d.need(relations.Or(relations.positive(exponent - 1), relations.nonzero(base)))
        return exponent * base ** (exponent - 1 if value is None else number(value - 1)) * d(base)

    def _matrix_differential(self, d: Change) -> Term:
        base, exponent = self.args
        value = exponent.constant()
        if not exponent.whole or d.varies(exponent):
            raise NoDerivative("no rule differentiates this power of a matrix")
        if value == -1:
            return -(self * d(base) * self)
        if value is not None and abs(value) <= _MAX_MULTIPLIED_OUT:
            return d(reduce(Term.__mul__, [base if value > 0 else base**-1] * abs(int(value))))
        d.need(relations.positive(exponent))
        i = fresh(integer("i"), self, change := d(base))
        return folds.Sum.over(i, number(1), exponent, base ** (i - 1) * change * base ** (exponent - i))

    def degree(self, of: Callable[[Term], float]) -> float:
        base, power = self.args[0], self.args[1].constant()
        if power is None or power < 0 or power.denominator > 1:
            return math.inf
        inside = of(base.args[0] if norms.is_length(base) and power % 2 == 0 else base)
        return inside * int(power) if power or inside < math.inf else math.inf

    def as_size(self) -> Size | None:
        power = self.args[1].constant() or 0
        if not self.whole or power > MAX_SIZE_DEGREE:
            return None
        return _product_of_sizes([self.args[0].as_size()] * int(power))


def real_power(at: FloatCases, x: Array, exponent: Array) -> Array:
    def of_number(values: Array) -> Array:
        base = at.unless((values < 0) | ((values == 0) & (exponent < 0)), values)
        return base**exponent + 0 * base  # NaN to the power 0 would be 1

    return spectra.float_function(at, of_number, x) + 0 * exponent


def _inverse(at: FloatCases, x: Array) -> Array:
    xp = at.xp
    singular = ~xp.isfinite(at.guarded(lambda a: xp.linalg.slogdet(a)[1][:, None, None], x))
    inverse = at.guarded(xp.linalg.inv, x, singular)
    return at.unless(at.length(x) * at.length(inverse) > 1e13, inverse)
