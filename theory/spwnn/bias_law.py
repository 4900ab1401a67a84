"""The first-order equations behind the bias law."""

from typing import Any

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from rankproof.theory.symbolic.derivation import Derivation
from rankproof.theory.symbolic.symbols import Diag, Orthonormal, matrix_of, total

m, n, k = sp.symbols("m n k", integer=True, positive=True)
U, V = Orthonormal("U", m, k), Orthonormal("V", n, k)
hidden = sp.MatrixSymbol("Z", m, n)


def first_order(share: Any = sp.S.Half) -> Derivation:
    """At a stationary point of rank k, Kz = −`share`·μ|Ω| [U diag(d) Vᵀ] on the missing entries."""
    mu, count = sp.symbols(r"mu |\Omega|", positive=True)
    off_u, off_v = sp.Identity(m) - U * U.T, sp.Identity(n) - V * V.T
    pull = U * Diag(sp.MatrixSymbol("d", k, 1)) * V.T
    error = U * sp.MatrixSymbol("X", k, n) + sp.MatrixSymbol("Y", m, k) * V.T
    proof = Derivation("all sizes, ranks and masks")
    proof.define(
        r"E = UX + YV^\top, \quad Z = E \text{ on the missing entries and } 0 \text{ elsewhere}",
        "To first order, an error that keeps the rank has this form. The loss sees $E - Z$.",
    )
    slope = 2 / count * (error - hidden) + mu * pull
    proof.equal(
        slope - off_u * slope * off_v,
        2 / count * (error - hidden + off_u * hidden * off_v + share * mu * count * pull),
        "The part of the objective's gradient that keeps the rank. It is zero at a stationary point, and on "
        "a missing entry $E - Z$ is zero too.",
    )
    entry = MatrixElement
    c, d = sp.symbols("c d", integer=True)
    proof.equal(
        off_u * hidden * off_v,
        matrix_of(
            m, n, lambda a, b: total(entry(off_u, a, c) * entry(off_v, b, d) * hidden[c, d], (c, m), (d, n))
        ),
        "What remains of $Z$ is $Kz$.",
    )
    return proof
