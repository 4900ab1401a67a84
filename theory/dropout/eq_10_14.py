"""Eqs. 10 to 14: averaging one mask after another, by Lemma A.1."""

from collections.abc import Callable

import sympy as sp

from rankproof.theory import Derivation
from rankproof.theory.dropout.lemma_a1 import MASKED, PLAIN, C, theta, unit_sum

k, i = sp.symbols("k i", integer=True, positive=True)


def peeling(power: Callable[[sp.Expr], sp.Expr]) -> Derivation:
    """The step from Eq. 11 to Eqs. 12 and 13. `power(i)` is the exponent of θ at layer i in Eq. 12."""
    proof = Derivation("one layer, at all sizes")
    proof.define(
        r"U = \tilde W_{k+1\to i+1},\quad V = W_{i\to 1}",
        "Fix the masks above layer $i$. Those below it are already averaged.",
    )
    proof.equal(
        theta ** power(i) / theta ** (2 * k),
        theta ** (2 * (i - k) - 1),
        r"Eq. 13 is Eq. 12 divided by $\theta^{2k}$, as Eq. 10 asks.",
    )
    proof.equal(
        theta ** (2 * i - 2) * MASKED,
        theta ** (2 * i) * PLAIN + (1 - theta) * theta ** power(i) * unit_sum(C),
        "Averaging the mask of layer $i$ adds its term to Eq. 12. At $i = 1$ this is Eq. 11.",
    )
    return proof
