"""Lemma A.3: the inverse of the identity plus a multiple of the matrix of ones."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from rankproof import checks, claim, strategies
from rankproof.checks._coq import coq
from rankproof.strategies import Case
from rankproof.theory.dropout import lemma_a3 as theory

from ._bounds import ONE_PERCENT_MORE, rational_matrix


@claim(
    "dropout.lemma-a3",
    title="Woodbury's identity for the matrix of ones",
    statement=r"\left(I_r + \nu \mathbf{1}\mathbf{1}^\top\right)^{-1} = I_r - \frac{\nu}{1 + r\nu} "
    r"\mathbf{1}\mathbf{1}^\top",
    hypotheses=r"$r \ge 1$ and $\nu \ge 0$.",
    source="Lemma A.3",
    expect="proved",
    mutants={
        "no size in the denominator": {"coefficient": lambda nu, r: nu / (1 + nu)},
        "a coefficient 1% larger": {"coefficient": lambda nu, r: ONE_PERCENT_MORE * nu / (1 + r * nu)},
    },
)
def woodbury(
    coefficient: Callable[[Any, Any], Any] = lambda nu, r: nu / (1 + r * nu),
) -> Iterator[checks.Check]:
    r"""Our copy has $I_r I_r^\top$, which we read as $\mathbf{1}\mathbf{1}^\top$, as in the proof."""
    yield coq(woodbury, "lemma_a3")

    def matrix(case: Case) -> np.ndarray:
        return np.eye(case.size, dtype=int) + np.full((case.size, case.size), case.nu)

    def claimed(case: Case) -> np.ndarray:
        return matrix(case.replace(nu=-coefficient(case.nu, case.size)))

    cases = strategies.cases(
        size=strategies.sizes(1, 12), nu=strategies.rationals(Fraction(0), Fraction(100))
    )
    yield checks.derivation(
        theory.woodbury(coefficient),
        bind=lambda case: {theory.r: case.size},
        matches=lambda case: matrix(case) @ claimed(case),
        over=cases,
    )
    yield checks.equality(
        lambda case: rational_matrix(matrix(case)).inv(),
        claimed,
        over=cases,
        examples=50,
        name="Exact inversion",
        sides=("inverse by elimination", "closed form"),
        scope="sizes up to 12",
    )
