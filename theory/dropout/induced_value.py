"""With one hidden layer, a network of any rank meets the nuclear-norm bound."""

import sympy as sp

from rankproof.theory import Derivation, Diag, Orthonormal, SquaredNorm, total

m, n, r, d = sp.symbols("m n r d", integer=True, positive=True)
lam, N = sp.symbols("lambda N", positive=True)


def shallow_network(factor: sp.Expr) -> Derivation:
    """With one hidden layer, a levelled split of the SVD has R = factor · λN²/d."""
    U, V, Q = Orthonormal("U", m, r), Orthonormal("V", n, r), Orthonormal("Q", d, r)
    roots, j = sp.MatrixSymbol("a", r, 1), sp.Symbol("j", integer=True)
    spectrum = Diag(roots) ** 2
    first, second = Q * Diag(roots) * V.T, U * Diag(roots) * Q.T
    proof = Derivation(r"all widths, and every map of rank $r \le d$")
    proof.trust(
        "The singular value decomposition.",
        r"MC^{1/2} = U \operatorname{diag}(a)^2 V^\top,\quad N = \|MC^{1/2}\|_* = \|a\|^2",
    )
    proof.define(
        r"W_1 C^{1/2} = Q \operatorname{diag}(a) V^\top,\quad W_2 = U \operatorname{diag}(a) Q^\top",
        "$Q$ is any $d \\times r$ matrix with orthonormal columns.",
    )
    proof.equal(second * first, U * spectrum * V.T, "The network computes $M$.")
    proof.equal(
        first * first.T, Q * spectrum * Q.T, r"The diagonal of this matrix holds each unit's $\alpha^2$."
    )
    proof.equal(second.T * second, Q * spectrum * Q.T, r"The same diagonal holds its $\gamma^2$.")
    proof.equal(sp.Trace(Q * spectrum * Q.T), SquaredNorm(roots), "Its entries sum to $N$.")
    proof.trust("The Schur–Horn theorem: some $Q$ makes that diagonal constant.")
    proof.equal(
        lam * total((N / d) * (N / d), (j, d)),
        factor * lam / d * N**2,
        r"Then $R = \lambda \sum_j \alpha_j^2 \gamma_j^2$ is $\nu N^2$, "
        r"and by Lemma 3.1 no network does better.",
    )
    return proof
