"""Lemma A.2, part 3: the induced regularizer depends on the singular values of MC^½ alone."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.numerics import dropout_regularizer, induced_regularizer
from rankproof.numerics.dropout.arguments import symmetric_sqrt
from rankproof.numerics.dropout.direct_search import ACCURACY, searched_minimum
from rankproof.strategies import Case
from rankproof.theory.dropout import lemma_a2_spectral as theory

from .bounds import HALF, ONE, ONE_PERCENT_MORE
from .notation import FITS, MASKS, NETWORK, RATE, THETA, R


def with_rotations(network: Case) -> st.SearchStrategy[Case]:
    inputs, outputs = network.weights[0].shape[1], len(network.weights[-1])
    return strategies.cases(
        weights=network.weights,
        keep=network.keep,
        moment=strategies.covariances_with_roots(inputs, exact=True, singular=False),
        left=strategies.orthogonal(outputs, exact=True),
        right=strategies.orthogonal(inputs, exact=True),
    )


@claim(
    "dropout.lemma-a2.spectral",
    title="The induced regularizer depends on singular values alone",
    statement=Statement(
        r"\Theta(U M V, I) = \Theta(M, I), \quad \Theta(M, C) = \Theta(M C^{1/2}, I)",
        [
            *NETWORK,
            *MASKS,
            R.replace("R(W)", "R(W, C)"),
            THETA.replace("(M)", "(M, C)").replace("R(W)", "R(W, C)"),
            r"M \in \mathbb{R}^{d_{k+1} \times d_0}",
            r"U \text{ orthogonal}, V \text{ orthogonal}",
            r"C \succ 0",
            FITS,
            RATE,
        ],
    ),
    source="Lemma A.2, part 3",
    uses=["dropout.recursion"],
    expect="proved",
    mutants={
        "C in place of its root": {"M C^{1/2}": "M C", "root_power": 2},
        "U stretches by 1%": {"U M V": "1.01 U M V", "stretch": ONE_PERCENT_MORE},
    },
)
def spectral(root_power: int = 1, stretch: Fraction = ONE) -> Iterator[checks.Check]:
    """Dropout acts between the layers, so it cannot see a rotation of the inputs or of the outputs.

    The paper states the first equation, for matrices with the same singular values. We add the second.
    """
    yield coq(spectral)

    def transformed(case: Case) -> Fraction:
        first, *between, last = case.weights
        first = first @ np.linalg.matrix_power(case.moment.root, root_power) @ case.right
        return Fraction(dropout_regularizer([first, *between, stretch * case.left @ last], keep=case.keep))

    def from_spectrum(case: Case) -> float:
        whitened = case.matrix @ np.linalg.matrix_power(symmetric_sqrt(case.cov), root_power)
        values = float(stretch) * np.linalg.svd(whitened, compute_uv=False)
        return induced_regularizer(np.diag(values), case.widths, keep=case.keep).upper

    def symbols(case: Case) -> dict[Any, Any]:
        return {theory.W: case.weights[0], theory.A: case.moment.root}

    cases = strategies.networks(max_width=3, exact=True).flatmap(with_rotations)
    yield checks.derivation(
        theory.spectral(root_power, stretch),
        bind=symbols,
        matches=lambda case: case.weights[0] @ case.moment.cov @ case.weights[0].T,
        over=cases,
    )
    yield checks.equality(
        transformed,
        lambda case: dropout_regularizer(case.weights, case.moment.cov, keep=case.keep),
        over=cases,
        examples=30,
        name="Corresponding networks",
        sides=("R after whitening and rotating", "R"),
        scope="up to 3 hidden layers of up to 3 units",
    )
    yield checks.equality(
        lambda case: searched_minimum(case.matrix, case.widths, case.cov, keep=case.keep),
        from_spectrum,
        at=[
            Case(matrix=np.array([[1, 2], [-1, 1]]), cov=np.array([[2, 1], [1, 1]]), widths=widths, keep=HALF)
            for widths in ([3], [2, 2])
        ],
        rtol=ACCURACY,
        name="Direct minimization",
        sides=("least R found for M and C", "Θ of the diagonal matrix of singular values"),
    )
