"""Steps and rules that the derivations of several results share."""

import sympy as sp

from rankproof.theory import Derivation, Diag, SquaredNorm

m, n, d = sp.symbols("m n d", integer=True, positive=True)
NONNEGATIVE_SUM = "A sum of nonnegative terms is nonnegative, and zero only if each term is."


def add_unit_rows(proof: Derivation) -> None:
    """Show that moving row norms forward, factor by factor, leaves R_J in the last factor alone."""
    A, B, norms = sp.MatrixSymbol("A", d, n), sp.MatrixSymbol("B", m, d), sp.MatrixSymbol("c", d, 1)
    ones = sp.OneMatrix(n, 1)
    proof.define(
        r"B_0 = \operatorname{diag}(c) A,\quad (A \odot A)\mathbf{1} = \mathbf{1}",
        r"Take the row norms $c$ out of the first factor, so that $A$ has unit rows; "
        r"a zero row becomes any unit vector. The next factor $B$ absorbs them, "
        r"and the product is unchanged.",
    )
    proof.equal(
        sp.MatMul(_squared(B), _squared(Diag(norms) * A), ones),
        sp.MatMul(_squared(B * Diag(norms)), _squared(A), ones),
        r"So is $R_J$. Since $(A \odot A)\mathbf{1} = \mathbf{1}$, the first factor drops out of it.",
    )
    proof.trust("Induction on the number of factors.")
    proof.equal(
        sp.Trace(sp.MatMul(sp.OneMatrix(1, m), _squared(B), sp.OneMatrix(d, 1))),
        SquaredNorm(B),
        "In the end all factors but the last have unit rows, and $R_J$ is the squared norm of the last.",
    )


def _squared(matrix: sp.MatrixExpr) -> sp.MatrixExpr:
    return sp.HadamardProduct(matrix, matrix)
