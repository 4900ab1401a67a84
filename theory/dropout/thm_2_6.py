"""Theorem 2.6 and Lemma 3.2: the convex envelope of the induced regularizer."""

import sympy as sp

from rankproof.theory import Derivation, Diag, Inner, Symmetric

m, n, d, e = sp.symbols("m n d e", integer=True, positive=True)
beta, nu, lam, D = sp.symbols("beta nu lambda D", positive=True)
N, sigma = sp.symbols("N sigma_1", nonnegative=True)
Y, A = sp.MatrixSymbol("Y", m, n), Symmetric("A", n)
envelope = sp.Symbol(r"\Theta^{**}", real=True)


def all_ones_bound(factor: sp.Expr) -> Derivation:
    """The all-ones network shows Θ** ≤ factor · νN²."""
    u, v, ones = sp.MatrixSymbol("u", m, 1), sp.MatrixSymbol("v", n, 1), sp.OneMatrix
    alpha = sp.Symbol("alpha", real=True)
    proof = Derivation(r"all depths and widths, and every $C \succ 0$")
    proof.define(
        r"W_1 C^{1/2} = \mathbf{1}v^\top,\quad W_i = \mathbf{1}\mathbf{1}^\top,\quad "
        r"W_{k+1} = \alpha u\mathbf{1}^\top,\quad D = \prod_j d_j",
        r"Here $u$ and $v$ are the top singular vectors of $YC^{-1/2}$, for the value $\sigma_1$.",
    )
    proof.equal(
        sp.MatMul(ones(e, d), ones(d, 1)),
        d * ones(e, 1),
        "Each hidden layer multiplies the map by its width.",
    )
    proof.equal(
        ones(e, d) * (ones(d, d) + lam * Diag(ones(d, d))) * ones(d, e),
        d**2 * (1 + lam / d) * ones(e, e),
        r"In the recursion, it multiplies the second moment by $d^2 (1 + \lambda/d)$.",
    )
    proof.trust(
        "Induction on the depth.",
        r"MC^{1/2} = \alpha D uv^\top,\quad R = \alpha^2 D^2 (1 + \nu) - \alpha^2 D^2",
    )
    proof.equal(
        Inner(Y, u * v.T * A),
        sp.Trace(u.T * Y * A * v),
        r"With $A = C^{-1/2}$, this gives $\langle Y, M \rangle = \alpha D \sigma_1$.",
    )
    proof.equal(
        alpha * D * sigma - nu * alpha**2 * D**2,
        sigma**2 / (4 * nu),
        r"This is $\langle Y, M \rangle - R$ at the best $\alpha$, and so a lower bound on $\Theta^*(Y)$.",
        when=[sp.Eq(alpha, sigma / (2 * nu * D))],
    )
    proof.trust("Fenchel conjugation reverses order.")
    proof.holds(
        envelope <= factor * nu * N**2,
        r"The bound is $\beta\|YA\|_2^2$ with $\beta = 1/(4\nu)$. The conjugate pair of norms turns it into "
        r"one on $\Theta^{**}$, where $N = \|MC^{1/2}\|_*$.",
        when=[sp.Eq(4 * nu * beta, 1)],
        given=[envelope <= N**2 / (4 * beta)],
    )
    return proof


def envelope_sandwich(factor: sp.Expr) -> Derivation:
    """Lemmas 3.1 and 3.2 give Θ** = factor · νN²."""
    first, second, w = sp.symbols("N_1 N_2 w", nonnegative=True)
    proof = Derivation(r"all depths and widths, and every $C \succ 0$")
    proof.define(
        r"N = \|MC^{1/2}\|_*,\quad M = wM_1 + (1 - w)M_2",
        "$N_1$ and $N_2$ are the same norm of $M_1$ and $M_2$.",
    )
    proof.trust("The triangle inequality for the nuclear norm.")
    proof.holds(
        nu * N**2 <= w * nu * first**2 + (1 - w) * nu * second**2,
        r"So $\nu N^2$ is convex, and by Lemma 3.1 it lies below $\Theta$.",
        when=[w <= 1],
        given=[w * first + (1 - w) * second >= N],
    )
    proof.trust(
        r"The Fenchel–Moreau theorem: $\Theta^{**}$ is the largest closed convex function below $\Theta$."
    )
    proof.equal(
        envelope,
        factor * nu * N**2,
        "That is one inequality, and Lemma 3.2 is the other.",
        given=[nu * N**2 <= envelope, envelope <= nu * N**2],
    )
    return proof


def scalar_envelope() -> Derivation:
    """With all widths one, Θ(M) = λCM², which is convex and so its own envelope."""
    first, second, M, x, y = sp.symbols("w_1 w_2 M x y", real=True)
    lam, C, w = sp.symbols("lambda C w", positive=True)
    proof = Derivation("one hidden layer, and all widths one")
    proof.equal(
        lam * (first * C * first) * second**2,
        lam * C * M**2,
        r"$R$ depends on the product of the weights alone, so this is $\Theta(M)$.",
        when=[sp.Eq(M, second * first)],
    )
    proof.holds(
        lam * C * (w * x + (1 - w) * y) ** 2 <= w * lam * C * x**2 + (1 - w) * lam * C * y**2,
        r"That function is convex, so $\Theta^{**} = \Theta$, and any factorization gives its value.",
        when=[w <= 1],
    )
    return proof
