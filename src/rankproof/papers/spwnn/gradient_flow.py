"""Gradient flow from balanced layers, and the separation of large from small singular values with depth."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from scipy.integrate import solve_ivp

from rankproof import Statement, checks, claim, strategies
from rankproof.checks.coq import coq
from rankproof.figures import Plot, Series
from rankproof.numerics.spwnn import dynamics
from rankproof.numerics.spwnn.majorization import loss_gradient
from rankproof.strategies import Case
from rankproof.theory import Derivation
from rankproof.theory.spwnn import gradient_flow as theory

from . import runs
from .cases import separated_matrix, table_with_gaps


@claim(
    "spwnn.gradient-flow",
    title="From balanced layers, gradient flow speeds up large singular values",
    statement=r"\dot M = -\sum_j (MM^\top)^{\frac{N-j}{N}}\,\nabla L\,(M^\top M)^{\frac{j-1}{N}}, \quad "
    r"\dot\sigma_i = -N\sigma_i^{2-2/N}\,u_i^\top \nabla L\,v_i",
    hypotheses=r"$\dot M_j = -\nabla_j L$, and $M_{j+1}^\top M_{j+1} = M_j M_j^\top$ at the start. For "
    r"$\dot\sigma_i$, that singular value is simple and nonzero.",
    source="Arora, Cohen, Hu and Luo (2019), on which Lemma 1 builds",
    origin="rebuilt",
    uses=["spwnn.lemma-1"],
    expect="proved",
    mutants={"exponent 2 − 1/N": {"order": 1}, "layers 5% out of balance": {"tilt": 1.05}},
)
def gradient_flow(order: int = 2, tilt: float = 1.0) -> Iterator[Any]:
    """In this setting the powers in the paper's Eq. 3 are right: no Adam, and balanced layers."""
    yield coq(gradient_flow, "gradient_flow")

    def start(matrix: np.ndarray, table: np.ndarray, depth: int) -> Case:
        layers = dynamics.balanced_layers(matrix, depth)
        layers[0] = layers[0] * tilt
        layers[-1] = layers[-1] / tilt
        return Case(layers=layers, table=table, optimizer="sgd")

    def starts(rng: np.random.Generator) -> list[Case]:
        shapes = {1: (2, 3), 2: (3, 2), 3: (3, 3), 4: (2, 4), 5: (2, 2)}
        return [
            start(separated_matrix(rng, *s), table_with_gaps(rng, *s), depth) for depth, s in shapes.items()
        ]

    yield checks.derivation(
        theory.gradient_flow(order),
        bind=lambda c: {theory.sigma: c.sigma, theory.depth: c.depth, theory.pull: 1},
        matches=lambda c: -_measured_gain(c.sigma, c.depth),
        over=strategies.cases(sigma=strategies.rationals(Fraction(1, 10), 5), depth=strategies.sizes(1, 6)),
    )

    def law(c: Case) -> np.ndarray:
        matrix, depth = dynamics.end_to_end(c.layers), len(c.layers)
        gradient = loss_gradient(matrix, c.table)
        gains = depth * np.linalg.svdvals(matrix) ** (2 - order / depth)
        motion = dynamics.balanced_velocity(matrix, gradient, depth)
        return np.concatenate([dynamics.vec(motion), -gains * dynamics.singular_velocity(matrix, gradient)])

    yield runs.first_step(law, at=starts, name="Real steps", scope="torch's SGD, depths 1 to 5")
    example = start(dynamics.end_to_end(runs.EXAMPLE.layers), runs.EXAMPLE.table, 3)
    yield checks.empirical(
        lambda _: _against_the_solved_flow(example),
        scope="a 3 × 3 completion at depth 3: torch's SGD on the layers, against the equation solved for $M$ "
        "alone",
        name="Whole trajectories",
    )


_SEPARATION = Statement(
    r"\frac{\gamma_{N+1}(\sigma)}{\gamma_{N+1}(s)} > \frac{\gamma_N(\sigma)}{\gamma_N(s)}",
    given=[r"N \in \mathbb{N}", r"\gamma_N(\sigma) = N \sigma^{2 - 2/N}", r"\sigma > s > 0"],
)


