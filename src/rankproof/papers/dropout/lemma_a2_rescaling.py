"""Lemma A.2, part 1: rescalings that keep the network's map keep each sub-regularizer."""

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, layers
from rankproof.numerics import sub_regularizers
from rankproof.strategies import Case
from rankproof.strategies.networks import networks
from rankproof.theory.dropout import lemma_a2_rescaling as theory

from .notation import RATE, REGULARIZER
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
    statement=Statement(
        "R(V) = R(W)",
        [
            *REGULARIZER,
            r"V_j \in \mathbb{R}^{d_j \times d_{j-1}} \quad \forall j \in [k + 1]",
            r"t_j \in \mathbb{R}^{d_j} \quad \forall j = 0, \dots, k + 1",
            r"c \in \mathbb{R}^{k+1}",
            r"V_j = c_j \operatorname{diag}(t_j) W_j \operatorname{diag}(t_{j-1})^{-1}"
            r" \quad \forall j \in [k + 1]",
            r"t_0 = \mathbf{1}, t_{k+1} = \mathbf{1}",
            r"\prod_{j=1}^{k+1} c_j = 1",
            r"C \succeq 0",
            RATE,
        ],
    ),
    source="Lemma A.2, part 1",
    uses=["dropout.prop-2.1"],
    expect="proved",
    mutants={
        "outgoing weights by 1/t²": {"^{-1}": "^{-2}", "outgoing": -2},
        "factors of product 2": {"c_j = 1": "c_j = 2", "product": Fraction(2)},
    },
)
def rescaling(
    statement: Statement, outgoing: int = -1, product: Fraction = Fraction(1)
) -> Iterator[checks.Check]:
    r"""A path enters and leaves each unit once, so the factors cancel along it.

    The paper says this of each $R_l$, which is the same, as $R$ is a polynomial in $\lambda$ whose terms
    are the $R_l$. It proves the case $t_j = \mathbf{1}$, and rescaling single units is our addition.
    """
    yield coq(rescaling)
    yield attack(statement)

    def original(case: Case) -> Any:
        return sub_regularizers(case.weights, case.cov, keep=case.keep)

    def symbols(case: Case) -> dict[str, Any]:
        units = [np.ones(len(case.cov)), *case.units, np.ones(len(case.weights[-1]))]
        return {"W": case.weights, "c": [*case.layers, product / math.prod(case.layers)], "t": units}

    rescaled = layers(statement, symbols, "V")
    cases = networks(max_hidden=3, max_width=3, exact=True).flatmap(with_factors)
    yield checks.derivation(
        theory.rescaling(outgoing, product), bind=last_factors, matches=every_layer, over=cases
    )
    yield checks.equality(
        lambda case: original(case.replace(weights=rescaled(case))),
        original,
        over=cases,
        examples=40,
        name="Random rescalings",
        sides=("rescaled", "original"),
        scope="up to 3 hidden layers of up to 3 units",
    )
