"""Linear algebra on rational matrices, and on matrices of intervals where the result is irrational."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from itertools import pairwise
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat, fmpq_poly

Scalar = Any  # fmpq, or arb
Value = Any  # fmpq_mat, or arb_mat
PRECISION = 512  # bits
_ROUGH_BITS = 128  # eigenvalues that lie closer would take hours to tell apart
MAX_BITS = 200_000  # of an exact power


class Undefined(ArithmeticError):
    """A term has no value at this case."""


class Unclear(ArithmeticError):
    """The intervals are too wide to tell, or no rigorous rule is known."""


def matrix(rows: list[list[Scalar]]) -> Value:
    entries = [
        fmpq(x.numerator, x.denominator) if isinstance(x, Fraction) else x for row in rows for x in row
    ]
    kind = arb_mat if any(isinstance(x, arb) for x in entries) else fmpq_mat
    return kind(len(rows), len(rows[0]), entries)


def reshaped(entries: list[Scalar], shape: tuple[int, int]) -> Value:
    """From its entries, row by row."""
    rows, columns = shape
    return matrix([entries[row * columns : (row + 1) * columns] for row in range(rows)])


def is_exact(value: Value | Scalar) -> bool:
    return not isinstance(value, arb | arb_mat)


def alike(*values: Value) -> list[Value]:
    return list(values) if all(map(is_exact, values)) else [arb_mat(value) for value in values]


def times(a: Value, b: Value) -> Value:
    left, right = alike(a, b)
    return left * right


def scaled(a: Value, factor: Scalar) -> Value:
    return (a if is_exact(factor) else arb_mat(a)) * factor


def plus(*values: Value) -> Value:
    return reduce(lambda a, b: a + b, alike(*values))


def identity(size: int) -> Value:
    return matrix([[int(i == j) for j in range(size)] for i in range(size)])


def sign(x: Scalar) -> int:
    if x > 0 or x < 0 or x == 0:
        return int(x > 0) - int(x < 0)
    raise Unclear("an interval holds zero")


def larger(a: Scalar, b: Scalar) -> Scalar:
    return a if a >= b else b if b >= a else arb(a).max(arb(b))


def extreme(values: list[Scalar], direction: int) -> Scalar:
    """The largest value, or the least if the direction is −1."""
    if not values:
        raise Undefined("it takes the largest of no values")
    return direction * reduce(larger, (direction * value for value in values))


def item(items: list[Any], position: int) -> Any:
    if not 1 <= position <= len(items):
        raise Undefined("an index is out of range")
    return items[position - 1]


def inverse(a: Value) -> Value:
    if sign(a.det()) == 0:
        raise Undefined("it divides by zero, or inverts a singular matrix")
    try:
        return a.inv()
    except ZeroDivisionError:
        raise Unclear("an inverse is too ill-conditioned") from None


def rank(a: Value) -> int:
    if is_exact(a):
        return int(a.rank())
    if not _gram(a).det() > 0:
        raise Unclear("intervals cannot show that a rank is less than full")
    return int(min(a.nrows(), a.ncols()))


def pseudo_inverse(a: Value) -> Value:
    if not is_exact(a):
        rank(a)
        tall = a.nrows() >= a.ncols()
        return inverse(_gram(a)) * a.transpose() if tall else a.transpose() * inverse(_gram(a))
    reduced, count = a.rref()
    if count == 0:
        return a.transpose()
    rows = matrix(reduced.tolist()[:count]).transpose()  # a basis of the row space
    image = a * rows
    return rows * (image.transpose() * image).inv() * image.transpose()


def _gram(a: Value) -> Value:
    return a.transpose() * a if a.nrows() >= a.ncols() else a * a.transpose()


def power(x: Scalar, exponent: Scalar) -> Scalar:
    """Of a number that is not negative. A rational root stays exact."""
    if is_exact(x) and x <= 0:
        if x < 0 or sign(exponent) < 0:
            raise Undefined("it takes a root of a negative number, or divides by zero")
        return fmpq(sign(exponent) == 0)
    if is_exact(x) and is_exact(exponent) and exponent.q <= 64 and abs(exponent.p) <= 1000:
        root = fmpq(x.p.root(int(exponent.q)), x.q.root(int(exponent.q)))
        if root ** int(exponent.q) == x:
            return root ** int(exponent.p)
    if x < 0:
        raise Undefined("it takes a root of a negative number")
    if x == 0 and exponent > 0:
        return fmpq(0)
    if not x > 0:
        raise Unclear("a root's argument may be negative")
    return arb(x) ** arb(exponent)


def root(x: Scalar) -> Scalar:
    """The square root of what is known not to be negative, even if its interval reaches below zero."""
    return power(x, fmpq(1, 2)) if is_exact(x) else x.nonnegative_part().sqrt()


def logarithm(x: Scalar) -> Scalar:
    if sign(x) <= 0:
        raise Undefined("it takes the logarithm of a number that is not positive")
    return fmpq(0) if x == 1 else arb(x).log()


def eigenvalues(a: Value, *, symmetric: bool) -> list[Scalar]:
    """In falling order. A matrix of intervals must be known to be symmetric: Weyl's bound then applies."""
    if is_exact(a):
        return [value for value, count in _distinct(a) for _ in range(count)]
    if not symmetric or not all(x.is_finite() for x in a.entries()):
        raise Unclear("no rule encloses these eigenvalues")
    rough = _eigenvalues_to(_ROUGH_BITS, a)
    return _eigenvalues_to(PRECISION, a) if all(x > y for x, y in pairwise(rough)) else rough


