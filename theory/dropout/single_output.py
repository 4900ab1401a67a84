"""With one output, dropout shrinks the least-squares solution."""

from collections.abc import Callable

import sympy as sp

from rankproof.theory import Derivation, Inner, SquaredNorm, Symmetric

n = sp.Symbol("n", integer=True, positive=True)
nu = sp.Symbol("nu", positive=True)
C, row, best = Symmetric("C", n), sp.MatrixSymbol("m", 1, n), sp.MatrixSymbol("m_*", 1, n)


def single_output(shrink: Callable[[sp.Expr], sp.Expr]) -> Derivation:
    """With one output, the dropout optimum is shrink(ν) times the least-squares solution."""
    A = Symmetric("A", n)
    cross = best * C / shrink(nu)

    def objective(weights: sp.MatrixExpr) -> sp.Expr:
        return (1 + nu) * sp.Trace(weights * C * weights.T) - 2 * Inner(weights, cross)

    proof = Derivation(r"all depths and widths, and every $C \succ 0$")
    proof.equal(
        SquaredNorm(row * A),
        sp.Trace(row * A * A * row.T),
        r"With $A = C^{1/2}$, the row $mA$ has one singular value, its length. An equalized network computes "
        r"$m$, so $\Theta(m) = \nu\, mCm^\top$.",
    )
    proof.define(
        r"L + \Theta = \mathbb{E}[y^2] + (1 + \nu)\, mCm^\top - 2\langle m, C_{yx} \rangle",
        r"Write $C_{yx}$ in terms of the claimed optimum $m_*$.",
    )
    proof.equal(
        objective(row) - objective(best),
        (1 + nu) * sp.Trace((row - best) * C * (row - best).T),
        r"Any other row costs more, since $C \succ 0$.",
    )
    return proof