@claim(
    "spwnn.depth-separates",
    title="Depth favours large singular values over small ones",
    statement=_SEPARATION,
    source="Section 4, below Lemma 1",
    origin="rebuilt",
    uses=["spwnn.gradient-flow"],
    expect="proved",
    mutants={
        "exponent without the depth": {"2 - 2/N": "2"},
        "the gain itself grows": {r"{\gamma_{N+1}(s)}": "{1}", r"{\gamma_N(s)}": "{1}"},
        "the gain never falls": {"order": 0},
    },
)
def depth_separates(statement: Statement, order: int = 2) -> Iterator[Any]:
    r"""The paper says that the implicit regularization grows with depth. It does so as a ratio.

    The gain $\gamma_N$ is that of gradient flow from balanced layers. It need not grow itself: at
    $\sigma = 0.1$ it is 1, 0.2 and 0.126 at the depths 1, 2 and 5.
    """
    yield coq(depth_separates)
    proof = Derivation(goal=statement)
    proof.holds(
        r"(\sigma/s)^{2 - 2/N} < (\sigma/s)^{2 - 2/(N+1)}", "One more layer raises the ratio's exponent."
    )
    yield checks.derivation(proof, name="The statement")

    def measured(c: Case) -> list[float]:
        return [
            _measured_gain(c.ratio * c.small, n) / _measured_gain(c.small, n) for n in (c.depth + 1, c.depth)
        ]

    yield checks.equality(
        measured,
        lambda c: checks.sides_of(statement, {r"\sigma": c.ratio * c.small, "s": c.small, "N": c.depth}),
        over=strategies.cases(
            small=strategies.reals(0.01, 0.5), ratio=strategies.reals(1.1, 10), depth=strategies.sizes(1, 6)
        ),
        examples=30,
        name="Gains computed from the layers",
        sides=("their ratios", "the two sides"),
    )
    yield checks.inequality(
        lambda c: theory.gain(c.sigma, c.deep, order),
        lambda c: theory.gain(c.sigma, c.shallow, order),
        strict=True,
        certificate=True,
        at=[Case(sigma=Fraction(1, 10), shallow=1, deep=2), Case(sigma=Fraction(1, 10), shallow=2, deep=5)],
        name="The gain itself can fall",
        sides=("gain of the deeper network", "gain of the shallower one"),
    )
    sigma = np.geomspace(0.01, 10, 13)
    gains = [
        Series(f"depth {depth}", sigma.tolist(), dynamics.gain(sigma, depth).tolist()) for depth in (1, 2, 5)
    ]
    yield checks.figure(
        lambda _: Plot("Depth steepens the gain", "singular value", "gain", gains, True, True)
    )


def _measured_gain(sigma: Any, depth: int) -> float:
    """The speed of a 1 × 1 product under a unit gradient, from its layers and without the closed form."""
    layers = dynamics.balanced_layers(np.array([[float(sigma)]]), depth)
    return float(-dynamics.velocity(layers, np.ones((1, 1)))[0, 0])


def _against_the_solved_flow(case: Case) -> checks.Finding:
    start, depth, duration = dynamics.end_to_end(case.layers), len(case.layers), 0.1

    def field(_: float, entries: np.ndarray) -> np.ndarray:
        matrix = entries.reshape(start.shape)
        return dynamics.balanced_velocity(matrix, loss_gradient(matrix, case.table), depth).ravel()

    solved = (
        solve_ivp(field, (0, duration), start.ravel(), rtol=1e-8, atol=1e-10).y[:, -1].reshape(start.shape)
    )
    trained = [runs.train(case, rate=duration / steps, steps=steps) for steps in runs.STEPS]
    errors = [np.linalg.norm(run.matrices[-1] - solved) / np.linalg.norm(solved - start) for run in trained]
    return runs.in_step([run.rate for run in trained], {"M": errors}, "learning rate")