def _eigenvalues_to(bits: int, a: Value) -> list[Scalar]:
    """Whole multiples of one unit stand in for the entries, whose own exponents may have millions of bits."""
    mantissa, exponent = max(abs(x).mid() for x in a.entries()).man_exp()
    unit = arb(2) ** (exponent + mantissa.bit_length() - bits)
    middle = matrix([[(x.mid() / unit).floor().mid().fmpq() for x in row] for row in a.tolist()])
    middle = (middle + middle.transpose()) / 2
    reach = sum(map(abs, (a - arb_mat(middle) * unit).entries()), arb(0)).upper()
    return [arb(value) * unit + arb(0, reach) for value in eigenvalues(middle, symmetric=True)]


def _distinct(a: Value) -> list[tuple[Scalar, int]]:
    found = []
    for factor, count in a.charpoly().factor()[1]:
        roots = [-factor[0] / factor[1]] if factor.degree() == 1 else [z for z, _ in factor.complex_roots()]
        if factor.degree() > 1 and not all(z.imag == 0 for z in roots):
            raise Undefined("it orders eigenvalues that are not real")
        found += [(z if factor.degree() == 1 else z.real, count) for z in roots]
    found.sort(key=lambda pair: pair[0] if is_exact(pair[0]) else pair[0].mid().fmpq(), reverse=True)
    if not all(first > second for (first, _), (second, _) in pairwise(found)):
        raise Unclear("two eigenvalues cannot be told apart")
    return found


def singular_values(a: Value) -> list[Scalar]:
    return [root(value) for value in eigenvalues(_gram(a), symmetric=True)]


def spectral(function: Callable[[Scalar], Scalar], a: Value) -> Value:
    """A function of a symmetric matrix, by Sylvester's formula."""
    values = [value for value, _ in _distinct(a)] if is_exact(a) else eigenvalues(a, symmetric=True)
    unit, parts = identity(a.nrows()), []
    for k, value in enumerate(values):
        part = scaled(unit, function(value))
        for other in values[:k] + values[k + 1 :]:
            sign(value - other)
            part = times(part, scaled(plus(a, scaled(unit, -other)), 1 / (value - other)))
        parts.append(part)
    return plus(*parts)


def is_definite(a: Value, *, strict: bool) -> bool | None:
    """Of a matrix that is known to be symmetric. None if the intervals cannot tell."""
    if is_exact(a):  # the eigenvalues are real, so the signs of the coefficients decide
        coefficients = (-a).charpoly().coeffs()
        return bool(min(coefficients) >= 0 and (coefficients[0] > 0 or not strict))
    least = eigenvalues((a + a.transpose()) / 2, symmetric=True)[-1] if a.nrows() > 1 else a[0, 0]
    if least < 0 or (strict and least <= 0):
        return False
    return True if least > 0 or (least >= 0 and not strict) else None


def ldl(a: Value) -> tuple[Value, list[Scalar]]:
    """L and d with L diag(d) Lᵀ equal to a positive semi-definite matrix."""
    columns, pivots = [], []
    for k in range(size := a.nrows()):
        pivots.append(pivot := a[k, k])
        column = [a[i, k] / pivot if sign(pivot) else fmpq(0) for i in range(size)]
        a = plus(a, matrix([[-pivot * x * y for y in column] for x in column]))
        columns.append(column)
    return matrix(columns).transpose(), pivots


def polynomial_range(values: list[Scalar], low: Scalar, high: Scalar) -> list[Scalar]:
    """The values at the ends and turning points in an interval, of the polynomial with these at 0, 1, 2, …"""
    if not all(map(is_exact, (*values, low, high))):
        raise Unclear("only a rational polynomial has an exact extreme")
    powers = matrix([[node**k for k in range(len(values))] for node in range(len(values))])
    polynomial = fmpq_poly(powers.solve(matrix([[value] for value in values])).entries())
    return [
        polynomial_at(polynomial, point)
        for point in (low, high, *real_roots(polynomial.derivative(), low, high))
    ]


def polynomial_at(polynomial: fmpq_poly, point: Scalar) -> Scalar:
    return reduce(lambda total, c: total * point + c, polynomial.coeffs()[::-1], fmpq(0))


def real_roots(polynomial: fmpq_poly, low: Scalar | None, high: Scalar | None) -> list[Scalar]:
    """Those strictly between two ends, of which None is infinite."""
    roots = []
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() == 1:
            roots.append(-factor[0] / factor[1])
        else:
            roots += [z.real for z, _ in factor.complex_roots() if z.imag == 0]
    return [x for x in roots if (low is None or sign(x - low) > 0) and (high is None or sign(high - x) > 0)]
