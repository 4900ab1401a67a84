"""Proposition 3.3: every map of rank one has an equalized network, whatever the widths."""

import math
from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from hypothesis import strategies as st

from rankproof import checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.oracles import squared_path_terms, subsets
from rankproof.strategies import Case
from rankproof.theory.dropout import prop_3_3 as theory

from .bounds import ONE


def maps() -> st.SearchStrategy[Case]:
    return strategies.cases(
        widths=st.lists(st.integers(1, 4), min_size=1, max_size=4),
        u=strategies.vectors((1, 3), exact=True),
        v=strategies.vectors((1, 3), exact=True),
        cov=lambda case: strategies.covariances(len(case.v), exact=True),
    )


@claim(
    "dropout.prop-3.3",
    title="Every map of rank one has an equalized network",
    statement=r"W_1 = \mathbf{1}v^\top,\ W_i = \frac{\mathbf{1}\mathbf{1}^\top}{d_{i-1}},\ W_{k+1} = "
    r"\frac{u\mathbf{1}^\top}{d_k} \implies M = uv^\top,\quad |\alpha\beta\cdots\beta\gamma| = "
    r"\frac{\|MC^{1/2}\|_*}{\prod_{j \in J} d_j}",
    hypotheses=r"Any widths and any $C \succeq 0$, for every non-empty set $J$ of hidden layers and every "
    "path through it.",
    source="Proposition 3.3",
    origin="rebuilt",
    expect="proved",
    mutants={"sums in place of means": {"power": 0}, "division by the squared width": {"power": 2}},
)
def rank_one(power: int = 1) -> Iterator[checks.Check]:
    """Each layer copies one number to all its units, and the next takes their mean.

    The paper's weights have square roots of the widths. They differ from these by one factor for each layer.
    """
    yield coq(rank_one, "prop_3_3")

    def weights(case: Case) -> list[np.ndarray]:
        shapes = pairwise([*case.widths, 1])
        *between, last = (np.full((above, below), Fraction(1, below**power)) for below, above in shapes)
        return [np.outer([ONE] * case.widths[0], case.v), *between, case.u[:, None] @ last]

    def paths(case: Case) -> list[Any]:
        """The map, then every path's square times the squared number of paths."""
        layers = weights(case)
        terms = [squared_path_terms(layers, case.cov, J) for J in subsets(len(case.widths))]
        return [network_map(layers), np.concatenate([squares.ravel() * squares.size**2 for squares in terms])]

    def claimed(case: Case) -> list[Any]:
        count = np.prod(np.add(case.widths, 1)) - 1
        return [np.outer(case.u, case.v), np.full(count, (case.u @ case.u) * (case.v @ case.cov @ case.v))]

    def symbols(case: Case) -> dict[Any, Any]:
        *others, last = case.widths
        return {
            theory.u: case.u,
            theory.v: case.v,
            theory.C: case.cov,
            theory.D: math.prod(others),
            theory.b: last,
        }

    yield checks.derivation(
        theory.rank_one_network(power),
        bind=symbols,
        matches=lambda case: squared_path_terms(weights(case), case.cov, range(1, len(case.widths) + 1)).flat[
            -1
        ],
        over=maps(),
    )
    yield checks.equality(
        paths,
        claimed,
        over=maps(),
        examples=60,
        name="Every path",
        sides=("the map, and each path times their number, squared", "uvᵀ, and the squared nuclear norm"),
        scope="up to 4 hidden layers of up to 4 units, with ill-conditioned and singular $C$",
    )
