"""Theorem 2.7: the optimum of rank one, and a network on which a step of its proof fails."""

import sympy as sp

from rankproof.theory import Derivation

rho = sp.Symbol("rho", integer=True, positive=True)
nu = sp.Symbol("nu", positive=True)
first, second = sp.symbols("sigma_1 sigma_2", nonnegative=True)
DROPOUT_FLOOR = 81  # what `deep_optimum` shows


def rank_one_optimum(factor: sp.Expr) -> Derivation:
    """Theorem 2.7, under the gap condition σ_1 − σ_2 ≥ factor · σ_2/ν."""
    last, head = sp.symbols("sigma_rho S", nonnegative=True)
    dropout, convex, optimum = sp.symbols("L_theta E E_*", real=True)
    gap = first - second >= factor * second / nu
    proof = Derivation(r"all depths and widths, and every $C \succ 0$")
    proof.holds(
        last <= nu * head / (1 + rho * nu),
        r"Under the gap condition every $\rho \ge 2$ fails Lemma A.4's test, where $S$ sums the top $\rho$ "
        "values. So the convex optimum has rank one at most, with or without the rank limit.",
        when=[gap, rho >= 2],
        given=[last <= second, head >= first + (rho - 1) * last],
    )
    proof.holds(
        second > nu * (first + second) / (1 + 2 * nu),
        r"Without the gap, $\rho = 2$ passes the test, so the rank is higher wherever the widths allow it.",
        when=[sp.Not(gap)],
    )
    proof.equal(
        convex,
        optimum,
        r"By Proposition 3.3 an equalized network computes the convex optimum, and its dropout objective is "
        r"the least convex objective $E_*$. So a dropout optimum has $L_\theta \le E_*$, while by Lemma 3.1 "
        r"its map has the convex objective $E \le L_\theta$.",
        given=[dropout <= optimum, convex <= dropout, optimum <= convex],
    )
    proof.trust(
        r"A strictly convex function has at most one minimizer. $E$ is one, as the sum of a convex penalty "
        r"and a quadratic with $C \succ 0$."
    )
    proof.equal(
        first - nu * first / (1 + nu), first / (1 + nu), r"Its one singular value is $\sigma_1 - \alpha_1$."
    )
    return proof


def deep_optimum() -> Derivation:
    """At widths (2, 2, 2, 2), θ = ½ and M̄ = diag(9, 6), the dropout objective is least at rank one: 81."""
    a, b = sp.symbols("a b", nonnegative=True)
    t = a**3 - 4
    floor = (9 - a**3) ** 2 + (6 - b**3) ** 2 + (a**3 + b**3) ** 2 + (a**2 + b**2) ** 3 / 4
    squares = 7 * (t + b**3) ** 2 / 4 + (t**2 + b**6) / 2 + 3 * (a * b * (a - b)) ** 2 / 4
    rest = sp.Symbol("S", nonnegative=True)
    proof = Derivation(
        r"widths $(2, 2, 2, 2)$, $\theta = 1/2$, $C = I$ and $\bar{M} = \operatorname{diag}(9, 6)$"
    )
    proof.define(r"a^3 \ge b^3", "These are the singular values of a network's map.")
    proof.trust("Von Neumann's trace inequality, which bounds the loss by the distance between the spectra.")
    proof.equal(
        floor,
        DROPOUT_FLOOR + 2 * b**3 + squares,
        "With the Schatten bound on $R$, the dropout objective is at least this. "
        "Call the sum of squares $S$.",
    )
    proof.holds(
        sp.Eq(b, 0),
        "So no network scores below 81, and each one that scores 81 has rank one and can be equalized.",
        when=[DROPOUT_FLOOR + 2 * b**3 + rest <= DROPOUT_FLOOR],
    )
    return proof
