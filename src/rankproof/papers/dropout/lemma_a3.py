"""Lemma A.3: the inverse of the identity plus a multiple of the matrix of ones."""

from collections.abc import Iterator

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq


@claim(
    "dropout.lemma-a3",
    title="Woodbury's identity for the matrix of ones",
    statement=Statement(
        r"(I_r + \nu \mathbf{1}\mathbf{1}^\top)^{-1} = I_r - \frac{\nu}{1 + r\nu} \mathbf{1}\mathbf{1}^\top",
        given=[r"\nu \ge 0"],
    ),
    source="Lemma A.3",
    expect="proved",
    mutants={
        "no size in the denominator": {r"r\nu": r"\nu"},
        "a coefficient 1% larger": {r"\frac{\nu}": r"\frac{1.01 \nu}"},
    },
)
def woodbury() -> Iterator[checks.Check]:
    r"""Our copy has $I_r I_r^\top$, which we read as $\mathbf{1}\mathbf{1}^\top$, as in the proof."""
    yield coq(woodbury, "lemma_a3")
