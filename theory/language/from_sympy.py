"""Write sympy's relations in the language, with the declarations that their symbols' assumptions make."""

from typing import Any

import sympy as sp
from sympy.matrices import expressions as matrix
from sympy.matrices.expressions.matexpr import MatrixElement

from ..symbolic import symbols as ours
from .syntax import is_letter, letter_of
from .terms import Unreadable

_RELATIONS = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge", "<": "<", ">": ">"}
_FORMS = {
    sp.Abs: r"\lvert @ \rvert",
    sp.exp: r"\exp(@)",
    sp.log: r"\log(@)",
    sp.sin: r"\sin(@)",
    sp.cos: r"\cos(@)",
    sp.tanh: r"\tanh(@)",
    sp.sign: r"\operatorname{sign}(@)",
    sp.factorial: "(@)!",
    sp.Max: r"\max(@)",
    sp.Min: r"\min(@)",
    sp.Trace: r"\operatorname{tr}(@)",
    sp.Determinant: r"\det(@)",
    sp.Transpose: r"(@)^\top",
    sp.Adjoint: r"(@)^\top",
    matrix.DiagMatrix: r"\operatorname{diag}(@)",
    ours.Inner: r"\langle @ \rangle",
}
_JOINED = {sp.HadamardProduct: r" \odot ", sp.KroneckerProduct: r" \otimes ", sp.MatMul: r" \cdot "}


def as_latex(formula: Any, given: list[Any]) -> tuple[str, list[str]]:
    writer = _Writer()
    formula, *lines = (each if isinstance(each, str) else writer.formula(each) for each in (formula, *given))
    return formula, [*(line for declared in writer.declared.values() for line in declared), *lines]


