"""Theorem 1: the gradient of the penalty, as a function of the singular values."""

from typing import Any

import sympy as sp

from rankproof.theory.symbolic.derivation import Derivation
from rankproof.theory.symbolic.symbols import Diag, Inner, Orthonormal, matrix_of, total

m, n, k = sp.symbols("m n k", integer=True, positive=True)
sigma, p, norm = sp.symbols("sigma p F", positive=True)
kappa = sp.Symbol("kappa", positive=True)
# What the other singular values add to F², and to the sum
squares, others = sp.symbols("Z T", nonnegative=True)
U, V = Orthonormal("U", m, k), Orthonormal("V", n, k)
values, selection, weights = (sp.MatrixSymbol(name, k, 1) for name in ("sigma", "c", "w"))
q = 1 - p
frobenius = sp.sqrt(sigma**2 + squares)


def repaired_gradient(normalizer: Any = 1) -> sp.MatrixExpr:
    """∇R = U[κF diag(c ⊙ w) − (S/F)Σc_iw_iσ_i]Vᵀ/F², with the second term times `normalizer`."""
    selected = sp.HadamardProduct(selection, weights)
    core = kappa * norm * Diag(selected) - normalizer * Inner(selected, values) / norm * Diag(values)
    return U * core * V.T / norm**2


def penalty_gradient(normalizer: Any = 1, differentiated: Any = q) -> Derivation:
    """Theorem 1's gradient, with κ = 1 for frozen weights and κ = `differentiated` otherwise."""
    c, w = sp.symbols("c w", nonnegative=True)
    proof = Derivation("all sizes, with the weights frozen or differentiated")
    proof.define(
        r"R = \frac{c\,w\,\sigma + T}{\sqrt{\sigma^2 + Z}} + \text{const}, \quad T = \sum_{l \ne i} c_l w_l "
        r"\sigma_l, \quad Z = \sum_{l \ne i} \sigma_l^2",
        r"$R$ as a function of one value $\sigma = \sigma_i$. No $r_l$ equals $\lambda$, so every $c_l$ is "
        "constant nearby. Equal singular values have equal $c$ and $w$, so $R$ is symmetric in them even "
        "with $w$ frozen.",
    )

    def slope(weight: sp.Expr, factor: Any) -> sp.Expr:
        return (
            factor * c * weight / frobenius
            - normalizer * sigma * (c * weight * sigma + others) / frobenius**3
        )

    for weight, factor, reason in (
        (w, 1, r"With $w$ frozen, $\kappa = 1$."),
        (sigma**-p, differentiated, r"With $w = \sigma^{-p}$ differentiated, $\kappa = 1 - p$."),
    ):
        penalty = (c * weight * sigma + others) / frobenius
        proof.equal(sp.Derivative(penalty, sigma), slope(weight, factor), reason)
    proof.trust(
        "The gradient of a symmetric function of the singular values (Lewis and Sendov).",
        r"\nabla R = U \operatorname{diag}(\partial R / \partial \sigma_i) V^\top",
    )
    other = sp.Symbol("l", integer=True)
    weighted_sum = total(selection[other, 0] * weights[other, 0] * values[other, 0], (other, k))
    slopes = matrix_of(
        k,
        1,
        lambda a, _: (
            kappa * selection[a, 0] * weights[a, 0] / norm
            - normalizer * values[a, 0] * weighted_sum / norm**3
        ),
    )
    proof.equal(
        U * Diag(slopes) * V.T,
        repaired_gradient(normalizer),
        r"Collect the slopes. Lemma 1 speaks of one instant and of any differentiable objective, so it holds "
        r"for $L + \mu R$, with frozen weights taken at that instant.",
    )
    return proof
