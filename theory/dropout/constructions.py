"""Networks that meet the nuclear-norm bound: rank one at any depth, and any rank with one hidden layer."""

import sympy as sp

from .. import Derivation, Diag, Orthonormal, SquaredNorm, Symmetric, total

m, n, r, d, a, b, c, D = sp.symbols("m n r d d_a d_b d_c D", integer=True, positive=True)
u, v, C = sp.MatrixSymbol("u", m, 1), sp.MatrixSymbol("v", n, 1), Symmetric("C", n)
lam, N = sp.symbols("lambda N", positive=True)
ones = sp.OneMatrix


def rank_one_network(power: sp.Expr) -> Derivation:
    """The network of means is equalized, where a layer that reads d units divides their sum by d^power."""

    def mean(rows: sp.Expr, columns: sp.Expr) -> sp.MatrixExpr:
        return ones(rows, columns) / columns**power

    def first(width: sp.Expr) -> sp.MatrixExpr:
        return ones(width, 1) * v.T

    def last(width: sp.Expr) -> sp.MatrixExpr:
        return u * mean(1, width)

    gram = u * v.T * C * v * u.T
    proof = Derivation("all depths and widths, every $u$ and $v$, and every second moment")
    proof.define(
        r"W_1 = \mathbf{1}v^\top,\quad W_i = \mathbf{1}\mathbf{1}^\top / d_{i-1},\quad "
        r"W_{k+1} = u\mathbf{1}^\top / d_k",
        "The widths $d_a$, $d_b$ and $d_c$ belong to any three hidden layers, in this order.",
    )
    proof.equal(
        sp.MatMul(mean(b, a), first(a)), first(b), "A product from the input keeps the form of $W_1$."
    )
    proof.equal(
        sp.MatMul(mean(c, b), mean(b, a)),
        mean(c, a),
        r"A product between layers has all entries $\beta = 1/d_a$.",
    )
    proof.equal(
        sp.MatMul(last(b), mean(b, a)), last(a), "A product up to the output keeps the form of $W_{k+1}$."
    )
    proof.trust("Induction on the number of factors.")
    proof.equal(sp.MatMul(last(a), first(a)), u * v.T, r"So the network computes $uv^\top$.")
    proof.equal(
        first(a) * C * first(a).T,
        sp.Trace(v.T * C * v) * ones(a, a),
        r"On the diagonal stands $\alpha^2$, which is the same for each unit.",
    )
    proof.equal(last(b).T * last(b), SquaredNorm(u) / b**2 * ones(b, b), r"Likewise $\gamma^2$.")
    proof.equal(
        gram * gram,
        sp.Trace(gram) * gram,
        r"Each eigenvalue of $MCM^\top$ is zero or its trace, so that trace is $\|MC^{1/2}\|_*^2$.",
    )
    proof.equal(
        sp.Trace(v.T * C * v) * (1 / D) ** 2 * (SquaredNorm(u) / b**2),
        sp.Trace(gram) / (D * b) ** 2,
        r"Let $J$ end in the width $d_b$, and let its other widths multiply to $D$. Each of those gives one "
        r"$\beta = 1/d_j$, so this is $(\alpha\beta\cdots\beta\gamma)^2$.",
    )
    return proof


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