class _Writer:
    def __init__(self) -> None:
        self.declared: dict[Any, list[str]] = {}
        self._names: dict[str, Any] = {}
        self._bound: set[Any] = set()

    def formula(self, relation: Any) -> str:
        if isinstance(relation, sp.And):
            return ", ".join(map(self.formula, relation.args))
        if isinstance(relation, bool | sp.logic.boolalg.BooleanAtom):
            raise Unreadable(
                f"it was already {relation} when it arrived. Write Eq(a, b, evaluate=False), or Le"
            )
        if not isinstance(relation, sp.Rel):
            raise Unreadable(f"a formula is LaTeX or a sympy relation, not {relation!r}")
        return f"{self.term(relation.lhs)} {_RELATIONS[relation.rel_op]} {self.term(relation.rhs)}"

    def _held(self, term: Any) -> str:
        return f"({self.term(term)})"

    def term(self, term: Any) -> str:
        args = term.args
        if isinstance(term, sp.Symbol | sp.MatrixSymbol):
            return self._symbol(term)
        if term.is_Rational:
            return str(term) if term.q == 1 else "-" * (term.p < 0) + rf"\frac{{{abs(term.p)}}}{{{term.q}}}"
        if term.is_Float:
            return self.term(sp.Rational(str(term)))
        if term in (sp.pi, sp.E):
            return self._reserved(r"\pi") if term is sp.pi else r"\exp(1)"
        if isinstance(term, sp.Identity | sp.ZeroMatrix):
            return self._reserved("I") + f"_{{{self.term(term.rows)}}}" if term.is_Identity else "0"
        if isinstance(term, sp.OneMatrix):
            rows, columns = (rf"\mathbf{{1}}_{{{self.term(size)}}}" for size in term.shape)
            return rows if term.cols == 1 else rf"{rows} {columns}^\top"
        if type(term) in _FORMS and (len(args) == 1 or not isinstance(term, sp.log)):
            return _FORMS[type(term)].replace("@", ", ".join(map(self.term, args)))
        if isinstance(term, sp.Add):
            parts = (self._held(arg) if isinstance(arg, sp.Add) else self.term(arg) for arg in args)
            return " + ".join(parts).replace("+ -", "- ")
        if isinstance(term, sp.Mul) or type(term) in _JOINED:
            sign, factors = ("-", args[1:]) if args[0] == -1 else ("", args)
            return sign + _JOINED.get(type(term), r" \cdot ").join(map(self._held, factors))
        if isinstance(term, sp.Pow | sp.MatPow):
            base, exponent = term.base, term.exp
            return f"{self._held(base)}^{{{'1 ' * (str(exponent) == 'T')}{self.term(exponent)}}}"
        if isinstance(term, sp.binomial):
            return rf"\binom{{{self.term(args[0])}}}{{{self.term(args[1])}}}"
        return self._structured(term)

    def _structured(self, term: Any) -> str:
        args = term.args
        if isinstance(term, MatrixElement):  # sympy counts from 0
            whole = self._held(term.parent)
            pairs = zip(args[1:], term.parent.shape, strict=True)
            places = ", ".join(self.term(index + 1) for index, size in pairs if size != 1)
            return f"{whole}_{{{places}}}" if places else whole
        if isinstance(term, sp.Sum | sp.Product):
            outer, word = set(self._bound), r"\sum" if isinstance(term, sp.Sum) else r"\prod"
            text = ""
            shifts = {
                index: index - 1 for index, first, _ in term.limits if first == 0 and term.has(MatrixElement)
            }
            for index, first, last in term.limits[::-1]:  # so that a sum over entries runs from 1
                outside = {other: shift for other, shift in shifts.items() if other in self._bound - outer}
                limits = [self.term(end.xreplace(outside) + int(index in shifts)) for end in (first, last)]
                self._bound.add(index)
                text += f"{word}_{{{self.term(index)}={limits[0]}}}^{{{limits[1]}}} "
            text, self._bound = f"({text}{self._held(term.function.xreplace(shifts))})", outer
            return text
        if isinstance(term, sp.Derivative) and term.derivative_count == 1:
            return rf"(\nabla_{{{self.term(term.variables[0])}}} {self._held(term.expr)})"
        if isinstance(term, ours.SquaredNorm):
            return rf"\lVert {self.term(args[0])} \rVert_F^2"
        if isinstance(term, ours.Diag):
            vector = (
                self.term(args[0]) if args[0].cols == 1 else rf"\operatorname{{diag}}({self.term(args[0])})"
            )
            return rf"\operatorname{{diag}}({vector})"
        if isinstance(term, ours._Averaged) and len(args) == 1:
            return rf"\mathbb{{E}}[{self.term(args[0])}]"
        if isinstance(term, sp.BlockMatrix | sp.MatrixBase):
            rows = (term.blocks if isinstance(term, sp.BlockMatrix) else term).tolist()
            cells = r" \\ ".join(" & ".join(map(self.term, row)) for row in rows)
            return rf"\begin{{pmatrix}} {cells} \end{{pmatrix}}"
        raise Unreadable(f"sympy's {type(term).__name__} is not in the language")

    def _reserved(self, name: str, owner: Any = None) -> str:
        if self._names.setdefault(name, owner) != owner:
            raise Unreadable(f"two different things are called {name}")
        return name

    def _symbol(self, symbol: Any) -> str:
        name = self._reserved(sp.latex(sp.Symbol(symbol.name)), symbol)
        if not is_letter(letter_of(name)):
            raise Unreadable(f"the name {symbol.name} is not one letter, Latin or Greek, with a subscript")
        if symbol not in self._bound and symbol not in self.declared:
            self.declared[symbol] = []
            self.declared[symbol] += (self._matrix if symbol.is_Matrix else self._scalar)(symbol, name)
        return name

    def _scalar(self, symbol: Any, name: str) -> list[str]:
        signs = {"> 0": symbol.is_positive, "< 0": symbol.is_negative, r"\ge 0": symbol.is_nonnegative}
        signs |= {r"\le 0": symbol.is_nonpositive, r"\ne 0": symbol.is_nonzero}
        sign = [f"{name} {text}" for text, holds in signs.items() if holds][:1]
        plain = sp.Symbol("x", integer=True) if symbol.is_integer else sp.Symbol("x", real=True)
        special = ("even", "odd", "prime", "composite", "rational", "irrational", "imaginary", "zero")
        if odd := [
            key for key in special if symbol.assumptions0.get(key) and not plain.assumptions0.get(key)
        ]:
            raise Unreadable(f"{name} is assumed to be {odd[0]}, which the language cannot say")
        if symbol.is_complex and not symbol.is_real:
            raise Unreadable(f"{name} is complex, and the language is of real numbers")
        if symbol.is_integer and symbol.is_nonnegative:
            return [rf"{name} \in \mathbb{{N}}" + "_0" * (not symbol.is_positive)]
        return [rf"{name} \in \mathbb{{{'Z' if symbol.is_integer else 'R'}}}", *sign]

    def _matrix(self, symbol: Any, name: str) -> list[str]:
        for size in sp.Tuple(*symbol.shape).free_symbols:
            self.declared[size] = [rf"{self._symbol(size)} \in \mathbb{{N}}"]
        rows, columns = map(self.term, symbol.shape)
        lines = [rf"{name} \in \mathbb{{R}}^{{{rows} \times {columns}}}"]
        if isinstance(symbol, ours.Sample):
            raise Unreadable(
                rf"the law of {name} is written in LaTeX, as {name} \sim \mathcal{{D}}(\mu, \Sigma)"
            )
        if isinstance(symbol, ours.Random):
            law = r"\operatorname{Bernoulli}(" if isinstance(symbol, ours.Mask) else r"\mathcal{N}(1, "
            lines.append(rf"({name})_i \sim {law}{self.term(symbol.parameter)})")
        lines += [rf"{name} = {name}^\top"] * isinstance(symbol, ours.Symmetric)
        if isinstance(symbol, ours.Orthonormal):
            lines.append(rf"{name}^\top {name} = {self._reserved('I')}")
        return lines
