"""Eq. 16: the conjugate of the induced regularizer, with which the proof of Lemma 3.2 starts."""

from collections.abc import Iterator
from itertools import pairwise, product

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, right_side
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.arguments import symmetric_sqrt
from rankproof.strategies import Case

from .bounds import HALF, SIZES, nu, regularizer, tight_and_slack
from .notation import CONJUGATE, INDUCED, LAMBDA, NU, of_shape


@claim(
    "dropout.eq-16",
    title="The conjugate of the induced regularizer is a maximum over networks",
    statement=Statement(
        r"\Theta^*(Y) = \max_W (\langle Y, W_{k+1} \cdots W_1 \rangle - R(W))"
        r" = \frac{\|Y C^{-1/2}\|_2^2}{4 \nu}",
        [*INDUCED, CONJUGATE, LAMBDA, NU],
    ),
    source="Eq. 16, in the proof of Lemma 3.2",
    uses=["dropout.lemma-3.1", "dropout.prop-3.3"],
    expect="proved",
    mutants={"a value 1% higher": {r"4 \nu": r"3.96 \nu"}, "1% lower": {r"4 \nu": r"4.04 \nu"}},
)
def conjugate(statement: Statement) -> Iterator[checks.Check]:
    r"""Lemma 3.1 bounds the maximum from above, and the paper's network of ones meets that bound.

    We add the second equality: the paper needs, and shows, only that the value is a lower bound.
    The paper says that $\Theta^*$ is finite because $\Theta \ge 0$. That is not enough, as $\Theta = 0$
    shows, but the bound of Lemma 3.1 is.
    """
    yield coq(conjugate)
    yield attack(statement, at=[{"W": [1, 1], "Y": 2, "C": 1, r"\theta": HALF}])
    value = right_side(statement, lambda case: of_shape(case) | {"Y": case.dual})
    yield checks.inequality(
        lambda case: _gain(_with_subgradient(case)),
        lambda case: value(_with_subgradient(case)),
        over=tight_and_slack(singular=False, max_condition=100),
        given=lambda case: case.keep < 1,
        examples=40,
        name="No network exceeds it",
        sides=("⟨Y, M⟩ − R", "the value"),
        scope=f"{SIZES}, each at the $Y$ that suits its map best",
    )
    yield checks.equality(
        _gain,
        value,
        at=_networks_of_ones,
        name="The paper's network of ones meets it",
        sides=("⟨Y, M⟩ − R", "the value"),
        scope="random $Y$ and $C$, and up to 3 hidden layers",
    )


def _gain(case: Case) -> float:
    return float(np.sum(case.dual * network_map(case.weights)) - regularizer(case))


def _whitening(case: Case) -> np.ndarray:
    return np.linalg.inv(symmetric_sqrt(case.cov))


def _with_subgradient(case: Case) -> Case:
    """Its Y is a subgradient of ν‖MC^½‖_*², at the network's map."""
    root = symmetric_sqrt(case.cov)
    left, values, right = np.linalg.svd(network_map(case.weights) @ root, full_matrices=False)
    return case.replace(dual=2 * float(nu(case)) * values.sum() * left @ right @ root)


def _networks_of_ones(rng: np.random.Generator) -> Iterator[Case]:
    """For a random Y, the paper's network, with the α at which its parabola peaks."""
    for widths, keep in product([[1], [3], [2, 4], [3, 2, 3]], [0.3, 0.9]):
        spread = rng.standard_normal((4, 4))
        case = Case(dual=rng.standard_normal((3, 4)), cov=spread @ spread.T + np.eye(4), keep=keep)
        left, _, right = np.linalg.svd(case.dual @ _whitening(case))
        first = np.outer(np.ones(widths[0]), right[0] @ _whitening(case))
        middle = [np.ones((above, below)) for below, above in pairwise(widths)]
        last = np.outer(left[:, 0], np.ones(widths[-1]))
        unscaled = case.replace(weights=[first, *middle, last])
        alpha = np.sum(case.dual * network_map(unscaled.weights)) / (2 * regularizer(unscaled))
        yield case.replace(weights=[first, *middle, alpha * last])
