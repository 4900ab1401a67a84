"""Evaluate an expression at given values in exact arithmetic.

It multiplies real matrices and enumerates masks, and shares nothing with the normal form that it checks.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache, reduce
from typing import Any

import sympy as sp
from sympy.functions.combinatorial.factorials import CombinatorialFunction
from sympy.matrices.expressions.matexpr import MatrixElement

from . import analysis
from . import symbols as sy
from .reading import MatrixDerivative, with_matrix_derivatives

_MAX_POWER_BITS, _MAX_COUNT = 10**6, 5000
_FAST_GROWING = (CombinatorialFunction, sp.gamma, sp.harmonic, sp.fibonacci, sp.MatPow)


def evaluate(expression: sp.Basic, values: Mapping[sp.Basic, object]) -> sp.Basic | sp.MatrixBase:
    """The exact value of a scalar, a matrix or a relation.

    `values` maps symbols to numbers, and matrix symbols and `IndexedBase`s to arrays or nested lists.
    An `IndexedBase` may also map to a dict from index tuples. Sizes are read from the matrices' shapes.
    An integral, a limit or a series without a closed form that numerics confirm comes back as a float.
    """
    known = {symbol: _read(symbol, value) for symbol, value in values.items()}
    for symbol, value in list(known.items()):
        if isinstance(symbol, sp.MatrixSymbol):
            for size, count in zip(symbol.shape, value.shape, strict=True):
                if size.is_Symbol:
                    known.setdefault(size, sp.Integer(count))
                if size.xreplace(known).is_Integer and size.xreplace(known) != count:
                    raise ValueError(f"{symbol} has the shape {symbol.shape}, and its value {value.shape}")
    return _value(with_matrix_derivatives(sp.sympify(expression)), known)


def _read(symbol: sp.Basic, value: Any) -> Any:
    if isinstance(value, sp.Number) and not value.is_Float:
        return value
    if isinstance(value, sp.ImmutableMatrix) and not value.has(sp.Float):
        return value
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(symbol, sp.MatrixSymbol):
        return sp.ImmutableMatrix(_read(sp.S.One, value))
    if isinstance(value, list | tuple):
        return [_read(sp.S.One, item) for item in value]
    if isinstance(value, dict):
        return {index: _read(sp.S.One, item) for index, item in value.items()}
    return sp.Rational(value) if isinstance(value, float) else sp.sympify(value, strict=True)


def _value(e: sp.Basic, known: Mapping[sp.Basic, Any]) -> Any:
    if e in known:
        return known[e]
    if isinstance(e, sp.Symbol | sp.MatrixSymbol | sp.IndexedBase):
        raise sy.Unsupported(f"no value is given for {e}")
    if isinstance(e, sy.ScalarExpectation | sy.MatrixExpectation):
        return _mean(e, known)
    if isinstance(e, sp.Sum | sp.Product):
        return _folded(e, known)
    if isinstance(e, sp.Derivative | MatrixDerivative):
        return _derivative(e, known)
    if isinstance(e, sp.Integral):
        return _integral(e, known)
    if isinstance(e, sp.Limit):
        body, variable, point, direction = e.args
        t = sp.Dummy(real=True)
        return analysis.limit(_value(body, {**known, variable: t}), t, _value(point, known), str(direction))
    if isinstance(e, sp.Piecewise):
        return _branches(e, known)
    if isinstance(e, sp.FunctionMatrix):
        rows, columns = (_value(size, known) for size in e.shape)
        row, column = e.lamda.variables
        return sp.ImmutableMatrix(
            rows, columns, lambda i, j: _value(e.lamda.expr, {**known, row: i, column: j})
        )
    if isinstance(e, sp.MatrixBase):
        return e.applyfunc(lambda entry: _value(entry, known))
    if not e.args:
        return e
    return _apply(e, [_value(argument, known) for argument in e.args])


def _apply(e: sp.Basic, args: list[Any]) -> Any:
    if isinstance(e, sp.Indexed):
        array, *indices = args
        if isinstance(array, dict):
            return array[tuple(map(int, indices))]
        return reduce(lambda rows, index: rows[_within(index, len(rows))], indices, array)
    if isinstance(e, MatrixElement):
        return args[0][_within(args[1], args[0].rows), _within(args[2], args[0].cols)]
    if isinstance(e, sp.MatAdd | sp.MatMul):
        return reduce(lambda a, b: a + b if isinstance(e, sp.MatAdd) else a * b, args)
    if isinstance(e, sy.Inner | sy.SquaredNorm):
        if any(entry.is_real is False and entry.is_finite for matrix in args for entry in matrix):
            raise ArithmeticError("only real matrices have an inner product or a norm here")
        return sum(args[0].multiply_elementwise(args[-1]), sp.S.Zero)
    if isinstance(e, sy.Diag):
        return sp.ImmutableMatrix.diag(*(args[0] if args[0].cols == 1 else args[0].diagonal()))
    if isinstance(e, sp.Determinant) and not (matrix := args[0].to_DM()).domain.is_EX:
        return matrix.domain.to_sympy(matrix.det())  # much faster where an entry has a derivative's step
    if isinstance(e, sp.Pow) and all(arg.is_Rational for arg in args):
        base, power = args
        if abs(power) * (max(abs(base.p), base.q).bit_length() - 1) > _MAX_POWER_BITS:
            raise OverflowError("a power is too long to write out")
    if isinstance(e, _FAST_GROWING) and any(arg.is_Rational and abs(arg) > _MAX_COUNT for arg in args):
        raise OverflowError("a factorial or a matrix power is too long to write out")
    value = e.func(*args)
    if isinstance(value, sp.MatrixExpr | sp.Trace | sp.Determinant):
        value = value.doit()
    return (
        value.as_explicit()
        if isinstance(value, sp.MatrixExpr) and not isinstance(value, sp.MatrixBase)
        else value
    )


def _branches(e: sp.Piecewise, known: Mapping[sp.Basic, Any]) -> sp.Expr:
    """Only the branch that applies is evaluated. Under an integral or a derivative, that is still open."""
    branches = []
    for part, condition in e.args:
        if (test := _value(condition, known)) is not sp.false:
            branches.append((_value(part, known), test))
        if test is sp.true:
            break
    return sp.Piecewise(*branches) if branches else sp.nan


def _derivative(e: sp.Derivative | MatrixDerivative, known: Mapping[sp.Basic, Any]) -> Any:
    """Move the variable by t, evaluate, and take the slope in t."""
    if isinstance(e, MatrixDerivative):
        body, variable = e.args
    else:
        *inner, variable = (x for x, order in e.variable_count for _ in range(_value(order, known)))
        body = sp.Derivative(e.expr, *inner) if inner else e.expr
    t = sp.Dummy(real=True)

    def slope(symbol: sp.Basic, moved: Any) -> Any:
        along = _value(body, {**known, symbol: moved})
        if along.is_Matrix:
            return along.applyfunc(lambda entry: analysis.derivative(entry, t))
        return analysis.derivative(along, t)

    def by_entry(matrix: sp.MatrixSymbol, i: int, j: int) -> Any:
        step = sp.zeros(*known[matrix].shape)
        step[_within(sp.S(i), step.rows), _within(sp.S(j), step.cols)] = t
        return slope(
            matrix, known[matrix] + ((step + step.T) / 2 if isinstance(matrix, sy.Symmetric) else step)
        )

    if isinstance(variable, sp.MatrixSymbol):
        return sp.ImmutableMatrix(*_value(variable, known).shape, lambda i, j: by_entry(variable, i, j))
    if isinstance(variable, MatrixElement) and isinstance(variable.parent, sp.MatrixSymbol):
        if isinstance(variable.parent, sy.Symmetric):
            raise sy.Unsupported(f"{variable} cannot change alone: differentiate by all of {variable.parent}")
        return by_entry(variable.parent, *(_value(index, known) for index in variable.indices))
    if isinstance(variable, sp.Indexed) and isinstance(array := _value(variable.base, known), dict):
        place = tuple(int(_value(index, known)) for index in variable.indices)
        return slope(variable.base, array | {place: array[place] + t})
    if not isinstance(variable, sp.Symbol) or variable.is_integer:
        raise sy.Unsupported(f"there is no derivative by {variable}")
    return slope(variable, _value(variable, known) + t)


def _integral(e: sp.Integral, known: Mapping[sp.Basic, Any]) -> sp.Expr:
    if len(e.limits[-1]) != 3:
        raise sy.Unsupported(f"{e} has no limits, and so no one value")
    variable, *ends = e.limits[-1]
    body = sp.Integral(e.function, *e.limits[:-1]) if e.limits[:-1] else e.function
    t = sp.Dummy(real=True)

    def guesses() -> Iterator[sp.Expr]:
        if not e.has(sp.MatrixExpr, sp.Indexed, sp.Sum) and not (form := _proposed(e)).has(sp.Integral):
            yield _value(form, known)

    first, last = (_value(end, known) for end in ends)
    return analysis.integral(_value(body, {**known, variable: t}), t, first, last, guesses())


@cache
def _proposed(integral: sp.Integral) -> sp.Expr:
    """One closed form serves most values, and each use of it is confirmed by quadrature."""
    with suppress(Exception):
        return integral.doit()
    return integral


def _within(index: sp.Expr, size: int) -> int:
    if not (index.is_Integer and 0 <= index < size):
        raise IndexError(f"the index {index} lies outside 0 … {size - 1}; matrices count from zero")
    return int(index)


def _folded(e: sp.Sum | sp.Product, known: Mapping[sp.Basic, Any]) -> Any:
    index, first, last = e.limits[-1]
    first, last = _value(first, known), _value(last, known)
    body = e.func(e.function, *e.limits[:-1]) if e.limits[:-1] else e.function
    if (
        (first.is_Integer or first is -sp.oo)
        and (last.is_Integer or last is sp.oo)
        and sp.oo in (-first, last)
    ):
        if body.has(sp.Indexed, sp.MatrixExpr):
            raise sy.Unsupported(f"{e} runs over infinitely many entries")
        k = sp.Dummy(integer=True)
        return analysis.series(e.func(_value(body, {**known, index: k}), (k, first, last)))
    if not (first.is_Integer and last.is_Integer) or last < first - 1:
        return sp.nan  # a range that runs backward, or between fractions, has no agreed meaning
    parts = [_value(body, {**known, index: sp.Integer(k)}) for k in range(first, last + 1)]
    return sp.Add(*parts) if isinstance(e, sp.Sum) else sp.Mul(*parts)


def _mean(e: sy.ScalarExpectation | sy.MatrixExpectation, known: Mapping[sp.Basic, Any]) -> Any:
    vectors = sorted(filter(e.averages, e.args[0].atoms(sy.Random)), key=lambda v: not isinstance(v, sy.Mask))
    entries = {
        v: sp.ImmutableMatrix([sp.Dummy(real=True) for _ in range(_value(v.rows, known))]) for v in vectors
    }

    def average(value: sp.Expr) -> sp.Expr:
        for vector in vectors:
            value = _average_over(vector, list(entries[vector]), _value(vector.parameter, known), value)
        return value

    value = _value(e.args[0], {**known, **entries})
    return value.applyfunc(average) if value.is_Matrix else average(value)


def _average_over(vector: sy.Random, entries: list[sp.Dummy], parameter: Any, value: sp.Expr) -> sp.Expr:
    if isinstance(vector, sy.Mask):
        for b in entries:
            value = parameter * value.xreplace({b: sp.S.One}) + (1 - parameter) * value.xreplace(
                {b: sp.S.Zero}
            )
        return value
    if not value.is_polynomial(*entries):
        raise sy.Unsupported(f"the expression is not a polynomial in {vector}")
    mean = sp.S.Zero
    for powers, coefficient in sp.Poly(value, *entries).terms():
        if isinstance(vector, sy.GaussianMask):
            mean += coefficient * sp.Mul(*(_normal_moment(power, parameter) for power in powers))
        elif sum(powers) in (0, 2):
            pair = tuple(k for k, power in enumerate(powers) for _ in range(power))
            mean += coefficient * (parameter[pair] if pair else 1)
        else:
            raise sy.Unsupported(f"only the second moment of {vector} is known")
    return mean


def _normal_moment(order: int, variance: sp.Expr) -> sp.Expr:
    """E[g^order] for a normal g of mean 1."""
    return sp.Add(
        *(sp.binomial(order, k) * sp.factorial2(k - 1) * variance ** (k // 2) for k in range(0, order + 1, 2))
    )
