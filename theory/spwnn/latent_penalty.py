"""The penalty f = ∫c that each self-paced scheme minimizes."""

from typing import Any

import sympy as sp

from rankproof.theory.spwnn.definition_1 import schemes
from rankproof.theory.symbolic.derivation import Derivation
from rankproof.theory.symbolic.symbols import total

r, s = sp.symbols("r s", nonnegative=True)
c = sp.Symbol("c", real=True)
lam = sp.Symbol("lambda", positive=True)
i = sp.Symbol("i", integer=True)
n = sp.Symbol("n", integer=True, positive=True)
costs = sp.IndexedBase("r", real=True)


def latent_penalty(reach: Any = 1, offset: Any = 1) -> Derivation:
    """min_c (cr + g) = f(r) + `offset`·g(1, λ), where f = ∫₀ʳ c."""
    proof = Derivation(r"all $r \ge 0$, $\lambda > 0$, $\gamma > 0$ and $n$, for each of the three schemes")
    proof.trust("An integral is the sum of the integrals over its pieces.")
    for scheme in schemes(reach):
        start, height = sp.S.Zero, sp.S.Zero
        for piece in scheme.pieces:
            proof.equal(
                height + sp.Integral(piece.weight.subs(r, s), (s, start, r)),
                piece.latent,
                f"{scheme.name} pacing: $f$ on the piece that starts at $r = {sp.latex(start)}$.",
                when=[r > 0] if piece.weight.has(1 / sp.sqrt(r)) else [],
            )
            start, height = piece.end, piece.latent.subs(r, piece.end)
        g = scheme.regularizer
        proof.holds(
            sp.Eq(c * r + g, scheme.latent + offset * g.subs(c, 1), evaluate=False),
            r"At the weight that solves Eq. 1, $cr + g$ is $f(r) + g(1, \lambda)$.",
            when=[sp.Eq(c, scheme.weight, evaluate=False)],
        )
    proof.equal(scheme.latent, sp.Min(r, lam), "The hard $f$ is a minimum.")
    each = total(sp.Min(costs[i], lam) + offset * g.subs(c, 1), (i, n))
    proof.equal(each, total(sp.Min(costs[i], lam), (i, n)) - n * lam, "Sum over the singular values.")
    return proof
