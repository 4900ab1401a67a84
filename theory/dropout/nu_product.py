"""The constant ν, a sum over sets of layers, is a product."""

from collections.abc import Callable

import sympy as sp

from rankproof.theory import Derivation, total
from rankproof.theory.dropout.prop_2_1 import SUBSETS
from rankproof.theory.dropout.recursion import INDUCTION

n, size = sp.symbols("n l", integer=True, positive=True)
lam, d = sp.symbols("lambda d", positive=True)
terms = sp.IndexedBase("T", real=True)


def nu_product(factor: Callable[[sp.Expr, sp.Expr], sp.Expr]) -> Derivation:
    """`factor(λ, d)` is what a hidden layer of width d is claimed to contribute to 1 + ν."""
    J, D = sp.Symbol("J", integer=True), sp.Symbol("D", positive=True)
    old = total(terms[J], (J, n))
    proof = Derivation("all depths and widths")
    proof.define(
        r"T_J = \lambda^{|J|} \Big/ \prod_{j \in J} d_j",
        "Number the $n$ non-empty sets $J$ of the layers so far. Without layers, both forms of "
        "the constant are 0.",
    )
    proof.equal(
        lam**size / D + lam ** (size + 1) / (D * d),
        lam**size / D * factor(lam, d),
        "A new layer of width $d$ may stay out of a set of $l$ layers, whose widths multiply to "
        "$D$, or join it.",
    )
    proof.trust(SUBSETS)
    proof.trust(INDUCTION)
    proof.equal(
        total(terms[J] + terms[J] * lam / d, (J, n)) + lam / d,
        (1 + old) * factor(lam, d) - 1,
        r"With the set that holds the new layer alone, $1 + \nu$ gains one factor.",
    )
    return proof
