"""A network of one layer has no implicit bias."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, right_side
from rankproof.numerics.spwnn import dynamics
from rankproof.numerics.spwnn.majorization import loss_gradient
from rankproof.strategies import Case
from rankproof.theory.spwnn import depth_one as theory

from .cases import exact_networks, separated_matrix, table_with_gaps
from .runs import train


@claim(
    "spwnn.depth-one",
    title="With one layer and no penalty, hidden entries never move",
    statement=Statement(
        r"\operatorname{vec}(\dot{M}) = -G \operatorname{vec}(\nabla L(M)), \quad \dot{M}_{a,b} = 0",
        [
            r"M, \dot{M}, S, Y \in \mathbb{R}^{m \times n}",
            r"\Omega \subseteq [m] \times [n]",
            r"a, b \in \mathbb{N}",
            r"L(X) = \|P_\Omega(X - Y)\|_F^2",
            r"\dot{M} = -S \odot \nabla L(M)",
            r"G = \operatorname{diag}(\operatorname{vec}(S))",
            r"(a, b) \notin \Omega",
        ],
    ),
    source="Section 4, below Theorem 1",
    uses=["spwnn.lemma-1"],
    expect="proved",
    mutants={
        "G squared": {"-G": "-G^2", "power": 2},
        "two layers": {"depth": 2},
        "with a penalty": {r"Y)\|_F^2": r"Y)\|_F^2 + \|X\|_F^2", "mu": 0.1},
    },
)
def depth_one(statement: Statement, power: int = 1, depth: int = 1, mu: float = 0.0) -> Iterator[Any]:
    r"""At depth 1, Lemma 1's $Q$ is $G$. $\Omega$ is the set of seen entries.

    This is why the plain network of depth 1 predicts nothing in Table 2: it keeps its initial values.
    """
    yield coq(depth_one)
    yield attack(statement)

    def problems(rng: np.random.Generator) -> Iterator[Case]:
        for shape in ((2, 2), (3, 4), (5, 3)):
            yield Case(
                matrix=separated_matrix(rng, *shape),
                table=table_with_gaps(rng, *shape),
                scale=rng.random(shape),
            )

    yield checks.derivation(
        theory.depth_one(power),
        bind=lambda c: {
            theory.M: c.matrix,
            theory.target: np.nan_to_num(c.table),
            theory.seen: 1 - np.isnan(c.table),
            theory.scale: c.scale,
        },
        matches=lambda c: dynamics.velocity([c.matrix], loss_gradient(c.matrix, c.table), [c.scale]),
        at=problems,
    )

    def symbols(c: Case) -> dict[str, Any]:
        """With every entry seen, and the Y at which L has the case's gradient."""
        (matrix,), (scale,) = c.layers, c.scales
        seen = np.ones(matrix.shape, dtype=int)
        return {"M": matrix, "S": scale, "Y": matrix - c.gradient / 2, r"\Omega": seen}

    yield checks.equality(
        lambda c: -dynamics.preconditioner(c.layers, c.scales) @ dynamics.vec(c.gradient),
        right_side(statement, symbols, link=0, exact=True),
        over=exact_networks(depth=(1, 1)),
        examples=20,
        name="Q is G",
        sides=("the velocity by the library's Q", "by G"),
    )

    def trained(c: Case) -> np.ndarray:
        layers = dynamics.balanced_layers(c.matrix, depth)
        run = c.replace(layers=layers, optimizer="adam", mu=mu, p=0.5, threshold=10.0, frozen=False)
        return train(run, rate=0.01, steps=10, momentum=0.9).matrices[-1]

    yield checks.equality(
        lambda c: trained(c)[np.isnan(c.table)],
        lambda c: c.matrix[np.isnan(c.table)],
        at=problems,
        name="Hidden entries under torch's Adam",
        sides=("after training", "at the start"),
        scope="ten steps, with momentum",
        method="training",
    )
