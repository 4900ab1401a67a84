"""Eqs. 4–6: the descent that follows from Theorem 2."""

from typing import Any

import sympy as sp

from rankproof.theory.symbolic.derivation import Derivation
from rankproof.theory.symbolic.symbols import total

i = sp.Symbol("i", integer=True)
n = sp.Symbol("n", integer=True, positive=True)
mu = sp.Symbol("mu", positive=True)
new_loss, old_loss = sp.symbols("L L^*", real=True)
new_costs, old_costs, new_latents, old_latents, weights = (
    sp.IndexedBase(name, real=True) for name in ("r", "r^*", "f", "f^*", "c^*")
)


def descent(strength: Any = 1) -> Derivation:
    """A step that lowers L + `strength`·μΣc_i r_i lowers L + μΣf(r_i)."""
    proof = Derivation("any number $n$ of singular values, any loss, and any non-increasing weight")
    proof.define(
        r"e_i = f^*_i + c^*_i (r_i - r^*_i) - f_i \ge 0",
        "Stars mark the point before the step, and $f_i = f(r_i)$. Each slack $e_i$ is not negative, by "
        "Theorem 2.",
    )
    slack = total(old_latents[i] + weights[i] * (new_costs[i] - old_costs[i]) - new_latents[i], (i, n))
    proof.trust("A sum of nonnegative terms is nonnegative.")
    rise, surrogate_rise, slacks = sp.symbols("Delta_J Delta_h E", real=True)
    proof.define(
        r"\Delta_J = \Delta\left(L + \mu\sum_i f_i\right), \quad \Delta_h = \Delta\left(L + \mu\sum_i c^*_i "
        r"r_i\right), \quad E = \sum_i e_i"
    )
    proof.holds(
        rise <= surrogate_rise,
        "So $J$ falls at least as far as the surrogate, given the identity below.",
        given=[sp.Eq(rise, surrogate_rise - mu * slacks), slacks >= 0],
    )

    def surrogate(loss: sp.Expr, costs: sp.IndexedBase) -> sp.Expr:
        return loss + strength * mu * total(weights[i] * costs[i], (i, n))

    proof.equal(
        new_loss + mu * total(new_latents[i], (i, n)) - old_loss - mu * total(old_latents[i], (i, n)),
        surrogate(new_loss, new_costs) - surrogate(old_loss, old_costs) - mu * slack,
        r"The identity $\Delta_J = \Delta_h - \mu E$.",
    )
    return proof
