"""A normalization that makes the penalty blind to the scale of the matrix."""

from typing import Any

import sympy as sp

from rankproof.theory.symbolic.derivation import Derivation
from rankproof.theory.symbolic.symbols import total

i = sp.Symbol("i", integer=True)
k = sp.Symbol("k", integer=True, positive=True)
sigma, p, norm, t = sp.symbols("sigma p F t", positive=True)
# What the other singular values add to F², and to the sum
squares, others = sp.symbols("Z T", nonnegative=True)
values = sp.MatrixSymbol("sigma", k, 1)
q = 1 - p
frobenius = sp.sqrt(sigma**2 + squares)


def scale_free(power: Any = 1) -> Derivation:
    """Φ = Σ(σ_i/F)^q ignores scale, is least at rank one, and ∇Φ/(qF^(`power`·p)) is the frozen gradient."""
    proof = Derivation("all sizes")
    proof.define(r"q = 1 - p, \quad F = \|M\|_F")
    squared_norm = total(values[i, 0] ** 2, (i, k))
    proof.equal(
        total((t * values[i, 0]) ** 2, (i, k)), t**2 * squared_norm, "Scaling $M$ by $t$ scales $F$ by $t$."
    )
    scaled = sp.Pow(t * sigma, q, evaluate=False) / sp.Pow(t * norm, q, evaluate=False)
    proof.equal(scaled, (sigma / norm) ** q, r"So each term of $\Phi$ is unchanged.")
    y = sp.Symbol("y", nonnegative=True)
    proof.holds(
        sp.And(-q * y >= -2 * y, sp.Equivalent(sp.Eq(q * y, 2 * y), sp.Eq(y, 0))),
        r"Write a nonzero share $x = \sigma_i / F \le 1$ as $e^{-y}$. Then $x^q \ge x^2$, with equality only "
        r"at $x = 1$. A zero share gives equality too.",
    )
    proof.trust("The exponential function is increasing, and inequalities add.")
    proof.equal(
        total((values[i, 0] / norm) ** 2, (i, k)),
        squared_norm / norm**2,
        r"The $x^2$ sum to 1. So $\Phi \ge 1$, with equality just when one share is 1 and the others are 0.",
    )
    proof.trust("The gradient of a symmetric function of the singular values (Lewis and Sendov).")
    proof.define(r"T = \sum_{l \ne i} \sigma_l^q, \quad Z = \sum_{l \ne i} \sigma_l^2")
    phi = (sigma**q + others) / frobenius**q
    proof.equal(
        sp.Derivative(phi, sigma),
        q * frobenius ** (power * p) * (sigma**-p / frobenius - sigma * (sigma**q + others) / frobenius**3),
        r"The slope of $\Phi$ in $\sigma = \sigma_i$ is $qF^p$ times Theorem 1's frozen slope at $c = 1$.",
    )
    return proof
