"""Properties of the induced regularizer: its infimum is attained, and it depends on a spectrum alone."""

import sympy as sp

from .. import Derivation, Diag, Orthonormal, Symmetric
from .lower_bounds import add_unit_rows

m, n, d, k = sp.symbols("m n d k", integer=True, positive=True)
lam = sp.Symbol("lambda", positive=True)
R, last = sp.symbols("R F", nonnegative=True)
W, A = sp.MatrixSymbol("W", d, n), Symmetric("A", n)


def attainment(factor: sp.Expr) -> Derivation:
    """Any network can be rescaled so that factor · λ^k ‖W_{k+1}‖_F² ≤ R, with unit rows before."""
    B, S, norms = sp.MatrixSymbol("B", m, d), Symmetric("S", d), Diag(sp.MatrixSymbol("c", d, 1))
    others = sp.Symbol("R_rest", nonnegative=True)
    scaled = norms * S * norms
    proof = Derivation(r"all depths and widths, and every $C \succ 0$")
    proof.define(
        r"B_0 = W_1 C^{1/2},\quad B_i = W_{i+1},\quad J = \{1, \dots, k\},\quad F = \|B_k\|_F",
        r"Start from any factorization of $M$. One exists, since $M$ fits through each layer.",
    )
    add_unit_rows(proof)
    proof.equal(
        B * (scaled + lam * Diag(scaled)) * B.T,
        (B * norms) * (S + lam * Diag(S)) * (B * norms).T,
        "Moving the row norms forward leaves the recursion's next second moment as it was, even where a norm "
        "is zero. So the whole of $R$ is unchanged.",
    )
    proof.trust(
        "Weierstrass's theorem. The factorizations with unit rows and a bounded last layer form a compact "
        "set, on which $R$ is continuous."
    )
    proof.holds(
        sp.Le(factor * lam**k * last**2, R, evaluate=False),
        r"The last layer is bounded wherever $R$ is, since $\lambda^k R_J$ is one of its terms.",
        given=[sp.Eq(R, lam**k * last**2 + others)],
    )
    return proof


def spectral(root_power: int, stretch: sp.Expr) -> Derivation:
    """R at C = A² equals R at the identity after W_1 ↦ W_1 A^root_power, and rotations times `stretch`."""
    U, V = Orthonormal("U", m, m), Orthonormal("V", n, n)
    B, noise, M = sp.MatrixSymbol("B", m, d), Symmetric("N", d), sp.MatrixSymbol("M", m, n)
    turned, whitened = stretch * U * B, W * A**root_power * V
    proof = Derivation(r"all depths and widths, and every $C \succ 0$")
    proof.define(
        r"W = W_1 \mapsto WAV,\quad B = W_{k+1} \mapsto UB,\quad A = C^{1/2}",
        "$U$ and $V$ are orthogonal. This takes factorizations of $M$ to factorizations of $UMAV$.",
    )
    proof.equal(
        U.T * (U * M * V) * V.T, M, "It can be undone, as $A$ is invertible too: the two sets correspond."
    )
    proof.trust(
        "The singular value decomposition: matrices with the same singular values differ by $U$ and $V$."
    )
    proof.equal(
        sp.Trace(turned * noise * turned.T),
        sp.Trace(B * noise * B.T),
        "The recursion ends in a trace that $U$ does not change.",
    )
    proof.equal(
        whitened * whitened.T,
        W * A * A * W.T,
        r"It starts from $W_1 C W_1^\top$, which the new network has at $C = I$. "
        r"So $R$ agrees on corresponding networks, and so do the infima.",
    )
    return proof
