"""sympy's expressions as terms: the part that a `Statement` and a step of a derivation share."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from functools import reduce
from typing import Any

import sympy as sp
from sympy.matrices import expressions as matrix
from sympy.matrices.expressions.matexpr import MatrixElement

from .. import operators as op
from ..terms import INTEGER, ONE, Operator, Size, Sort, Symbol, Term, Unreadable, number, size_term
from . import symbols as ours

FUNCTIONS: dict[type, type[Operator]] = {
    sp.exp: op.Exp,
    sp.log: op.Log,
    sp.sin: op.Sin,
    sp.cos: op.Cos,
    sp.tan: op.Tan,
    sp.sinh: op.Sinh,
    sp.cosh: op.Cosh,
    sp.tanh: op.Tanh,
    sp.Abs: op.Abs,
    sp.sign: op.Sign,
    sp.Max: op.Max,
    sp.Min: op.Min,
    sp.binomial: op.Binomial,
    sp.factorial: op.Factorial,
}
_OPERATORS: dict[type, type[Operator]] = {
    sp.Trace: op.Trace,
    sp.Determinant: op.Det,
    sp.Transpose: op.Transpose,
    matrix.DiagMatrix: op.DiagonalMatrix,
    ours.Inner: op.InnerProduct,
}
_PRODUCTS: dict[type, type[Operator]] = {sp.HadamardProduct: op.Hadamard, sp.KroneckerProduct: op.Kronecker}
_RELATIONS: dict[str, type[op.Relation]] = {
    "==": op.Equal,
    "!=": op.Unequal,
    "<=": op.AtMost,
    ">=": op.AtMost,
    "<": op.Below,
    ">": op.Below,
}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def relation(sign: str, left: Term, right: Term) -> Term:
    """`sign` is as Python writes it. Beside a matrix, 0 is the zero matrix."""
    left, right = (
        op.zero(other.shape) if side is number(0) else side for side, other in ((left, right), (right, left))
    )
    kind = _RELATIONS[sign]
    return kind(right, left, parameter=True) if ">" in sign else kind(left, right)


def known_sign(expression: Any) -> str | None:
    """How sympy knows an expression to compare with 0."""
    return next((sign for fact, sign in _SIGNS.items() if getattr(expression, f"is_{fact}")), None)


def tidy(whole: Term) -> Term:
    """i − 1 + 1 as i."""
    size = whole.as_size() if whole.whole else None
    return whole if size is None else size_term(size)


class Translator(ABC):
    """A subclass says what a symbol, a size, a derivative and a mean are."""

    def __init__(self) -> None:
        self.meanings: dict[Any, Term] = {}  # of sympy's symbols, the bound ones among them
        self._shifted: set[Symbol] = set()  # indices that count from 1 where sympy's count from 0

    @abstractmethod
    def declared(self, symbol: Any) -> Term: ...

    @abstractmethod
    def variable(self, symbol: Any, sort: Sort) -> Symbol:
        """The symbol that a binder has in place of one of sympy's."""

    @abstractmethod
    def size(self, size: Any) -> Size: ...

    @abstractmethod
    def derivative(self, expression: Any) -> Term: ...

    @abstractmethod
    def mean(self, expression: Any) -> Term: ...

    def term(self, expression: Any) -> Term:
        args, kind = expression.args, type(expression)
        if isinstance(expression, sp.Symbol | sp.MatrixSymbol):
            return self.meanings.get(expression) or self.declared(expression)
        if isinstance(expression, sp.Rational):
            return number(Fraction(expression.p, expression.q))
        if isinstance(expression, sp.Float):
            return number(Fraction(str(expression)))
        if expression in (sp.pi, sp.E):
            return op.Pi() if expression is sp.pi else op.Exp(number(1))
        if isinstance(expression, sp.Add):
            total = op.total(list(map(self.term, args)))
            return tidy(total) if total.free & self._shifted else total
        if isinstance(expression, sp.Mul):
            factors = list(map(self.term, args))
            if args[0] == -1 and args[1:]:
                return -reduce(Term.__mul__, factors[1:])
            return reduce(Term.__mul__, factors)
        if isinstance(expression, sp.Pow | sp.MatPow):
            return self.power(expression)
        if kind in _PRODUCTS:
            return reduce(_PRODUCTS[kind], map(self.term, args))
        if kind in _OPERATORS:
            return _OPERATORS[kind](*map(self.term, args))
        if isinstance(expression, sp.Function | sp.Max | sp.Min):
            return self.function(expression)
        return self.structured(expression)

    def power(self, expression: Any) -> Term:
        return self.term(expression.base) ** self.term(expression.exp)

    def function(self, expression: Any) -> Term:
        if type(expression) not in FUNCTIONS:
            raise foreign(expression)
        return FUNCTIONS[type(expression)](*map(self.term, expression.args))

    def structured(self, expression: Any) -> Term:
        args = expression.args
        if isinstance(expression, sp.Identity | sp.ZeroMatrix | sp.OneMatrix):
            return self._filled(expression)
        if isinstance(expression, MatrixElement):
            return self.entry(self.term(expression.parent), *map(self.place, args[1:]))
        if isinstance(expression, sp.Sum | sp.Product):
            kind = op.Sum if isinstance(expression, sp.Sum) else op.Prod
            return self.fold(kind, expression.function, list(expression.limits))
        if isinstance(expression, sp.Derivative):
            return self.derivative(expression)
        if isinstance(expression, ours.Expectation):
            return self.mean(expression)
        if isinstance(expression, sp.Adjoint):
            return self.term(args[0]).T
        if isinstance(expression, ours.SquaredNorm):
            return op.FrobeniusNorm(self.term(args[0])) ** 2
        if isinstance(expression, ours.Diag):
            inside = self.term(args[0])
            return op.DiagonalMatrix(inside if inside.shape[1] == ONE else op.Diagonal(inside))
        if isinstance(expression, sp.BlockMatrix | sp.MatrixBase) and 0 not in expression.shape:
            rows = (expression.blocks if isinstance(expression, sp.BlockMatrix) else expression).tolist()
            return op.Block.of([list(map(self.term, row)) for row in rows])
        raise foreign(expression)

    def place(self, index: Any) -> Term:
        """sympy counts from 0, and terms from 1."""
        return tidy(self.term(index) + 1)

    def entry(self, whole: Term, row: Term, column: Term) -> Term:
        is_only = whole.scalar and row is column is number(1)
        return whole if is_only else op.Entry(whole, row, column)

    def _filled(self, expression: Any) -> Term:
        rows, columns = shape = self.size(expression.rows), self.size(expression.cols)
        if isinstance(expression, sp.OneMatrix):
            return op.ones(rows) if columns == ONE else op.ones(rows) * op.ones(columns).T
        return op.eye(rows) if expression.is_Identity else op.zero(shape)

    def fold(self, kind: type[op.Fold], body: Any, limits: list[Any]) -> Term:
        """The last limit is the outermost. A sum over entries runs from 1."""
        if not limits:
            return self.term(body)
        *inner, (index, first, last) = limits
        is_shifted = first == 0 and body.has(MatrixElement, sp.Indexed, sp.KroneckerDelta)
        ends = [self.place(end) if is_shifted else self.term(end) for end in (first, last)]
        with self.counting(index, ends, from_zero=is_shifted) as variable:
            return kind.over(variable, ends[0], ends[1], self.fold(kind, body, inner))

    @contextmanager
    def counting(self, index: Any, ends: list[Term], *, from_zero: bool) -> Iterator[Symbol]:
        variable, outer = self.variable(index, INTEGER), self._shifted
        self._shifted = outer | {variable} if from_zero else outer - {variable}
        try:
            with self.meaning(index, variable - 1 if from_zero else variable):
                yield variable
        finally:
            self._shifted = outer

    @contextmanager
    def meaning(self, symbol: Any, term: Term) -> Iterator[None]:
        """Within a binder."""
        outer, self.meanings[symbol] = self.meanings.get(symbol), term
        try:
            yield
        finally:
            del self.meanings[symbol]
            if outer:
                self.meanings[symbol] = outer


def foreign(expression: Any) -> Unreadable:
    return Unreadable(f"sympy's {type(expression).__name__} is not in the language")
