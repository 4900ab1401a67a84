"""sympy's relations as the parts of a `Statement`, which shows each symbol under its own name."""

from typing import Any

import sympy as sp

from .. import operators as op
from ..notation.dependence import Averaged
from ..notation.readings import Built
from ..notation.tokens import is_name
from ..terms import INTEGER, REAL, Real, Size, Sort, Symbol, Term, Unreadable, number
from . import symbols as ours
from .to_terms import Translator, foreign, known_sign, relation

_SPECIAL = ("even", "odd", "prime", "composite", "rational", "irrational", "imaginary", "zero")


def built(formula: Any, given: list[Any]) -> Built:
    """Of those that are not LaTeX."""
    translator = _ForStatement()
    result = translator.result
    result.conclusions = [] if isinstance(formula, str) else translator.relations(formula)
    stated = [each for line in given if not isinstance(line, str) for each in translator.relations(line)]
    result.hypotheses += stated
    return result


class _ForStatement(Translator):
    def __init__(self) -> None:
        super().__init__()
        self.result = Built()
        self._owners: dict[str, Any] = {}  # of each name

    def relations(self, formula: Any) -> list[Term]:
        if isinstance(formula, sp.And):
            return [each for part in formula.args for each in self.relations(part)]
        if isinstance(formula, bool | sp.logic.boolalg.BooleanAtom):
            raise Unreadable(
                f"it was already {formula} when it arrived. Write Eq(a, b, evaluate=False), or Le"
            )
        if not isinstance(formula, sp.Rel):
            raise Unreadable(f"a formula is LaTeX or a sympy relation, not {formula!r}")
        return [relation(formula.rel_op, self.term(formula.lhs), self.term(formula.rhs))]

    def term(self, expression: Any) -> Term:
        if expression is sp.pi or isinstance(expression, sp.Identity):
            self._reserve(r"\pi" if expression is sp.pi else "I")
        return super().term(expression)

    def variable(self, symbol: Any, sort: Sort) -> Symbol:
        return Symbol(self._name(symbol), sort)

    def derivative(self, expression: Any) -> Term:
        body = self.term(expression.expr)
        for variable in map(self.term, expression.variables):
            body = op.Gradient.of(variable, body)
        return body

    def mean(self, expression: Any) -> Term:
        if expression.args[1:]:
            raise foreign(expression)
        return Averaged(self.term(expression.args[0]))

    def size(self, size: Any) -> Size:
        for symbol in sp.sympify(size).free_symbols:
            if symbol in self.meanings and not self.meanings[symbol].whole:
                raise Unreadable(f"{symbol} is a size, so give it integer=True")
            self.meanings[symbol] = whole = self.variable(symbol, INTEGER)
            self.result.symbols[whole] = 1
        if (found := self.term(sp.sympify(size)).as_size()) is None:
            raise Unreadable(f"“{size}” is not a size, such as 3, n, m + n or mn")
        return found

    def declared(self, symbol: Any) -> Symbol:
        name = self._name(symbol)
        return self._matrix(symbol, name) if symbol.is_Matrix else self._scalar(symbol, name)

    def _reserve(self, name: str, owner: Any = None) -> None:
        if self._owners.setdefault(name, owner) != owner:
            raise Unreadable(f"two different things are called {name}")

    def _name(self, symbol: Any) -> str:
        name = sp.latex(sp.Symbol(symbol.name))
        self._reserve(name, symbol)
        if not is_name(name):
            raise Unreadable(f"the name {symbol.name} is not one letter, Latin or Greek, with a subscript")
        return str(name)

    def _scalar(self, symbol: Any, name: str) -> Symbol:
        plain = sp.Symbol("x", integer=True) if symbol.is_integer else sp.Symbol("x", real=True)
        if odd := [
            key for key in _SPECIAL if symbol.assumptions0.get(key) and not plain.assumptions0.get(key)
        ]:
            raise Unreadable(f"{name} is assumed to be {odd[0]}, which the language cannot say")
        if symbol.is_complex and not symbol.is_real:
            raise Unreadable(f"{name} is complex, and the language is of real numbers")
        x = self.meanings[symbol] = Symbol(name, INTEGER if symbol.is_integer else REAL)
        is_natural = symbol.is_integer and symbol.is_nonnegative
        self.result.symbols[x] = int(bool(symbol.is_positive)) if is_natural else None
        if not is_natural and (sign := known_sign(symbol)):
            self.result.hypotheses.append(relation(sign, x, number(0)))
        return x

    def _matrix(self, symbol: Any, name: str) -> Symbol:
        x = self.meanings[symbol] = Symbol(name, Real((self.size(symbol.rows), self.size(symbol.cols))))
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
            self._reserve("I")
            self.result.hypotheses.append(op.Equal(x.T * x, op.eye(x.shape[1])))
        return x
