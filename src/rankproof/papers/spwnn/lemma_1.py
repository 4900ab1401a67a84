"""Lemma 1, repaired: how the product of the layers and its singular values move."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from rankproof import checks, claim
from rankproof.checks.coq import coq
from rankproof.numerics.spwnn import dynamics
from rankproof.numerics.spwnn.dynamics import vec
from rankproof.numerics.spwnn.majorization import loss_gradient
from rankproof.strategies import Case
from rankproof.theory.spwnn import lemma_1 as theory

from . import runs
from .cases import exact_networks


def law(case: Case, *, power: int = 1, printed: bool = False, transposed: bool = False) -> np.ndarray:
    """The lemma's velocities of M and σ. The keywords turn it into one of its near misses."""
    matrix, scales = dynamics.end_to_end(case.layers), [scale**power for scale in case.scales]
    q = (dynamics.printed_preconditioner if printed else dynamics.preconditioner)(case.layers, scales)
    motion = runs.moved_by(q, loss_gradient(matrix, case.table))
    return runs.state_velocity(matrix, motion, transposed=transposed)


@claim(
    "spwnn.lemma-1",
    title="Depth and Adam's scaling act on the gradient through one positive semi-definite matrix",
    statement=r"\operatorname{vec}\dot M = -Q\operatorname{vec}\nabla L, \quad Q = \sum_j (B_j^\top \otimes "
    r"A_j)\,G_j\,(B_j \otimes A_j^\top) \succeq 0, \quad \dot\sigma_i = u_i^\top \dot M v_i",
    hypotheses=r"$L$ is any differentiable function of $M = M_N \cdots M_1$, and vec stacks columns. "
    r"$A_j = M_N \cdots M_{j+1}$ and $B_j = M_{j-1} \cdots M_1$. The layers follow "
    r"$\dot M_j = -S_j \odot \nabla_j L$ with $S_j \ge 0$, and "
    r"$G_j = \operatorname{diag}(\operatorname{vec} S_j)$. For $\dot\sigma_i$, that singular value is simple "
    r"and nonzero.",
    source="Lemma 1, repaired",
    origin="rebuilt",
    expect="proved",
    mutants={
        "G squared": {"power": 2},
        "Q as printed": {"printed": True},
        "u and v exchanged": {"transposed": True},
        "scales of either sign": {"lowest_scale": -3},
    },
)
def lemma_1(
    power: int = 1, printed: bool = False, transposed: bool = False, lowest_scale: int = 0
) -> Iterator[Any]:
    """This form holds at every depth, and the layers need not be balanced.

    It covers gradient descent, and Adam without momentum, in the limit of small learning rates.
    """
    yield coq(lemma_1, "lemma_1")
    yield checks.derivation(
        theory.velocity(power),
        bind=_middle_layer,
        matches=_its_share,
        over=exact_networks(depth=(3, 3)),
        examples=4,
    )

    def q(c: Case) -> np.ndarray:
        return dynamics.preconditioner(c.layers, [scale**power for scale in c.scales])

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


def _middle_layer(case: Case) -> dict[Any, Any]:
    after, before = dynamics.outer_factors(case.layers)[1]
    return {theory.A: after, theory.B: before, theory.S: case.scales[1], theory.gradient: case.gradient}


def _its_share(case: Case) -> np.ndarray:
    return dynamics.velocity(
        case.layers, case.gradient, [scale * (j == 1) for j, scale in enumerate(case.scales)]
    )
