"""Proposition 3.3: a network of rank one meets the nuclear-norm bound at any depth."""

import sympy as sp

from rankproof.theory import Derivation, SquaredNorm, Symmetric

m, n, a, b, c, D = sp.symbols("m n d_a d_b d_c D", integer=True, positive=True)
u, v, C = sp.MatrixSymbol("u", m, 1), sp.MatrixSymbol("v", n, 1), Symmetric("C", n)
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
