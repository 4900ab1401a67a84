"""Lemma 1, repaired: how the product of the layers and its singular values move."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack
from rankproof.numerics.spwnn import dynamics
from rankproof.numerics.spwnn.dynamics import vec
from rankproof.numerics.spwnn.majorization import loss_gradient
from rankproof.strategies import Case
from rankproof.theory.spwnn import lemma_1 as theory

from . import runs
from .cases import exact_networks, separated_matrix
from .notation import FLOW, LAYERS, LOSS, PRECONDITIONER, VELOCITY


def law(case: Case, *, power: int = 1, printed: bool = False, transposed: bool = False) -> np.ndarray:
    """The lemma's velocities of M and σ. The keywords turn it into one of its near misses."""
    matrix, scales = dynamics.end_to_end(case.layers), [scale**power for scale in case.scales]
    q = (dynamics.printed_preconditioner if printed else dynamics.preconditioner)(case.layers, scales)
    motion = runs.moved_by(q, loss_gradient(matrix, case.table))
    return runs.state_velocity(matrix, motion, transposed=transposed)


LAW = VELOCITY + r" = -Q \operatorname{vec}(\nabla L(X(0))), \quad Q \succeq 0"


@claim(
    "spwnn.lemma-1",
    title="Depth and Adam's scaling act on the gradient through one positive semi-definite matrix",
    statement=Statement(LAW, [*LAYERS, LOSS, FLOW, *PRECONDITIONER]),
    source="Lemma 1, repaired",
    origin="rebuilt",
    expect="proved",
    mutants={
        "G squared": {") G_j (": ") G_j^2 (", "power": 2},
        "Q as printed": {"printed": True},
        "u and v exchanged": {"transposed": True},
        "scales of either sign": {r"\ge 0": r"\ge -3", "lowest_scale": -3},
    },
)
def lemma_1(
    statement: Statement,
    power: int = 1,
    printed: bool = False,
    transposed: bool = False,
    lowest_scale: int = 0,
) -> Iterator[Any]:
    """$X(t)$ is the product of the layers along their tangents, so $X'(0)$ is its velocity.

    This form holds at every depth, and the layers need not be balanced. It covers gradient descent, and Adam
    without momentum, in the limit of small learning rates. vec stacks columns.
    """
    yield coq(lemma_1)
    yield attack(statement)
    yield checks.derivation(
        theory.velocity(power),
        bind=_middle_layer,
        matches=_its_share,
        over=exact_networks(depth=(3, 3)),
        examples=4,
    )

    def q(c: Case) -> np.ndarray:
        return dynamics.preconditioner(c.layers, [scale**power for scale in c.scales])

    yield checks.equality(
        lambda c: np.ravel(checks.sides_of(statement, {"W": c.layers, "S": c.scales})[0]),
        lambda c: dynamics.preconditioner(c.layers, c.scales).ravel(),
        over=exact_networks(),
        examples=10,
        name="The library's Q",
        sides=("Q", "the library's"),
        scope="depths 1 to 4, widths 1 to 3",
    )

    def product_rule(c: Case) -> np.ndarray:
        steps = zip(c.scales, dynamics.layer_gradients(c.layers, c.gradient), strict=True)
        moved = (
            [*c.layers[:j], -scale * slope, *c.layers[j + 1 :]] for j, (scale, slope) in enumerate(steps)
        )
        return np.sum([dynamics.end_to_end(layers) for layers in moved], axis=0)

    yield checks.equality(
        lambda c: runs.moved_by(q(c), c.gradient),
        product_rule,
        over=exact_networks(),
        examples=25,
        name="The velocity, in fractions",
        sides=("by Q", "by the product rule"),
        scope="depths 1 to 4, widths 1 to 3",
    )
    yield checks.inequality(
        0,
        lambda c: vec(c.gradient) @ q(c) @ vec(c.gradient),
        over=exact_networks(lowest_scale=lowest_scale),
        examples=25,
        name="Q is positive semi-definite",
        sides=("zero", "the quadratic form of Q"),
        scope="depths 1 to 4, widths 1 to 3",
    )

    def claimed(c: Case) -> np.ndarray:
        return law(c, power=power, printed=printed, transposed=transposed)

    yield runs.first_step(
        claimed,
        at=runs.starts,
        name="Real steps",
        scope="torch's SGD and Adam, unbalanced layers, depths 1 to 4",
    )
    yield runs.whole_run(claimed, "plain")


@claim(
    "spwnn.lemma-1.singular-values",
    title="A simple singular value moves as the matrix does along its own pair of vectors",
    statement=Statement(
        r"f'(0) = u_i^\top \dot{M} v_i",
        [
            r"M, \dot{M} \in \mathbb{R}^{m \times n}",
            r"i \in \mathbb{N}",
            r"f(t) = \sigma_i(M + t \dot{M})",
            r"M = U S V^\top \text{ thin SVD}",
            r"r = \min(m, n)",
            "s_i > 0",
            r"s_l > s_i \quad \forall l = 1, \dots, i - 1",
            r"s_l < s_i \quad \forall l = i + 1, \dots, r",
        ],
    ),
    source="Lemma 1, repaired",
    origin="rebuilt",
    expect="proved",
    mutants={"1% faster": {r"u_i^\top": r"1.01 u_i^\top"}},
)
def singular_values(statement: Statement) -> Iterator[Any]:
    """The hypotheses say that the value is simple and not zero. Lemma 1's real steps test this law too."""
    yield coq(singular_values)
    yield attack(statement)

    def stated(c: Case) -> list[float]:
        u, s, vt = np.linalg.svd(c.matrix, full_matrices=False)
        factors = {"U": u, "s": s, "V": vt.T, r"\dot{M}": c.motion}
        return [checks.sides_of(statement, factors | {"i": i})[1] for i in range(1, len(s) + 1)]

    yield checks.equality(
        stated,
        lambda c: runs.state_velocity(c.matrix, c.motion)[c.matrix.size :],
        at=lambda rng: [
            Case(matrix=separated_matrix(rng, *shape), motion=rng.standard_normal(shape))
            for shape in ((2, 2), (2, 3), (4, 3))
        ],
        name="The law that real steps are held against",
        sides=("the right side", "the library's"),
    )


def _middle_layer(case: Case) -> dict[Any, Any]:
    after, before = dynamics.outer_factors(case.layers)[1]
    return {theory.A: after, theory.B: before, theory.S: case.scales[1], theory.gradient: case.gradient}


def _its_share(case: Case) -> np.ndarray:
    return dynamics.velocity(
        case.layers, case.gradient, [scale * (j == 1) for j, scale in enumerate(case.scales)]
    )
