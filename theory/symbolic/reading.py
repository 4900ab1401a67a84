"""What a step's expressions mean where sympy leaves it open, and which of them mean nothing."""

import math
from fractions import Fraction
from typing import Any

import sympy as sp

from .symbols import Orthonormal, Random


def exact(value: Any) -> sp.Basic:
    """Read a number or a sympy object, each float as the fraction that it means. Text is refused."""
    if isinstance(value, bool):
        raise TypeError("got a Python bool: sympy's == compares spelling, so write sympy.Eq(a, b)")
    expression = sp.sympify(value, strict=True)
    return with_matrix_derivatives(expression.xreplace({f: _meant_by(f) for f in expression.atoms(sp.Float)}))


def _meant_by(value: sp.Float) -> sp.Rational:
    """A short decimal, or a simple quotient such as 1/3. Taking other floats at their word would refute
    identities over their rounding."""
    number = float(value)
    if sp.Rational(value) != sp.Rational(number):  # written with more digits than a double has
        return sp.Rational(str(value))
    if abs(float(decimal := f"{number:.14g}") - number) <= math.ulp(number):  # 0.1 + 0.2 is one off
        return sp.Rational(decimal)
    if float(simple := Fraction(number).limit_denominator(10**5)) == number:
        return sp.Rational(simple)
    raise TypeError(f"{number!r} is a rounded float: write it exactly, with sympy.Rational, sqrt or pi")


def has_fixed_sizes(expression: sp.Basic) -> bool:
    """Is some matrix or sum in it of a stated size, so that a proof says nothing of other sizes?"""
    sizes = [size for matrix in sp.Tuple(expression).atoms(sp.MatrixExpr) for size in matrix.shape]
    sizes += [limit[2] - limit[1] + 1 for s in expression.atoms(sp.Sum, sp.Product) for limit in s.limits]
    scalar_matrix = any(matrix.shape == (1, 1) for matrix in expression.atoms(sp.MatrixSymbol))
    return scalar_matrix or any(sp.sympify(size).is_Integer and size > 1 for size in sizes)


class MatrixDerivative(sp.MatrixExpr):
    """The gradient of a scalar in the shape of its variable, or the derivative of a matrix by a scalar.

    The gradient by a symmetric matrix is the symmetric one.
    """

    def __new__(cls, function: sp.Expr, variable: sp.Expr) -> "MatrixDerivative":
        return sp.Basic.__new__(cls, function, variable)

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        function, variable = self.args
        return (variable if variable.is_Matrix else function).shape

    def _entry(self, i: sp.Expr, j: sp.Expr, **hints: Any) -> sp.Expr:
        return sp.matrices.expressions.matexpr.MatrixElement(self, i, j)

    def _latex(self, printer: Any) -> str:
        function, variable = map(printer._print, self.args)
        operator = (
            rf"\nabla_{{{variable}}}"
            if self.args[1].is_Matrix
            else rf"\frac{{\partial}}{{\partial {variable}}}"
        )
        return rf"{operator}\left({function}\right)"


def with_matrix_derivatives(expression: sp.Basic) -> sp.Basic:
    """sympy takes every `Derivative` for a scalar. Give those that are matrices their shape."""

    def shaped(derivative: sp.Derivative) -> sp.Expr:
        result = derivative.expr
        if not any(part.is_Matrix for part in (result, *(pair[0] for pair in derivative.variable_count))):
            return derivative
        for variable in derivative.variables:
            if isinstance(variable, Orthonormal | Random):
                raise ValueError(f"{variable} is random or constrained, so nothing has a gradient by it")
            if variable.is_Matrix and result.is_Matrix:
                if result.shape != (1, 1):
                    raise ValueError(f"{derivative} has more than two axes: differentiate a scalar instead")
                result = sp.Trace(result)
            is_matrix = variable.is_Matrix or result.is_Matrix
            result = (MatrixDerivative if is_matrix else sp.Derivative)(result, variable)
        return result

    if not expression.has(sp.Derivative):
        return expression
    return expression.replace(lambda e: isinstance(e, sp.Derivative), shaped)


def refuse_ambiguous_vectors(expression: sp.Basic) -> None:
    """A name stands for one random vector, and its distribution is the same for each entry."""
    named: dict[str, Random] = {}
    for vector in sorted(expression.atoms(Random), key=sp.default_sort_key):
        if (other := named.setdefault(vector.name, vector)) != vector:
            raise ValueError(
                f"two different random vectors are named {vector.name}, with the parameters "
                f"{other.args[1:]} and {vector.args[1:]}. They would be independent: give each its own name"
            )
    for binder in expression.atoms(sp.Sum, sp.Product, sp.Lambda) if named else ():
        for vector in binder.atoms(Random):
            if captured := vector.parameter.free_symbols & set(binder.variables):
                raise ValueError(
                    f"the parameter {vector.parameter} of {vector.name} holds the running index "
                    f"{min(map(str, captured))}, but all entries of a random vector share one parameter"
                )
