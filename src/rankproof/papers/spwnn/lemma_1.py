"""Lemma 1, repaired: how the product of the layers and its singular values move."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.coq import coq
from rankproof.checks.statements import attack, left_side, right_side
from rankproof.numerics.spwnn import dynamics
from rankproof.numerics.spwnn.dynamics import vec
from rankproof.numerics.spwnn.majorization import loss_gradient
from rankproof.strategies import Case
from rankproof.theory.spwnn import lemma_1 as theory

from . import runs
from .cases import exact_networks, separated_matrix
from .notation import FLOW, LAYERS, LOSS, PRECONDITIONER, VELOCITY, linear_loss


def of_layers(case: Case) -> dict[str, Any]:
    return {"W": case.layers, "S": case.scales}


def law(q: Callable[[Case], np.ndarray], case: Case, *, transposed: bool = False) -> np.ndarray:
    """The velocities of M and σ under the matrix Q that `q` gives."""
    matrix = dynamics.end_to_end(case.layers)
    motion = runs.moved_by(q(case), loss_gradient(matrix, case.table))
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
    yield checks.equality(
        left_side(statement, of_layers, exact=True),
        _library_q,
        over=exact_networks(),
        examples=25,
        name="The library's Q",
        sides=("Q", "the library's"),
        scope="depths 1 to 4, widths 1 to 3",
    )

    def product_rule(c: Case) -> np.ndarray:
        steps = zip(c.scales, dynamics.layer_gradients(c.layers, c.gradient), strict=True)
        moved = (
            [*c.layers[:j], -scale * slope, *c.layers[j + 1 :]] for j, (scale, slope) in enumerate(steps)
        )
        return vec(np.sum([dynamics.end_to_end(layers) for layers in moved], axis=0))

    yield checks.equality(
        right_side(statement, lambda c: of_layers(c) | {"L": linear_loss(c.gradient)}, link=0, exact=True),
        product_rule,
        over=exact_networks(),
        examples=25,
        name="The velocity, in fractions",
        sides=("by Q", "by the product rule"),
        scope="depths 1 to 4, widths 1 to 3",
    )
    yield checks.inequality(
        0,
        lambda c: vec(c.gradient) @ _library_q(c) @ vec(c.gradient),
        over=exact_networks(lowest_scale=lowest_scale),
        examples=25,
        name="Q is positive semi-definite",
        sides=("zero", "the quadratic form of Q"),
        scope="depths 1 to 4, widths 1 to 3",
    )
    q = _printed_q if printed else left_side(statement, of_layers)
    claimed = partial(law, q, transposed=transposed)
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
        velocity = right_side(statement, lambda i: {"U": u, "s": s, "V": vt.T, r"\dot{M}": c.motion, "i": i})
        return [velocity(i) for i in range(1, len(s) + 1)]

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


def _library_q(case: Case) -> np.ndarray:
    return dynamics.preconditioner(case.layers, case.scales)


def _printed_q(case: Case) -> np.ndarray:
    return dynamics.printed_preconditioner(case.layers, case.scales)


def _middle_layer(case: Case) -> dict[Any, Any]:
    after, before = dynamics.outer_factors(case.layers)[1]
    return {theory.A: after, theory.B: before, theory.S: case.scales[1], theory.gradient: case.gradient}


def _its_share(case: Case) -> np.ndarray:
    return dynamics.velocity(
        case.layers, case.gradient, [scale * (j == 1) for j, scale in enumerate(case.scales)]
    )
