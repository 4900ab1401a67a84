"""Lemma A.2, part 1: rescalings that keep each sub-regularizer."""

from collections.abc import Callable

import sympy as sp

from rankproof.theory import Derivation, Diag, Inner, Symmetric, matrix_of
from rankproof.theory.dropout.prop_2_1 import PATH_SUM, PATH_SUM_IN_WORDS, SQUARES

m, n, r = sp.symbols("m n r", integer=True, positive=True)
A, B, W = sp.MatrixSymbol("A", n, r), sp.MatrixSymbol("B", n, r), sp.MatrixSymbol("W", m, n)
a, C = sp.MatrixSymbol("a", r, 1), Symmetric("C", r)
t, s = sp.MatrixSymbol("t", r, 1), sp.MatrixSymbol("s", n, 1)


def rescaling(outgoing: int, product: sp.Rational) -> Derivation:
    """Outgoing weights are scaled by t to the power `outgoing`; the layers' factors multiply to `product`."""
    u = sp.MatrixSymbol("u", m, 1)

    def undo(scales: sp.MatrixSymbol) -> sp.MatrixExpr:
        return Diag(matrix_of(scales.rows, 1, lambda unit, _: scales[unit, 0] ** outgoing))

    def squares(scale: Callable[[sp.Expr], sp.Expr]) -> sp.MatrixExpr:
        return matrix_of(
            n, r, lambda row, column: (scale(row) * B[row, column] * t[column, 0] ** outgoing) ** 2
        )

    scaled_sum = Diag(t) * Diag(t) * a
    proof = Derivation("all depths and widths, and all non-zero factors")
    proof.define(
        r"W_j \mapsto D_j W_j D_{j-1}^{-1},\quad D_j \text{ diagonal},\quad D_0 = D_{k+1} = I",
        r"To scale each layer by $c_j$, take $D_j = c_1 \cdots c_j I$; to scale one unit, put its factor in "
        "$D_j$. Three of these diagonals, from the input upward, are written $t$, $s$ and $u$.",
    )
    proof.equal(
        Diag(u) * W * undo(s) * Diag(s) * B * undo(t),
        Diag(u) * W * B * undo(t),
        "Inside any product of successive layers, the scales cancel.",
    )
    proof.define(PATH_SUM, PATH_SUM_IN_WORDS)
    proof.equal(
        Diag(Diag(s) * A * C * A.T * Diag(s)),
        Diag(s) * Diag(s) * Diag(A * C * A.T),
        "For one layer, $a_J$ gains the square of each unit's scale.",
    )
    proof.equal(
        squares(lambda row: s[row, 0]) * scaled_sum,
        Diag(s) * Diag(s) * SQUARES * a,
        "That stays true when a layer is added to $J$.",
    )
    proof.trust("Induction on the number of layers in $J$.")
    proof.equal(
        Inner(sp.OneMatrix(n, 1), squares(lambda _: product) * scaled_sum),
        Inner(sp.OneMatrix(n, 1), SQUARES * a),
        "The output is not scaled, so each $R_J$ is unchanged, and with them each $R_l$.",
    )
    return proof
