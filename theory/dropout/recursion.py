"""The recursion that carries dropout's noise through a linear network, one layer at a time."""

from collections.abc import Callable

import sympy as sp

from rankproof.theory import (
    Derivation,
    Diag,
    GaussianMask,
    Inner,
    Mask,
    Sample,
    SquaredNorm,
    Symmetric,
    expectation,
)

Variance = Callable[[sp.Expr], sp.Expr]  # the claimed λ as a function of θ

m, n = sp.symbols("m n", integer=True, positive=True)
theta = sp.Symbol("theta", positive=True)
W, b = sp.MatrixSymbol("W", m, n), Mask("b", n, theta)
S, P, N = (Symmetric(name, n) for name in "SPN")
h, mu = (sp.MatrixSymbol(name, n, 1) for name in ("h", "mu"))
y, c = (sp.MatrixSymbol(name, m, 1) for name in "yc")

INDUCTION = "Induction on the depth."
TOWER = "The law of total expectation: a mask is averaged first, with the data and the earlier masks fixed."


def recursion(variance: Variance, compounding: bool) -> Derivation:
    """Unless `compounding`, the claimed step lets a mask act on the signal alone, not on earlier noise."""
    lam = variance(theta)
    C = Symmetric("C", n)
    x, z = Sample("x", n, C), Sample("z", n, S)
    f, g = sp.MatrixSymbol("f", m, 1), sp.MatrixSymbol("g", m, 1)
    layer = W * Diag(b) * z / theta

    def step(noise: sp.MatrixExpr) -> sp.MatrixExpr:
        return W * (noise + lam * Diag(P + noise if compounding else P)) * W.T

    proof = Derivation("all depths and widths, and every second moment")
    proof.define(
        r"S = \mathbb{E}[zz^\top] = P + N",
        "A layer's activations $z$ depend on earlier masks only. Without dropout their second moment is $P$.",
    )
    proof.equal(expectation(W * x * x.T * W.T), W * C * W.T, "No mask acts before the first layer: $N = 0$.")
    proof.trust(TOWER)
    proof.equal(expectation(layer, b), W * z, "A scaled mask keeps the mean, so $f(x)$ averages to $Mx$.")
    proof.equal(expectation(layer * layer.T), W * (S + lam * Diag(S)) * W.T, "The next second moment.")
    proof.equal(
        W * (P + N + lam * Diag(P + N)) * W.T,
        W * P * W.T + step(N),
        "It splits into the next $P$ and the next $N$.",
    )
    proof.trust(INDUCTION)
    proof.equal(
        SquaredNorm(y - f) - SquaredNorm(y - g),
        SquaredNorm(f) - SquaredNorm(g) - 2 * Inner(y, f - g),
        r"Put $f = f(x)$ and $g = Mx$. The last term has mean zero, so "
        r"$R = \mathbb{E}\|f\|^2 - \mathbb{E}\|g\|^2$.",
    )
    proof.equal(
        expectation(SquaredNorm(layer)) - sp.Trace(W * P * W.T),
        sp.Trace(step(S - P)),
        "At the last layer, that difference is the trace of the final $N$.",
    )
    return proof


def general_recursion(variance: Variance) -> Derivation:
    """The recursion for one input at a time, with a bias and a rate of its own at each layer."""
    lam = variance(theta)
    v = sp.Symbol("lambda", positive=True)
    e, g = sp.MatrixSymbol("e", n, 1), GaussianMask("g", n, v)
    proof = Derivation("all depths, widths, biases and rates, for Bernoulli and Gaussian masks")
    proof.define(
        r"h = \mu + e,\quad \mathbb{E}[e] = 0,\quad N = \mathbb{E}[ee^\top]",
        r"Fix the input $x$. At the input itself, $\mu = x$ and $N = 0$, so its mask is a "
        r"step like any other.",
    )
    proof.trust(TOWER)
    for name, mask, spread in (("Bernoulli", Diag(b) / theta, lam), ("Gaussian", Diag(g), v)):
        proof.equal(
            expectation(W * mask * h + c), W * h + c, rf"Under a {name} mask, $\mu$ becomes $W\mu + c$."
        )
        deviation = W * mask * (mu + e) - W * mu
        proof.equal(
            expectation(deviation * deviation.T),
            W * (e * e.T + spread * Diag((mu + e) * (mu + e).T)) * W.T,
            "The bias cancels from the deviation, whose second moment is this.",
        )
    proof.equal(
        Diag((mu + e) * (mu + e).T),
        Diag(mu * mu.T + e * e.T) + 2 * Diag(mu * e.T),
        "The last term is linear in $e$, and so averages to zero over the earlier masks.",
    )
    proof.trust(INDUCTION)
    proof.equal(
        SquaredNorm(h - (mu + e)),
        SquaredNorm(h - mu) + sp.Trace(e * e.T) - 2 * Inner(h - mu, e),
        r"Against any target $h$, the noise adds $\operatorname{tr} N$ on average. All is linear in "
        r"$\mu\mu^\top$, which is then averaged over the inputs.",
    )
    proof.equal(
        expectation(SquaredNorm(y - W * Diag(b) * h / theta - c)),
        SquaredNorm(y - W * h - c) + lam * sp.Trace(W * Diag(h * h.T) * W.T),
        "For one layer with dropout on its input, the steps combine into this.",
    )
    return proof
