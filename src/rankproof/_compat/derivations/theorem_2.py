"""Theorem 2: the latent penalty lies below each of its tangents."""

from typing import Any

import sympy as sp

from rankproof.theory.derivation import Derivation
from rankproof.theory.spwnn.definition_1 import schemes

r, s = sp.symbols("r s", nonnegative=True)
lam = sp.Symbol("lambda", positive=True)
anchor = sp.Symbol("r^*", nonnegative=True)


def tangent_bound(weight_at_anchor: bool = True, slope: Any = 1) -> Derivation:
    """f(r) ≤ f(r*) + c(r*)(r − r*) for every non-increasing c, and again for each scheme's closed form."""
    point = anchor if weight_at_anchor else r
    c, t = sp.Function("c", real=True), sp.Symbol("t", nonnegative=True)
    proof = Derivation(r"every non-increasing weight $c$, and all $r, r^* \ge 0$")
    proof.trust(
        "A monotone function is integrable, and an integral may be split and its variable changed linearly.",
        r"f(r) - f(r^*) = \int_0^1 c(s)\,(r - r^*)\,dt, \quad s = r^* + t(r - r^*)",
    )
    non_increasing = [
        sp.And(sp.Implies(s <= other, c(s) >= c(other)), sp.Implies(s >= other, c(s) <= c(other)))
        for other in dict.fromkeys([anchor, point])
    ]
    proof.holds(
        c(s) * (r - anchor) <= slope * c(point) * (r - anchor),
        "On either side of $r^*$, the integrand is at most its value at $r^*$. Integrating this over $t$ "
        "gives the theorem.",
        when=[sp.Eq(s, anchor + t * (r - anchor)), t <= 1, *non_increasing],
    )
    proof.trust("An inequality between integrands holds between their integrals.")
    for scheme in schemes():
        f = scheme.latent
        tangent = f.subs(r, anchor) + slope * scheme.weight.subs(r, point) * (r - anchor)
        proof.holds(sp.Le(f, tangent), f"{scheme.name} pacing once more, directly from its closed form.")
    return proof
