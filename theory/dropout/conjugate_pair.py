"""The conjugate of a squared spectral norm."""

import sympy as sp

from rankproof.theory import Derivation, Diag, Inner, Orthonormal, Symmetric

m, n, r = sp.symbols("m n r", integer=True, positive=True)
beta = sp.Symbol("beta", positive=True)
N = sp.Symbol("N", nonnegative=True)
s, Y, A = sp.MatrixSymbol("s", r, 1), sp.MatrixSymbol("Y", m, n), Symmetric("A", n)


def conjugate_pair(denominator: sp.Expr) -> Derivation:
    """The conjugate of β‖YA‖₂² is ‖MA⁻¹‖_*²/(denominator · β)."""
    B, U, V = sp.MatrixSymbol("B", m, n), Orthonormal("U", m, r), Orthonormal("V", n, r)
    product, t = sp.Symbol("p", real=True), sp.Symbol("t", nonnegative=True)
    nuclear, frame = Inner(s, sp.OneMatrix(r, 1)), U * V.T
    size = nuclear / (2 * beta)
    proof = Derivation(r"all sizes, every $\beta > 0$ and every symmetric $A \succ 0$")
    proof.define(r"M = BA,\quad N = \|B\|_*,\quad t = \|YA\|_2,\quad p = \langle Y, M \rangle")
    proof.equal(Inner(Y, B * A), Inner(Y * A, B), "Move $A$ across the inner product.")
    proof.trust("Hölder's inequality between the spectral and the nuclear norm.", r"p \le tN")
    proof.holds(
        product - beta * t**2 <= N**2 / (denominator * beta),
        "This bounds the conjugate from above, as the paper does.",
        given=[product <= t * N],
    )
    proof.trust("The singular value decomposition.", r"B = U \operatorname{diag}(s) V^\top")
    proof.equal(
        frame.T * frame * frame.T * frame,
        frame.T * frame,
        r"This matrix is a projection, so $UV^\top$ has the spectral norm one.",
    )
    proof.equal(
        Inner(size * frame, U * Diag(s) * V.T) - beta * size**2,
        nuclear**2 / (denominator * beta),
        r"The bound is attained at $YA = (N/2\beta)\,UV^\top$.",
    )
    return proof
