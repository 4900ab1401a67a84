"""Lemma 1 at depth one, where a missing entry never moves."""

import sympy as sp

from rankproof.theory.spwnn.lemma_1 import apply, layer_term
from rankproof.theory.symbolic.derivation import Derivation
from rankproof.theory.symbolic.symbols import Inner, SquaredNorm, matrix_of

m, n = sp.symbols("m n", integer=True, positive=True)
t = sp.Symbol("t", real=True)
gradient = sp.MatrixSymbol(r"\nabla{L}", m, n)
M, target, seen, scale = (sp.MatrixSymbol(name, m, n) for name in ("M", r"\hat{M}", "Omega", "S"))


def depth_one(power: int = 1) -> Derivation:
    """At N = 1, Q = G, and ∇L = 2Ω ⊙ (M − M̂) is zero on the hidden entries."""
    proof = Derivation("all sizes and all masks")
    proof.equal(
        apply(layer_term(sp.Identity(m), sp.Identity(n), scale, power), gradient),
        sp.HadamardProduct(scale, gradient),
        r"With one layer $A_1$ and $B_1$ are identities, and $Q$ multiplies entry by entry: it is $G$.",
    )
    change, error = sp.MatrixSymbol("D", m, n), M - target
    slope = sp.HadamardProduct(seen, 2 * error, seen)
    proof.equal(
        SquaredNorm(sp.HadamardProduct(seen, error + t * change)),
        SquaredNorm(sp.HadamardProduct(seen, error))
        + t * Inner(slope, change)
        + t**2 * SquaredNorm(sp.HadamardProduct(seen, change)),
        r"$\Omega$ is the mask of ones and zeros. The term of $L$ that is linear in $t$ gives $\nabla L$.",
    )
    proof.equal(
        sp.HadamardProduct(-scale, slope),
        matrix_of(m, n, lambda a, b: -2 * seen[a, b] ** 2 * scale[a, b] * (M[a, b] - target[a, b])),
        "Each entry's velocity has its mask entry as a factor, so a hidden entry stays put.",
    )
    return proof
