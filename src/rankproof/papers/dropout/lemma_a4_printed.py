"""Two lines of Lemma A.4 as our copy prints them. The lemma stands."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.statements import attack, left_side, right_side
from rankproof.numerics import effective_regularization
from rankproof.numerics.dropout.envelope import shrink_spectrum
from rankproof.strategies import Case

from .bounds import ONE
from .lemma_a4 import DIRECTIONS, GIVEN, IS_OPTIMAL, claimed_optimum, diagonal_case, with_count


@claim(
    "dropout.lemma-a4.printed",
    title="Read as a plain soft threshold, Lemma A.4 can break its own rank limit",
    statement=Statement(r"\sum_{i=1}^p \max(\sigma_i - \alpha(\rho), 0)" + DIRECTIONS + IS_OPTIMAL, GIVEN),
    source="Lemma A.4",
    origin="rebuilt",
    expect="refuted",
    kind="misprint",
    repair="dropout.lemma-a4",
    control={r"\sum_{i=1}^p": r"\sum_{i=1}^\rho"},
)
def soft_threshold(statement: Statement) -> Iterator[checks.Check]:
    r"""The main paper defines $S_\alpha$, and we have only the supplement, so this rests on our reading.

    If the rank limit binds, a value beyond the first $r$ may still exceed the threshold. The plain soft
    threshold keeps it, and its result is too high in rank to be a candidate. The proof keeps only the top
    $\rho$ values, which is right.
    """
    yield attack(statement, at=[diagonal_case(1, [[0, 0], [0, 0]])])

    def symbols(case: Case) -> dict[str, Any]:
        eye, nu = np.eye(len(case.spectrum), dtype=int), effective_regularization(case.widths, keep=case.keep)
        return with_count({"U": eye, r"\sigma": case.spectrum, "V": eye, "C": eye}, nu, min(case.widths))

    def optimum(case: Case) -> np.ndarray:
        nu = effective_regularization(case.widths, keep=case.keep)
        return np.diag(shrink_spectrum(case.spectrum, nu=nu, rank=min(case.widths)))

    printed = left_side(claimed_optimum(statement), symbols, exact=True)
    example = [Case(spectrum=[2 * ONE, ONE], widths=[1], keep=Fraction(2, 3))]
    scope = r"$C = I$ and a diagonal $\bar{M}$"
    yield checks.equality(
        printed, optimum, at=example, name="The map", sides=("soft threshold", "optimum"), scope=scope
    )
    yield checks.inequality(
        lambda case: int(np.count_nonzero(printed(case))),
        lambda case: min(case.widths),
        at=example,
        name="Its rank",
        sides=("rank after the soft threshold", "rank limit"),
        scope=scope,
    )


@claim(
    "dropout.lemma-a4.sum.printed",
    title="One step in Lemma A.4's proof lacks a factor ρ",
    statement=Statement(
        r"\sum_{i=1}^\rho (\sigma_i - \alpha) = \left(1 - \frac{\nu\rho}{1 + \rho\nu}\right) \kappa",
        given=[
            r"\sigma \in \mathbb{R}^\rho, \nu > 0",
            r"\kappa = \frac{1}{\rho} \sum_{i=1}^\rho \sigma_i, \alpha = \frac{\nu\rho\kappa}{1 + \rho\nu}",
            r"\sigma_i > \alpha",
        ],
    ),
    source="The last display in the proof of Lemma A.4",
    expect="refuted",
    kind="misprint",
    repair="dropout.lemma-a4",
    control={r"\kappa": r"\rho\kappa"},
)
def middle_term(statement: Statement) -> Iterator[checks.Check]:
    r"""The $\sigma_i$ are the top singular values of $\bar{M}$. The optimum has $\sigma_i - \alpha$.

    The term should end in $\rho\kappa$. Its neighbours are right, and nothing uses it.
    """
    yield checks.equality(
        right_side(statement, lambda case: {r"\sigma": case.spectrum, r"\nu": case.nu}, exact=True),
        lambda case: sum(shrink_spectrum(case.spectrum, nu=case.nu)),
        at=[Case(spectrum=[ONE, ONE], nu=ONE)],
        given=lambda case: all(shrink_spectrum(case.spectrum, nu=case.nu)),
        name="Two equal singular values",
        sides=("as printed", "the sum"),
    )
