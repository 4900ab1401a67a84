"""sympy's relations as terms, with the hypotheses that their symbols' assumptions make."""

from fractions import Fraction
from functools import reduce
from typing import Any

import sympy as sp
from sympy.matrices import expressions as matrix
from sympy.matrices.expressions.matexpr import MatrixElement

from .. import operators as op
from ..notation.dependence import Averaged
from ..notation.readings import Built
from ..notation.tokens import is_name
from ..terms import INTEGER, ONE, REAL, Operator, Real, Size, Symbol, Term, Unreadable, number
from ..terms.terms import OPERATORS
from . import symbols as ours

_RELATIONS = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge", "<": "<", ">": ">"}
_OPERATORS: dict[type, type[Operator]] = {
    sp.Add: op.Add,
    sp.MatAdd: op.Add,
    sp.binomial: op.Binomial,
    sp.factorial: op.Factorial,
    sp.Trace: op.Trace,
    sp.Determinant: op.Det,
    sp.Transpose: op.Transpose,
    sp.Adjoint: op.Transpose,
    matrix.DiagMatrix: op.DiagonalMatrix,
    ours.Inner: op.InnerProduct,
}
_PRODUCTS: dict[type, type[Operator]] = {sp.HadamardProduct: op.Hadamard, sp.KroneckerProduct: op.Kronecker}
_SPECIAL = ("even", "odd", "prime", "composite", "rational", "irrational", "imaginary", "zero")


def built(formula: Any, given: list[Any]) -> Built:
    """Of those that are not LaTeX."""
    translator = _Translator()
    result = translator.result
    result.conclusions = [] if isinstance(formula, str) else translator.relations(formula)
    stated = [each for line in given if not isinstance(line, str) for each in translator.relations(line)]
    result.hypotheses += stated
    return result


def _relation(sign: str, left: Term, right: Term) -> Term:
    kind = next(each for each in OPERATORS.values() if issubclass(each, op.Relation) and sign in each.signs)
    left, right = (
        op.zero(other.shape) if side is number(0) else side for side, other in ((left, right), (right, left))
    )
    return kind(right, left, parameter=True) if kind.signs.index(sign) else kind(left, right)


