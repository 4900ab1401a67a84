"""Real matrices and random vectors of symbolic size, to be used beside sympy's `MatrixSymbol`."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

import sympy as sp
from sympy.core.symbol import Str
from sympy.matrices.expressions.matexpr import MatrixElement

SympyNumber: TypeAlias = sp.Expr | Fraction | float  # a sympy scalar, or a number that stands for one


class Unsupported(ValueError):
    """An expression lies outside what a prover or the evaluator handles."""


class Symmetric(sp.MatrixSymbol):
    """A symmetric matrix: ``Symmetric("C", n)``."""

    def __new__(cls, name: str, size: SympyNumber) -> "Symmetric":
        return sp.Basic.__new__(cls, Str(str(name)), sp.sympify(size))

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return self.args[1], self.args[1]

    def _eval_transpose(self) -> "Symmetric":
        return self


class Orthonormal(sp.MatrixSymbol):
    """A matrix with orthonormal columns, UᵀU = I. If its two sizes are the same, UUᵀ = I too."""


class Random(sp.MatrixSymbol):
    """A random column vector, independent of every other one. ``b[j]`` is an entry."""

    def __new__(cls, name: str, size: SympyNumber, parameter: SympyNumber | sp.MatrixExpr) -> "Random":
        parameter = sp.sympify(parameter)
        if not isinstance(parameter, sp.Expr) or parameter.is_Matrix or parameter.has(Random):
            raise TypeError(f"all entries of {name} share one parameter, a fixed number, not {parameter!r}")
        if isinstance(parameter, sp.IndexedBase):
            raise TypeError(f"all entries of {name} share one parameter, not the array {parameter}")
        return sp.Basic.__new__(cls, Str(str(name)), sp.sympify(size), parameter)

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return self.args[1], sp.S.One

    @property
    def parameter(self) -> sp.Expr:
        return self.args[2]

    @property
    def free_symbols(self) -> set[sp.Basic]:
        """Without those of the parameter, sympy takes a mean's derivative by them to be zero."""
        return {self} | self.parameter.free_symbols

    def __getitem__(self, key: Any) -> sp.Expr:
        return super().__getitem__(key if isinstance(key, tuple) else (key, 0))


class Mask(Random):
    """``Mask("b", n, keep)``: independent entries, each 1 with probability `keep` and otherwise 0."""


class GaussianMask(Random):
    """``GaussianMask("g", n, variance)``: independent normal entries of mean 1."""


class Sample(Random):
    """``Sample("x", n, C)``: an input of which only the second moment E[xxᵀ] = C is known."""

    def __new__(cls, name: str, size: SympyNumber, second_moment: Symmetric) -> "Sample":
        if not isinstance(second_moment, Symmetric):
            raise TypeError(f"the second moment of {name} must be a Symmetric, not {second_moment!r}")
        return sp.Basic.__new__(cls, Str(str(name)), sp.sympify(size), second_moment)


class Diag(sp.MatrixExpr):
    """The diagonal matrix that holds a column vector, or the diagonal of a square matrix."""

    def __new__(cls, matrix: sp.MatrixExpr) -> "Diag":
        if matrix.cols not in (1, matrix.rows):
            raise ValueError(f"Diag needs a column vector or a square matrix, not the shape {matrix.shape}")
        return sp.Basic.__new__(cls, sp.sympify(matrix))

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return self.args[0].rows, self.args[0].rows

    def _entry(self, i: sp.Expr, j: sp.Expr, **hints: Any) -> sp.Expr:
        return sp.KroneckerDelta(i, j) * self.args[0][i, 0 if self.args[0].cols == 1 else i]

    def _eval_transpose(self) -> "Diag":
        return self

    def _latex(self, printer: Any) -> str:
        return rf"\operatorname{{diag}}\left({printer._print(self.args[0])}\right)"


class _Scalar(sp.Expr):
    is_commutative = True

    def _eval_derivative(self, variable: sp.Basic) -> sp.Expr:
        return sp.Derivative(self, variable)


class Inner(_Scalar):
    """The sum of the entrywise products of two matrices of one shape."""

    is_real = True

    def __new__(cls, left: sp.MatrixExpr, right: sp.MatrixExpr) -> "Inner":
        if left.shape != right.shape:
            raise ValueError(f"Inner needs two matrices of one shape, not {left.shape} and {right.shape}")
        return sp.Expr.__new__(cls, sp.sympify(left), sp.sympify(right))

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        text = rf"\left\langle {printer._print(self.args[0])}, {printer._print(self.args[1])}\right\rangle"
        return text if exp is None else f"{text}^{{{exp}}}"


class SquaredNorm(_Scalar):
    """The sum of the squared entries of a vector or a matrix."""

    is_nonnegative = True

    def __new__(cls, matrix: sp.MatrixExpr) -> "SquaredNorm":
        return sp.Expr.__new__(cls, sp.sympify(matrix))

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        kind = "" if 1 in self.args[0].shape else "_F"
        text = rf"\left\|{printer._print(self.args[0])}\right\|{kind}^2"
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"


class Expectation:
    """Shared by the two expectations. The arguments after the first name what is averaged over."""

    args: tuple[Any, ...]

    def averages(self, vector: sp.Basic) -> bool:
        return isinstance(vector, Random) and (len(self.args) == 1 or vector in self.args[1:])

    def _latex(self, printer: Any, exp: str | None = None) -> str:
        over = ",".join(printer._print(vector) for vector in self.args[1:])
        text = rf"\mathbb{{E}}{f'_{{{over}}}' if over else ''}\left[{printer._print(self.args[0])}\right]"
        return text if exp is None else rf"\left({text}\right)^{{{exp}}}"


class ScalarExpectation(Expectation, _Scalar):
    """Built by `expectation`."""


class MatrixExpectation(Expectation, sp.MatrixExpr):
    """Built by `expectation`."""

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return self.args[0].shape

    def _entry(self, i: sp.Expr, j: sp.Expr, **hints: Any) -> sp.Expr:
        return MatrixElement(self, i, j)


def expectation(expression: sp.Expr, *over: Random) -> sp.Expr:
    """The mean of a scalar or a matrix over the given random vectors, or over all of them."""
    expression = sp.sympify(expression)
    return (MatrixExpectation if expression.is_Matrix else ScalarExpectation)(expression, *over)


def entry(matrix: sp.MatrixExpr, row: SympyNumber, column: SympyNumber = 0) -> sp.Expr:
    """An entry of a matrix expression, typeset as such. ``matrix[row, column]`` would multiply it out."""
    return MatrixElement(matrix, row, column)


def matrix_of(
    rows: SympyNumber, columns: SympyNumber, rule: Callable[[sp.Expr, sp.Expr], SympyNumber]
) -> sp.MatrixExpr:
    """The matrix whose entry (i, j) is ``rule(i, j)``, counting from zero."""
    i, j = sp.Dummy("i", integer=True), sp.Dummy("j", integer=True)
    return sp.FunctionMatrix(rows, columns, sp.Lambda((i, j), rule(i, j)))


def total(term: SympyNumber, *ranges: tuple[sp.Symbol, SympyNumber]) -> sp.Expr:
    """A sum over ``(index, size)`` pairs, each index running from 0 to size − 1 as matrix indices do."""
    return sp.Sum(term, *((index, 0, size - 1) for index, size in ranges))
