"""Lemma A.3: the inverse of the identity plus a multiple of the matrix of ones."""

from collections.abc import Iterator
from fractions import Fraction

import numpy as np

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.checks.statements import right_side
from rankproof.theory.dropout import lemma_a3 as theory
from rankproof.theory.dropout.lemma_a4 import Coefficient

_LEMMA = Statement(
    r"(I_r + \nu \mathbf{1}\mathbf{1}^\top)^{-1} = I_r - \frac{\nu}{1 + r\nu} \mathbf{1}\mathbf{1}^\top",
    given=[r"\nu \ge 0"],
)


@claim(
    "dropout.lemma-a3",
    title="Woodbury's identity for the matrix of ones",
    statement=_LEMMA,
    source="Lemma A.3",
    expect="proved",
    mutants={
        "no size in the denominator": {r"r\nu": r"\nu", "coefficient": lambda nu, r: nu / (1 + nu)},
        "a coefficient 1% larger": {
            r"\frac{\nu}": r"\frac{1.01 \nu}",
            "coefficient": lambda nu, r: Fraction(101, 100) * nu / (1 + r * nu),
        },
    },
)
def woodbury(
    statement: Statement, coefficient: Coefficient = lambda nu, r: nu / (1 + r * nu)
) -> Iterator[checks.Check]:
    r"""Our copy has $I_r I_r^\top$, which we read as $\mathbf{1}\mathbf{1}^\top$, as in the proof."""
    yield coq(woodbury)
    inverse = right_side(statement, lambda case: {"r": case.size, r"\nu": case.nu})
    yield checks.derivation(
        theory.woodbury(coefficient),
        bind=lambda case: {theory.r: case.size, theory.nu: case.nu},
        matches=lambda case: (np.eye(case.size) + float(case.nu)) @ inverse(case),
        over=strategies.cases(size=strategies.sizes(1, 6), nu=strategies.rationals(0, 10)),
    )
