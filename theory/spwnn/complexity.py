"""The operations in the matrix products of one training step."""

import sympy as sp

from rankproof.theory.symbolic.derivation import Derivation
from rankproof.theory.symbolic.symbols import total

size, depth = sp.symbols("n h", integer=True, positive=True)


def products(power: int = 3) -> Derivation:
    """A step's products take (6h − 4)n³ operations, which is at most 6hn^`power`."""
    a, b, c, j = sp.symbols("a b c j", integer=True)
    proof = Derivation("every size and depth")
    each = proof.equal(
        total(2, (a, size), (b, size), (c, size)),
        2 * size**3,
        "A product takes a multiplication and an addition for each triple of indices.",
    )
    count = proof.equal(
        total(3 * each, (j, depth - 1)) + each,
        (6 * depth - 4) * size**3,
        r"Each of the $h - 1$ products that form $M$ has two more in the backward pass, and $\nabla R$ has "
        r"one.",
    )
    proof.holds(count <= 6 * depth * size**power, "This is linear in the depth and cubic in the size.")
    return proof
