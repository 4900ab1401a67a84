"""Theorem 2.6 and its upper half, Lemma 3.2: the convex envelope of the induced regularizer."""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.closing import closes
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, right_side
from rankproof.numerics import dropout_regularizer, equalized_network
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.arguments import symmetric_sqrt
from rankproof.strategies import Case
from rankproof.theory.dropout import thm_2_6 as theory

from .bounds import HALF, ONE, ONE_PERCENT_MORE, SIZES, hidden, nu, nuclear, regularizer, tight_and_slack
from .notation import ENVELOPE, FALSE_NU, of_map

NETWORKS = tight_and_slack(singular=False, max_condition=100)
ONE_UNIT = {"W": [1, 1], "X": 1, "M": 1, "C": ONE / 4, r"\theta": HALF}


def symbols(case: Case) -> dict[Any, Any]:
    return {theory.nu: nu(case), theory.N: nuclear(case)}


def _meanings(case: Case) -> dict[Any, Any]:
    """M is the mixture of 4M/3 and M/3, on which the triangle inequality has no room to spare."""
    first, second = (
        nuclear(case.replace(weights=[t * case.weights[0], *case.weights[1:]])) for t in (4 / 3, 1 / 3)
    )
    mixed = {"w": Fraction(2, 3), "N_1": first, "N_2": second}
    return symbols(case) | mixed | {theory.envelope: mixture(case), theory.beta: 1 / (4 * nu(case))}


def mixture(case: Case) -> float:
    """The mean R of networks of rank one whose maps average to M. No convex minorant of Θ exceeds it."""
    root = symmetric_sqrt(case.cov)
    left, values, right = np.linalg.svd(network_map(case.weights) @ root, full_matrices=False)
    mean = 0.0
    for u, value, v in zip(left.T, values, right, strict=True):
        if value > 0:
            part = equalized_network(
                values.sum() * np.outer(u, np.linalg.solve(root, v)), hidden(case), case.cov
            )
            mean += value / values.sum() * regularizer(case.replace(weights=part))
    return mean


@claim(
    "dropout.lemma-3.2",
    title="The convex envelope is at most the squared nuclear norm, times ν",
    statement=Statement(r"\Theta^{**}(M) \le \nu \|M C^{1/2}\|_*^2", ENVELOPE),
    source="Lemma 3.2",
    origin="rebuilt",
    uses=["dropout.recursion", "dropout.nu-product", "dropout.conjugate-pair"],
    expect="proved",
    mutants={"a bound 1% lower": {r"\nu \|": r"0.99 \nu \|", "factor": Fraction(99, 100)}},
)
def upper_bound(statement: Statement, factor: Fraction = ONE) -> Iterator[checks.Check]:
    r"""A network of ones bounds the conjugate $\Theta^*$ from below. The paper's $\rho/D^2$ is $\nu$."""
    yield coq(upper_bound)

    def all_ones(case: Case) -> list[np.ndarray]:
        return [np.full((above, below), ONE) for below, above in pairwise([1, *hidden(case), 1])]

    yield checks.derivation(
        theory.all_ones_bound(factor), bind=symbols, means=_meanings, matches=mixture, over=NETWORKS
    )
    yield checks.equality(
        lambda case: dropout_regularizer(all_ones(case), keep=case.keep),
        right_side(statement, lambda case: of_map(case.replace(weights=all_ones(case), cov=1))),
        over=tight_and_slack(max_hidden=5, singular=False, max_condition=100),
        examples=20,
        name="The network of ones",
        sides=("its R, which is ρ", "the bound at its map, which is νD²"),
        scope="up to 5 hidden layers of up to 4 units",
    )


@claim(
    "dropout.thm-2.6",
    title="The convex envelope of dropout's regularizer is a squared nuclear norm",
    statement=Statement(r"\Theta^{**}(M) = \nu \|M C^{1/2}\|_*^2", ENVELOPE),
    source="Theorem 2.6",
    origin="rebuilt",
    uses=["dropout.lemma-3.1", "dropout.lemma-3.2"],
    expect="proved",
    mutants={
        "an envelope 1% higher": {r"\nu \|": r"1.01 \nu \|", "factor": ONE_PERCENT_MORE},
        "no second moment": {"M C^{1/2}": "M"},
        "another ν": FALSE_NU,
    },
)
def envelope(statement: Statement, factor: Fraction = ONE) -> Iterator[checks.Check]:
    """It lies below every network's $R$, and equals the mean $R$ of networks whose maps average to $M$."""
    yield coq(envelope)
    yield attack(statement, at=[ONE_UNIT])
    claimed = right_side(statement, of_map)

    yield checks.derivation(
        theory.envelope_sandwich(factor), bind=symbols, means=_meanings, matches=mixture, over=NETWORKS
    )
    yield checks.inequality(
        claimed,
        regularizer,
        over=NETWORKS,
        examples=40,
        name="It lies below Θ",
        sides=("claimed envelope", "R"),
        scope=SIZES,
    )
    yield checks.equality(
        claimed,
        mixture,
        over=NETWORKS,
        examples=40,
        name="No convex function below Θ is larger",
        sides=("claimed envelope", "mean R of networks whose maps average to M"),
        scope=SIZES,
    )


@claim(
    "dropout.thm-2.6.printed",
    title="The last line of Theorem 2.6's proof drops the second moment",
    statement=Statement(r"\Theta^{**}(M) = \nu \|M\|_*^2", ENVELOPE),
    source="The last line of the proof of Theorem 2.6",
    expect="refuted",
    kind="misprint",
    repair="dropout.thm-2.6",
    control={r"\|M\|": r"\|M C^{1/2}\|"},
)
def printed(statement: Statement) -> Iterator[checks.Check]:
    r"""The line above it has $MC^{1/2}$, as does every later use, and the two agree at $C = I$.

    The factor may have been lost in our copy of the text.
    """
    one = np.array([[ONE]])
    yield attack(statement, at=[ONE_UNIT])
    proof = theory.scalar_envelope()
    yield checks.derivation(proof, partial="the true envelope at the counterexample")
    yield checks.equality(
        right_side(statement, of_map, exact=True),
        regularizer,
        at=[Case(weights=[one, one], cov=4 * one, keep=HALF)],
        given=lambda case: (
            [layer.shape for layer in case.weights] == [(1, 1)] * 2 and case.cov.item() > 0 and closes(proof)
        ),
        name="A network of one unit",
        sides=("as printed", "the envelope"),
    )