class _Translator:
    def __init__(self) -> None:
        self.result = Built()
        self._names: dict[str, Any] = {}
        self._symbols: dict[Any, Symbol] = {}

    def relations(self, relation: Any) -> list[Term]:
        if isinstance(relation, sp.And):
            return [each for part in relation.args for each in self.relations(part)]
        if isinstance(relation, bool | sp.logic.boolalg.BooleanAtom):
            raise Unreadable(
                f"it was already {relation} when it arrived. Write Eq(a, b, evaluate=False), or Le"
            )
        if not isinstance(relation, sp.Rel):
            raise Unreadable(f"a formula is LaTeX or a sympy relation, not {relation!r}")
        return [_relation(_RELATIONS[relation.rel_op], self.term(relation.lhs), self.term(relation.rhs))]

    def term(self, term: Any) -> Term:
        if isinstance(term, sp.Symbol | sp.MatrixSymbol):
            return self._symbols.get(term) or self._declared(term)
        if term.is_Rational or term.is_Float:
            return number(Fraction(str(term)))
        if term in (sp.pi, sp.E):
            return self._reserved(r"\pi", op.Pi()) if term is sp.pi else op.Exp(number(1))
        if isinstance(term, sp.Identity | sp.ZeroMatrix | sp.OneMatrix):
            return self._filled(term)
        if isinstance(term, sp.Mul | sp.MatMul):
            factors = list(map(self.term, term.args))
            return -reduce(Term.__mul__, factors[1:]) if term.args[0] == -1 else reduce(Term.__mul__, factors)
        if isinstance(term, sp.Pow | sp.MatPow):
            return self.term(term.base) ** self.term(term.exp)
        if type(term) in _PRODUCTS:
            return reduce(_PRODUCTS[type(term)], map(self.term, term.args))
        if operator := _OPERATORS.get(type(term)) or _function_of(term):
            return operator(*map(self.term, term.args))
        return self._structured(term)

    def _filled(self, term: Any) -> Term:
        rows, columns = shape = self._size(term.rows), self._size(term.cols)
        if isinstance(term, sp.OneMatrix):
            return op.ones(rows) if columns == ONE else op.ones(rows) * op.ones(columns).T
        return self._reserved("I", op.eye(rows)) if term.is_Identity else op.zero(shape)

    def _structured(self, term: Any) -> Term:
        args = term.args
        if isinstance(term, MatrixElement):  # sympy counts from 0
            whole = self.term(term.parent)
            return whole if whole.scalar else op.Entry(whole, *(self.term(index + 1) for index in args[1:]))
        if isinstance(term, sp.Sum | sp.Product):
            return self._fold(
                op.Sum if isinstance(term, sp.Sum) else op.Prod, term.function, list(term.limits)
            )
        if isinstance(term, sp.Derivative):
            body = self.term(term.expr)
            for variable in map(self.term, term.variables):
                body = op.Gradient.of(variable, body)
            return body
        if isinstance(term, ours.SquaredNorm):
            return op.FrobeniusNorm(self.term(args[0])) ** 2
        if isinstance(term, ours.Diag):
            inside = self.term(args[0])
            return op.DiagonalMatrix(inside if inside.shape[1] == ONE else op.Diagonal(inside))
        if isinstance(term, ours.Expectation) and len(args) == 1:
            return Averaged(self.term(args[0]))
        if isinstance(term, sp.BlockMatrix | sp.MatrixBase):
            rows = (term.blocks if isinstance(term, sp.BlockMatrix) else term).tolist()
            return op.Block.of([list(map(self.term, row)) for row in rows])
        raise Unreadable(f"sympy's {type(term).__name__} is not in the language")

    def _fold(self, kind: type[op.Fold], body: Any, limits: list[Any]) -> Term:
        """The last limit is the outermost. A sum over entries runs from 1."""
        if not limits:
            return self.term(body)
        *inner, (index, first, last) = limits
        if first == 0 and body.has(MatrixElement):
            shift = {index: index - 1}
            inner = [(own, low.xreplace(shift), high.xreplace(shift)) for own, low, high in inner]
            body, first, last = body.xreplace(shift), first + 1, last + 1
        ends, outer = (self.term(first), self.term(last)), dict(self._symbols)
        self._symbols[index] = variable = Symbol(self._name(index), INTEGER)
        term = self._fold(kind, body, inner)
        del self._symbols[index]
        self._symbols |= outer
        return kind.over(variable, *ends, term)

    def _reserved(self, name: str, term: Term, owner: Any = None) -> Term:
        if self._names.setdefault(name, owner) != owner:
            raise Unreadable(f"two different things are called {name}")
        return term

    def _name(self, symbol: Any) -> str:
        name = sp.latex(sp.Symbol(symbol.name))
        self._reserved(name, number(0), symbol)
        if not is_name(name):
            raise Unreadable(f"the name {symbol.name} is not one letter, Latin or Greek, with a subscript")
        return str(name)

    def _size(self, size: Any) -> Size:
        for symbol in sp.sympify(size).free_symbols:
            if symbol in self._symbols and not self._symbols[symbol].whole:
                raise Unreadable(f"{symbol} is a size, so give it integer=True")
            self._symbols[symbol] = Symbol(self._name(symbol), INTEGER)
            self.result.symbols[self._symbols[symbol]] = 1
        if (found := self.term(sp.sympify(size)).as_size()) is None:
            raise Unreadable(f"“{size}” is not a size, such as 3, n, m + n or mn")
        return found

    def _declared(self, symbol: Any) -> Symbol:
        name = self._name(symbol)
        return self._matrix(symbol, name) if symbol.is_Matrix else self._scalar(symbol, name)

    def _scalar(self, symbol: Any, name: str) -> Symbol:
        plain = sp.Symbol("x", integer=True) if symbol.is_integer else sp.Symbol("x", real=True)
        if odd := [
            key for key in _SPECIAL if symbol.assumptions0.get(key) and not plain.assumptions0.get(key)
        ]:
            raise Unreadable(f"{name} is assumed to be {odd[0]}, which the language cannot say")
        if symbol.is_complex and not symbol.is_real:
            raise Unreadable(f"{name} is complex, and the language is of real numbers")
        x = self._symbols[symbol] = Symbol(name, INTEGER if symbol.is_integer else REAL)
        is_natural = symbol.is_integer and symbol.is_nonnegative
        self.result.symbols[x] = int(bool(symbol.is_positive)) if is_natural else None
        signs = {">": symbol.is_positive, "<": symbol.is_negative, r"\ge": symbol.is_nonnegative}
        signs |= {r"\le": symbol.is_nonpositive, r"\ne": symbol.is_nonzero}
        if not is_natural and (sign := next((sign for sign, holds in signs.items() if holds), None)):
            self.result.hypotheses.append(_relation(sign, x, number(0)))
        return x

    def _matrix(self, symbol: Any, name: str) -> Symbol:
        x = self._symbols[symbol] = Symbol(name, Real((self._size(symbol.rows), self._size(symbol.cols))))
        self.result.symbols[x] = None
        if isinstance(symbol, ours.Sample):
            raise Unreadable(
                rf"the law of {name} is written in LaTeX, as {name} \sim \mathcal{{D}}(\mu, \Sigma)"
            )
        if isinstance(symbol, ours.Random):
            parameter = self.term(symbol.parameter)
            is_mask = isinstance(symbol, ours.Mask)
            self.result.laws[x] = op.Bernoulli(parameter) if is_mask else op.Normal(number(1), parameter)
        if isinstance(symbol, ours.Symmetric):
            self.result.hypotheses.append(op.Equal(x, x.T))
        if isinstance(symbol, ours.Orthonormal):
            self.result.hypotheses.append(op.Equal(x.T * x, self._reserved("I", op.eye(x.shape[1]))))
        return x


def _function_of(term: Any) -> type[Operator] | None:
    """The operator with the name of one of sympy's own functions, such as exp or Max."""
    name = type(term).__name__.lower()
    if getattr(sp, type(term).__name__, None) is not type(term) or not isinstance(
        term, sp.Function | sp.Max | sp.Min
    ):
        return None
    return next((each for each in OPERATORS.values() if {name, "\\" + name} & set(each.spellings)), None)
