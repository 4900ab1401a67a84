"""The conjugate of a squared spectral norm, which the proof of Lemma 3.2 uses."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, right_side
from rankproof.numerics.dropout.convex import RESULT_ACCURACY, spectral_conjugate
from rankproof.strategies import Case
from rankproof.theory.dropout import conjugate_pair as theory


def problems(rng: np.random.Generator) -> Iterator[Case]:
    for rows, columns in [(1, 1), (1, 3), (3, 2), (3, 3), (2, 4), (4, 4)]:
        spread = rng.integers(-1, 2, (columns, columns))
        yield Case(
            matrix=rng.integers(1, 4, (rows, columns)) * rng.choice([-1, 1], (rows, columns)),
            metric=spread @ spread.T + np.eye(columns, dtype=int),
            beta=Fraction(int(rng.integers(1, 9)), 4),
        )


@claim(
    "dropout.conjugate-pair",
    title="The squared spectral and nuclear norms are conjugate",
    statement=Statement(
        r"\sup_Y (\langle Y, M \rangle - \beta \|Y A\|_2^2) = \frac{\|M A^{-1}\|_*^2}{4 \beta}",
        [r"\beta > 0", r"A \succ 0"],
    ),
    source="The end of the proof of Lemma 3.2",
    expect="proved",
    mutants={
        "8β in place of 4β": {r"4 \beta": r"8 \beta", "denominator": 8},
        "A in place of its inverse": {"A^{-1}": "A"},
    },
)
def conjugate_pair(statement: Statement, denominator: int = 4) -> Iterator[checks.Check]:
    """The paper derives the upper bound and takes its attainment as standard. The maximizer is added here."""
    yield coq(conjugate_pair)
    yield attack(statement)

    def spectrum(case: Case) -> np.ndarray:
        return np.linalg.svd(case.matrix @ np.linalg.inv(case.metric), compute_uv=False)

    def at_maximizer(case: Case) -> float:
        inverse = np.linalg.inv(case.metric)
        left, values, right = np.linalg.svd(case.matrix @ inverse, full_matrices=False)
        best = values.sum() / float(2 * case.beta) * left @ right @ inverse
        return float(np.sum(best * case.matrix) - case.beta * np.linalg.norm(best @ case.metric, 2) ** 2)

    def meanings(case: Case) -> dict[str, Any]:
        """At the direction of the maximizer, where Hölder's inequality has no room to spare."""
        inverse = np.linalg.inv(case.metric)
        left, values, right = np.linalg.svd(case.matrix @ inverse, full_matrices=False)
        dual = left @ right @ inverse
        return {
            "p": np.sum(dual * case.matrix),
            "t": np.linalg.norm(dual @ case.metric, 2),
            "N": values.sum(),
        }

    def symbols(case: Case) -> dict[Any, Any]:
        return {theory.s: spectrum(case), theory.beta: case.beta}

    yield checks.derivation(
        theory.conjugate_pair(denominator), bind=symbols, means=meanings, matches=at_maximizer, at=problems
    )
    yield checks.equality(
        lambda case: spectral_conjugate(case.matrix, case.metric, beta=case.beta),
        right_side(statement, lambda case: {"M": case.matrix, "A": case.metric, r"\beta": case.beta}),
        at=problems,
        rtol=RESULT_ACCURACY,
        method="convex",
        name="cvxpy",
        sides=("supremum found by the solver", "closed form"),
        scope="matrices up to 4 × 4",
    )
