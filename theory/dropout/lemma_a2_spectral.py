"""Lemma A.2, part 3: the induced regularizer depends on a spectrum alone."""

import sympy as sp

from rankproof.theory import Derivation, Orthonormal, Symmetric

m, n, d = sp.symbols("m n d", integer=True, positive=True)
W, A = sp.MatrixSymbol("W", d, n), Symmetric("A", n)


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
