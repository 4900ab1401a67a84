"""The penalty as a function of the singular values: its gradient (Theorem 1), its scale and its order."""

from typing import Any

import sympy as sp

from rankproof.theory.derivation import Derivation
from rankproof.theory.spwnn.pacing import i, lam
from rankproof.theory.symbols import Diag, Inner, Orthonormal, matrix_of, total

m, n, k = sp.symbols("m n k", integer=True, positive=True)
sigma, top, p, norm, t = sp.symbols("sigma sigma_1 p F t", positive=True)
kappa = sp.Symbol("kappa", positive=True)
squares, others = sp.symbols(
    "Z T", nonnegative=True
)  # what the other singular values add to F², and to the sum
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


def selection_order(exponent: Any = q) -> Derivation:
    """The cost σ^`exponent`/F rises with σ, so the selected values are the smallest ones."""
    proof = Derivation(r"all sizes, and $0 < p < 1$")
    low, high, later = sp.symbols("r_l r_i Lambda", nonnegative=True)
    proof.holds(
        sp.Implies(high < lam, low < later),
        r"A selected value has every cheaper one selected, now and as $\lambda$ grows. So the costs' order "
        r"decides.",
        given=[low <= high, lam <= later],
    )
    rise = proof.equal(
        sp.Derivative(sigma**exponent / norm, sigma),
        exponent * sigma ** (exponent - 1) / norm,
        "The singular values of one matrix share $F$, so their costs lie on this curve, which starts at 0.",
    )
    proof.trust("A function with a positive derivative is increasing (the mean value theorem).")
    proof.holds(sp.Gt(rise, 0, evaluate=False), "The cost rises with the singular value.", given=[p < 1])
    return proof


def inactive_pacing(least_threshold: Any = 1, exponent: Any = -p) -> Derivation:
    """r_i ≤ σ₁^`exponent`, so every c_i is 1 if σ₁ > 1 and λ ≥ `least_threshold`."""
    proof = Derivation(r"all sizes, and $0 < p < 1$")
    proof.holds(
        sp.sqrt(top**2 + squares) >= top, r"$F \ge \sigma_1$, where $Z$ is the sum of the other squares."
    )
    proof.trust(
        "A positive power is increasing and a negative power is decreasing.",
        r"\sigma^{1-p} \le \sigma_1^{1-p}, \quad \sigma_1 > 1 \Rightarrow \sigma_1^{-p} < 1",
    )
    cost = sp.Symbol("r_i", nonnegative=True)
    proof.holds(
        cost < lam,
        r"With $\sigma_1 > 1$ the bound below is less than 1, so the value is selected.",
        given=[cost <= top**exponent, top**exponent < 1, lam >= least_threshold],
    )
    proof.equal(sp.Mul(top**q, 1 / top, evaluate=False), top**exponent, "The bound, as a quotient.")
    proof.holds(
        sp.Le(sigma**q / norm, top**exponent),
        "A cost, unless it is 0, has a smaller numerator and a larger denominator than that quotient.",
        given=[sigma**q <= top**q, norm >= top, sp.Eq(top**q, top**exponent * top, evaluate=False)],
    )
    return proof
