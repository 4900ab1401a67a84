"""Proposition 3.3: every map of rank one has an equalized network, whatever the widths."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from hypothesis import strategies as st

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, layers
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.oracles import squared_path_terms, subsets
from rankproof.strategies import Case
from rankproof.theory.dropout import prop_3_3 as theory

from .notation import MAP, NETWORK, of_widths


def maps() -> st.SearchStrategy[Case]:
    return strategies.cases(
        widths=st.lists(st.integers(1, 4), min_size=1, max_size=4),
        u=strategies.vectors((1, 3), exact=True),
        v=strategies.vectors((1, 3), exact=True),
        cov=lambda case: strategies.covariances(len(case.v), exact=True),
    )


def of_factors(case: Case) -> dict[str, Any]:
    return of_widths([len(case.v), *case.widths, len(case.u)]) | {"u": case.u, "v": case.v}


@claim(
    "dropout.prop-3.3",
    title="Every map of rank one has an equalized network",
    statement=Statement(
        r"M = u v^\top, \quad \|P C^{1/2}\|_F = \frac{\|M C^{1/2}\|_*}{\prod_{j \in J} d_j}",
        [
            *NETWORK,
            r"W_1 = \mathbf{1} v^\top",
            r"W_j = \mathbf{1}_{d_j} \mathbf{1}_{d_{j-1}}^\top / d_{j-1} \quad \forall j = 2, \dots, k",
            r"W_{k+1} = u \mathbf{1}^\top / d_k",
            MAP,
            r"J \subseteq [k]",
            r"|J| \ge 1",
            r"t_j \in \{0, 1\}^{d_j} \quad \forall j \in [k]",
            r"\|t_j\|_1 = d_j - (d_j - 1) \mathbb{1}\{j \in J\} \quad \forall j \in [k]",
            r"P = W_{k+1} \prod_{j = k \downarrow 1} (\operatorname{diag}(t_j) W_j)",
            r"C \succeq 0",
        ],
    ),
    source="Proposition 3.3",
    origin="rebuilt",
    expect="proved",
    mutants={
        "sums in place of means": {" / d_{j-1}": "", " / d_k": "", "power": 0},
        "division by the squared width": {"/ d_{j-1}": "/ d_{j-1}^2", "/ d_k": "/ d_k^2", "power": 2},
    },
)
def rank_one(statement: Statement, power: int = 1) -> Iterator[checks.Check]:
    r"""Each layer copies one number to all its units, and the next takes their mean.

    The $t_j$ pick a path: one unit in each layer of $J$, and all units in the other layers. The norm on the
    left is then the path's weight $|\alpha \beta \cdots \beta \gamma|$ of Proposition 2.1.

    The paper's weights have square roots of the widths. They differ from these by one factor for each layer.
    """
    yield coq(rank_one, "prop_3_3")
    yield attack(statement)
    weights = layers(statement, of_factors, "W")

    def paths(case: Case) -> list[Any]:
        """The map, then every path's square times the squared number of paths."""
        network = weights(case)
        terms = [squared_path_terms(network, case.cov, J) for J in subsets(len(case.widths))]
        return [
            network_map(network),
            np.concatenate([each.ravel() * each.size**2 for each in terms]),
        ]

    def claimed(case: Case) -> list[Any]:
        count = np.prod(np.add(case.widths, 1)) - 1
        return [np.outer(case.u, case.v), np.full(count, (case.u @ case.u) * (case.v @ case.cov @ case.v))]

    def last_path(case: Case) -> Any:
        """The square of the one through the last unit of every hidden layer."""
        return squared_path_terms(weights(case), case.cov, range(1, len(case.widths) + 1)).flat[-1]

    def symbols(case: Case) -> dict[Any, Any]:
        *others, last = case.widths
        return {
            theory.u: case.u,
            theory.v: case.v,
            theory.C: case.cov,
            theory.D: math.prod(others),
            theory.b: last,
        }

    yield checks.derivation(theory.rank_one_network(power), bind=symbols, matches=last_path, over=maps())
    yield checks.equality(
        paths,
        claimed,
        over=maps(),
        examples=60,
        name="Every path",
        sides=("the map, and each path times their number, squared", "uvᵀ, and the squared nuclear norm"),
        scope="up to 4 hidden layers of up to 4 units, with ill-conditioned and singular $C$",
    )
