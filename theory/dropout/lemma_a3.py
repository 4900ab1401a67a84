"""Lemma A.3: the inverse of I + ν11ᵀ."""

import sympy as sp

from rankproof.theory import Derivation
from rankproof.theory.dropout.lemma_a4 import Coefficient

r = sp.Symbol("r", integer=True, positive=True)
nu = sp.Symbol("nu", nonnegative=True)


def woodbury(coefficient: Coefficient) -> Derivation:
    """I − coefficient · 11ᵀ inverts I + ν11ᵀ."""
    eye, ones, c = sp.Identity(r), sp.OneMatrix(r, r), coefficient(nu, r)
    proof = Derivation(r"every size $r$ and every $\nu \ge 0$")
    proof.equal(sp.MatMul(ones, ones), r * ones, "Each entry of the square sums $r$ ones.")
    proof.holds(sp.Gt(1 + r * nu, 0, evaluate=False), "The denominator is never zero.")
    proof.equal(
        (eye + nu * ones) * (eye - c * ones),
        eye + (nu - c - r * nu * c) * ones,
        "Multiply out.",
    )
    proof.equal((eye + nu * ones) * (eye - c * ones), eye, "The coefficient vanishes.")
    return proof
