"""Lemma A.2, part 1: rescalings that keep the network's map keep each sub-regularizer."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from rankproof import checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.numerics import sub_regularizers
from rankproof.strategies import Case
from rankproof.strategies.networks import networks
from rankproof.theory.dropout import lemma_a2_rescaling as theory

from .paths import every_layer, last_factors

FACTORS = st.sampled_from([Fraction(2), Fraction(-1, 3), Fraction(7, 5), Fraction(-1), Fraction(1000)])


def with_factors(network: Case) -> st.SearchStrategy[Case]:
    """A factor for each layer but the last, and one for each hidden unit."""
    hidden = [len(layer) for layer in network.weights[:-1]]
    return strategies.cases(
        **vars(network),
        layers=st.tuples(*(FACTORS for _ in hidden)),
        units=st.tuples(*(st.lists(FACTORS, min_size=width, max_size=width) for width in hidden)),
    )


@claim(
    "dropout.lemma-a2.rescaling",
    title="Rescaling layers or units leaves the regularizer unchanged",
    statement=r"R_l(c_1 T_1 W_1,\; c_2 T_2 W_2 T_1^{-1},\; \dots,\; c_{k+1} W_{k+1} T_k^{-1}) "
    r"= R_l(W_1, \dots, W_{k+1})",
    hypotheses=r"$c_1 \cdots c_{k+1} = 1$, and each $T_j$ is diagonal and invertible. The paper proves the "
    r"case $T_j = I$; rescaling single units is our addition.",
    source="Lemma A.2, part 1",
    uses=["dropout.prop-2.1"],
    expect="proved",
    mutants={
        "outgoing weights by 1/t²": {"outgoing": -2},
        "factors of product 1.01": {"product": Fraction(101, 100)},
    },
)
def rescaling(outgoing: int = -1, product: Fraction = Fraction(1)) -> Iterator[checks.Check]:
    """A path enters and leaves each unit once, so the factors cancel along it."""
    yield coq(rescaling, "lemma_a2_rescaling")

    def original(case: Case) -> Any:
        return sub_regularizers(case.weights, case.cov, keep=case.keep)

    def rescaled(case: Case) -> Any:
        factors = [*case.layers, product / math.prod(case.layers)]
        weights = [factor * layer for factor, layer in zip(factors, case.weights, strict=True)]
        for j, units in enumerate(map(np.array, case.units)):
            weights[j], weights[j + 1] = units[:, None] * weights[j], weights[j + 1] * units**outgoing
        return original(case.replace(weights=weights))

    cases = networks(max_hidden=3, max_width=3, exact=True).flatmap(with_factors)
    yield checks.derivation(
        theory.rescaling(outgoing, product), bind=last_factors, matches=every_layer, over=cases
    )
    yield checks.equality(
        rescaled,
        original,
        over=cases,
        examples=40,
        name="Random rescalings",
        sides=("rescaled", "original"),
        scope="up to 3 hidden layers of up to 3 units",
    )
