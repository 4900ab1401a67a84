"""What depth does to the gain of gradient flow."""

from typing import Any

import sympy as sp

from rankproof.theory import Derivation
from rankproof.theory.spwnn.gradient_flow import depth, gain

small, spread = sp.symbols("s y", positive=True)


def separation(order: Any = 2) -> Derivation:
    """The ratio of a large singular value's gain to a small one's grows with the depth."""
    proof = Derivation("every depth, and any two distinct, positive singular values")
    proof.define(r"\sigma = s e^y, \quad y > 0", "The large value, in terms of the small one $s$.")

    def ratio(layers: sp.Expr) -> sp.Expr:
        return gain(small * sp.exp(spread), layers, order) / gain(small, layers, order)

    def exponent(layers: sp.Expr) -> sp.Expr:
        return (2 - order / layers) * spread

    proof.equal(ratio(depth), sp.exp(exponent(depth)), "The ratio of the two gains.")
    proof.trust("The exponential function is increasing.")
    proof.holds(
        sp.Lt(exponent(depth), exponent(depth + 1), evaluate=False), "One more layer raises its exponent."
    )
    return proof
