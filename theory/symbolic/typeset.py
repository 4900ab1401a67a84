"""LaTeX for the expressions of a derivation."""

import re
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter
from sympy.printing.precedence import PRECEDENCE

from .numbers import Numbers
from .symbols import GaussianMask, Mask, Orthonormal, Random, Symmetric

_SIGNS = {
    "positive": "> 0",
    "negative": "< 0",
    "nonnegative": r"\ge 0",
    "nonpositive": r"\le 0",
    "nonzero": r"\ne 0",
}
_SIZE = sp.Symbol("n", integer=True, positive=True)
_OTHER_FACTS = ("even", "odd", "prime", "composite", "irrational", "imaginary")


class _Printer(LatexPrinter):
    def parenthesize(self, item: sp.Basic, level: int, is_neg: bool = False, strict: bool = False) -> str:
        if isinstance(item, sp.HadamardProduct):  # sympy ranks it with the matrix product, and so omits these
            return rf"\left({self._print(item)}\right)"
        if isinstance(item, sp.MatMul) and not _is_negated(item):
            loose = level > PRECEDENCE["Mul"] or (level == PRECEDENCE["Mul"] and not strict)
            return rf"\left({self._print(item)}\right)" if loose else self._print(item)
        return super().parenthesize(item, level, is_neg, strict)

    # sympy finds the sign of a matrix product by negating and multiplying it out, which is slow.
    def _print_MatMul(self, expr: sp.MatMul) -> str:
        sign = "- " if _is_negated(expr) else ""
        first, *rest = expr.args
        factors = rest if first == -1 else [-first if sign else first, *rest]
        return sign + " ".join(
            self._print(factor) if type(factor) is sp.Mul else self.parenthesize(factor, PRECEDENCE["Mul"])
            for factor in factors
        )

    def _print_MatAdd(self, expr: sp.MatAdd) -> str:
        first, *rest = (
            self.parenthesize(term, PRECEDENCE["Add"]) if term.is_MatAdd else self._print(term)
            for term in expr.args
        )
        return " ".join([first, *(term if term.startswith("- ") else f"+ {term}" for term in rest)])

    def _print_Transpose(self, expr: sp.Transpose) -> str:
        return super()._print_Transpose(expr).removesuffix("^{T}") + r"^{\top}"

    def _print_MatrixElement(self, expr: Any) -> str:
        parent = self._print(expr.parent)
        if not isinstance(expr.parent, sp.MatrixSymbol) or "_" in parent:
            parent = rf"\left({parent}\right)"
        indices = [expr.i] if expr.parent.cols == 1 else [expr.i, expr.j]
        return f"{{{parent}}}_{{{','.join(map(self._print, indices))}}}"

    def _deal_with_super_sub(self, string: str, style: str = "plain") -> str:
        """Set a subscript that is a word, as in t_max, upright."""
        return re.sub(r"_\{([a-z]{3,})\}", r"_{\\mathrm{\1}}", super()._deal_with_super_sub(string, style))

    def _print_Random(self, expr: Random) -> str:
        return self._print_MatrixSymbol(expr)

    def _print_Identity(self, expr: sp.Identity) -> str:
        return "I"

    def _print_OneMatrix(self, expr: sp.OneMatrix) -> str:
        ones = {(False, True): r"\mathbf{1}", (True, False): r"\mathbf{1}^{\top}", (True, True): "1"}
        return ones.get((expr.rows == 1, expr.cols == 1), r"\mathbf{1}\mathbf{1}^{\top}")

    def _print_HadamardProduct(self, expr: sp.HadamardProduct) -> str:
        return super()._print_HadamardProduct(expr).replace(r"\circ", r"\odot")

    def _print_FunctionMatrix(self, expr: sp.FunctionMatrix) -> str:
        indices = [index for index, size in zip(expr.lamda.variables, expr.shape, strict=True) if size != 1]
        return rf"\left[{self._print(expr.lamda.expr)}\right]_{{{','.join(map(self._print, indices))}}}"


def _is_negated(product: sp.MatMul) -> bool:
    return not product.args[0].is_Matrix and product.args[0].as_coeff_Mul()[0].is_negative is True


def latex(expression: sp.Basic) -> str:
    return str(_Printer().doprint(expression))


def declared_facts(expression: sp.Basic, numbers: Numbers) -> list[str]:
    """What its symbols were declared to be, in LaTeX. Symbols of one kind are listed together."""
    vectors = expression.atoms(Random)
    whole = sp.Tuple(expression, *(vector.parameter for vector in vectors))
    matrices, arrays = whole.atoms(sp.MatrixSymbol), whole.atoms(sp.IndexedBase)
    scalars = sp.Tuple(whole, *(size for matrix in matrices for size in matrix.shape)).free_symbols
    scalars = {s for s in scalars if isinstance(s, sp.Symbol)} - {array.label for array in arrays}
    kinds: dict[str, list[str]] = {}
    for symbol in sorted(scalars | arrays | matrices, key=str):
        name = latex(symbol)
        if symbol in arrays or isinstance(symbol, Mask | GaussianMask):
            name += r"_{\cdot}"
        if symbol in matrices:
            kind = _matrix_kind(symbol)
        else:
            kind = _scalar_kind(
                _SIZE if symbol in numbers.sizes else symbol, is_whole=symbol in numbers.whole
            )
        kinds.setdefault(kind, []).append(name)
    return [f"{', '.join(names)} {kind}" for kind, names in kinds.items()]


def _scalar_kind(symbol: sp.Basic, *, is_whole: bool) -> str:
    if not symbol.is_commutative:
        return r"\text{ noncommuting}"
    domain = "Z" if is_whole or symbol.is_integer else "Q" if symbol.is_rational else "R"
    domain = "C" if symbol.is_complex and not (symbol.is_real or is_whole) else domain
    sign = next((text for fact, text in _SIGNS.items() if getattr(symbol, f"is_{fact}")), "")
    others = "".join(rf"\text{{ {fact}}}" for fact in _OTHER_FACTS if getattr(symbol, f"is_{fact}"))
    if sign and domain == "R":
        return sign + others
    subscript = f"_{{{sign}}}" if sign else ""
    return rf"\in \mathbb{{{domain}}}{subscript}{others}"


def _matrix_kind(matrix: sp.MatrixSymbol) -> str:
    if isinstance(matrix, Mask):
        return rf"\sim \operatorname{{Bernoulli}}\left({latex(matrix.parameter)}\right)"
    if isinstance(matrix, GaussianMask):
        return rf"\sim \mathcal{{N}}\left(1, {latex(matrix.parameter)}\right)"
    if isinstance(matrix, Random):
        return rf"\text{{ of second moment }} {latex(matrix.parameter)}"
    shape = r" \times ".join(map(latex, matrix.shape[: 1 if matrix.cols == 1 else 2]))
    words = {Symmetric: r"\text{ symmetric}", Orthonormal: r"\text{ with orthonormal columns}"}
    return rf"\in \mathbb{{R}}^{{{shape}}}{words.get(type(matrix), '')}"
