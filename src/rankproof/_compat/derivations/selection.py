"""Which singular values the pacing selects, and when it selects them all."""

from typing import Any

import sympy as sp

from rankproof.theory.derivation import Derivation

lam = sp.Symbol("lambda", positive=True)
sigma, top, p, norm = sp.symbols("sigma sigma_1 p F", positive=True)
squares = sp.Symbol("Z", nonnegative=True)
q = 1 - p


def selection_order(exponent: Any = q) -> Derivation:
    """The cost σ^`exponent`/F rises with σ, so the selected values are the smallest ones."""
    proof = Derivation(r"all sizes, and $0 < p < 1$")
    low, high, later = sp.symbols("r_l r_i Lambda", nonnegative=True)
    proof.holds(
        sp.Implies(high < lam, low < later),
        r"A selected value has every cheaper one selected, now and as $\lambda$ grows. So the costs' order "
        r"decides.",
        when=[low <= high, lam <= later],
    )
    rise = proof.equal(
        sp.Derivative(sigma**exponent / norm, sigma),
        exponent * sigma ** (exponent - 1) / norm,
        "The singular values of one matrix share $F$, so their costs lie on this curve, which starts at 0.",
    )
    proof.trust("A function with a positive derivative is increasing (the mean value theorem).")
    proof.holds(sp.Gt(rise, 0, evaluate=False), "The cost rises with the singular value.", when=[p < 1])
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
        when=[top**exponent < 1, lam >= least_threshold],
        given=[cost <= top**exponent],
    )
    proof.equal(sp.Mul(top**q, 1 / top, evaluate=False), top**exponent, "The bound, as a quotient.")
    proof.holds(
        sp.Le(sigma**q / norm, top**exponent),
        "A cost, unless it is 0, has a smaller numerator and a larger denominator than that quotient.",
        given=[sigma**q <= top**q, norm >= top, sp.Eq(top**q, top**exponent * top, evaluate=False)],
    )
    return proof
