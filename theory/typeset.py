"""LaTeX for the expressions of a derivation."""

import re
from typing import Any

import sympy as sp
from sympy.printing.latex import LatexPrinter

from .symbols import Random


class _Printer(LatexPrinter):
    def parenthesize(self, item: sp.Basic, level: int, is_neg: bool = False, strict: bool = False) -> str:
        if isinstance(item, sp.HadamardProduct):  # sympy ranks it with the matrix product, and so omits these
            return rf"\left({self._print(item)}\right)"
        return super().parenthesize(item, level, is_neg, strict)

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


def latex(expression: sp.Basic) -> str:
    return str(_Printer().doprint(expression))
