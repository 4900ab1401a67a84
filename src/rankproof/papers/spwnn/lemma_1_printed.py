"""Lemma 1 as printed. Each of its five faults is shown with the other four mended or out of play."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from rankproof import Statement, checks, claim
from rankproof.checks.statements import attack, left_side
from rankproof.figures import Plot, Series
from rankproof.numerics.spwnn import dynamics
from rankproof.numerics.spwnn.dynamics import printed_preconditioner, vec
from rankproof.strategies import Case

from . import runs
from .cases import rational
from .lemma_1 import LAW, law, of_layers
from .notation import FLOW, MOTION, linear_loss

# Balanced layers of M = [[0, 8], [1, 0]], and of M = [[14, 13], [13, 14]].
CROSSED = [rational([[0, 2], [1, 0]]), rational([[2, 0], [0, 1]]), rational([[2, 0], [0, 1]])]
SYMMETRIC = [rational([[2, 1], [1, 2]])] * 3
EVEN, UNEVEN = [rational([[1, 1], [1, 1]])] * 3, [rational([[1, 1], [1, 10]])] * 3
CORNER = rational([[0, 1], [0, 0]])
PRINTED = r"((X(0) X(0)^\top)^{(N - j)/N} \otimes (X(0)^\top X(0))^{(j - 1)/N}) G_j"
MENDED = (
    r"((\prod_{l = j - 1 \downarrow 1} W_l)^\top \otimes (\prod_{l = N \downarrow j + 1} W_l)) G_j"
    r" ((\prod_{l = j - 1 \downarrow 1} W_l) \otimes (\prod_{l = N \downarrow j + 1} W_l)^\top)"
)


@claim(
    "spwnn.lemma-1.printed",
    title="The paper says, quoting Zhao (2022), that Eq. 3 gives Adam's trajectory",
    statement=Statement(
        LAW,
        [
            r"N \in \mathbb{N}, N \ge 3",
            r"W_j, S_j \in \mathbb{R}^{n \times n} \quad \forall j \in [N]",
            r"L : \mathbb{R}^{n \times n} \to \mathbb{R}",
            *MOTION,
            FLOW,
            r"(S_j)_{a,b} > 0 \quad \forall j \in [N] \quad \forall a \in [n] \quad \forall b \in [n]",
            r"W_{j+1}^\top W_{j+1} = W_j W_j^\top \quad \forall j \in [N - 1]",
            rf"Q = \sum_{{j=1}}^N {PRINTED}",
        ],
    ),
    source="Lemma 1 and Eq. 3, quoted from Zhao (2022)",
    expect="refuted",
    kind="false",
    repair="spwnn.lemma-1",
    symbols={"x": "$X$", "u": "$u_1$", "v": "$v_1$"},
    control={PRINTED: MENDED, "mended": True},
)
def lemma_1_as_printed(statement: Statement, mended: bool = False) -> Iterator[Any]:
    r"""The lemma is not the authors' own: they quote it as Theorem 1 of Zhao (2022). We judge it as they
    print it, and have not read that source, so we cannot say where the faults arose.

    We read the optimizer as a flow with positive scales $S_j$, which is Adam without momentum at a small
    rate. The lemma also has $\dot\sigma_i = \operatorname{vec}(v_i u_i^\top)^\top \operatorname{vec}\dot M$.

    Five things go wrong. The first two are slips of notation, and the other three remain once those are
    mended.

    First, the Kronecker factors are in the order for stacked rows, not columns. Second, $v_i u_i^\top$ stands
    for $u_i v_i^\top$. Third, $G_j$ acts on a layer, so it belongs between two factors and not after them.
    Fourth, the printed $Q$ is therefore neither symmetric nor positive semi-definite. Fifth, the powers of
    $MM^\top$ presume balanced layers, and Adam does not keep them balanced.

    Faults 1 to 4 are shown with round values of $S_j$. They are homogeneous in $\nabla L$, and at a small
    enough gradient the paper's $S_j = (\nabla_j L^2 + s_j^2)^{-1/2}$ takes those values for some variances.

    The lemma's message stands: depth and Adam precondition the gradient. For plain gradient descent the
    formula is right once the two slips are mended.
    """
    yield attack(statement, at=[{"W": SYMMETRIC, "S": UNEVEN, "L": linear_loss(CORNER)}])

    def symbols(c: Case) -> dict[str, Any]:
        """Q does not depend on the loss."""
        return of_layers(c) | {"L": linear_loss(0 * c.layers[0])}

    def velocity_in_order(c: Case) -> np.ndarray:
        in_order = q(c) if mended else printed_preconditioner(c.layers, c.scales, swapped=False)
        return runs.moved_by(in_order, c.gradient)

    q = left_side(statement, symbols, exact=True)
    velocities = ("printed velocity", "true velocity")
    yield checks.equality(
        lambda c: runs.moved_by(q(c), c.gradient),
        _velocity,
        at=[Case(layers=CROSSED, scales=EVEN, gradient=CORNER)],
        given=_assumptions,
        name="Fault 1: the Kronecker factors are swapped",
        sides=velocities,
        scope="every $G_j$ is the identity",
    )
    yield checks.equality(
        lambda c: vec(np.outer(c.u, c.v) if mended else np.outer(c.v, c.u)) @ vec(_velocity(c)),
        lambda c: c.u @ _velocity(c) @ c.v,
        at=[Case(layers=CROSSED, scales=EVEN, gradient=CORNER, u=CORNER[0, ::-1], v=CORNER[0])],
        given=lambda c: _assumptions(c) and _singular_vectors(c),
        name="Fault 2: the singular vectors are exchanged",
        sides=("printed velocity of σ₁", "true velocity of σ₁"),
        scope=r"with the true $\dot M$",
    )
    yield checks.equality(
        velocity_in_order,
        _velocity,
        at=[Case(layers=SYMMETRIC, scales=UNEVEN, gradient=CORNER)],
        given=_assumptions,
        name="Fault 3: G belongs between two factors",
        sides=velocities,
        scope="with the Kronecker order mended",
    )
    yield checks.inequality(
        0,
        lambda c: vec(c.x) @ q(c) @ vec(c.x),
        at=[Case(layers=SYMMETRIC, scales=UNEVEN, x=rational([[0, 2], [2, -1]]))],
        given=_assumptions,
        name="Fault 4: the printed Q is not positive semi-definite",
        sides=("zero", "the quadratic form of Q at vec X"),
        scope="at a matrix of full rank; either Kronecker order gives this value",
    )
    yield checks.equality(
        0,
        partial(_drift, adam=not mended),
        at=[Case(layers=SYMMETRIC, gradient=rational([[1, 0], [0, -2]]))],
        given=lambda c: (
            _balanced(c) and all(slope.all() for slope in dynamics.layer_gradients(c.layers, c.gradient))
        ),
        name="Fault 5: Adam does not keep the layers balanced",
        sides=("zero", "velocity of the imbalance of layers 1 and 2"),
        scope="with the paper's $S_j$ for a gradient without noise",
    )
    yield checks.figure(_imbalance_plot)
    printed = partial(law, left_side(statement, symbols), transposed=not mended)
    yield runs.first_step(
        printed,
        at=[runs.EXAMPLE],
        name="All together, against real steps",
        scope="torch's Adam, from balanced layers",
    )
    yield checks.figure(
        lambda _: runs.trajectory_plot(
            printed, "plain", "The printed law leaves the measured singular values"
        )
    )


def _velocity(case: Case) -> np.ndarray:
    return dynamics.velocity(case.layers, case.gradient, case.scales)


def _balanced(case: Case) -> bool:
    return len(case.layers) > 2 and not any(defect.any() for defect in dynamics.balance_defects(case.layers))


def _assumptions(case: Case) -> bool:
    return _balanced(case) and all((scale > 0).all() for scale in case.scales)


def _singular_vectors(case: Case) -> bool:
    """Do u and v belong to the larger of two distinct singular values?"""
    matrix, u, v = dynamics.end_to_end(case.layers), case.u, case.v
    sigma = u @ matrix @ v
    paired = u @ u == v @ v == 1 and (matrix @ v == sigma * u).all() and (u @ matrix == sigma * v).all()
    return bool(paired and sigma > 0 and 2 * sigma**2 > np.sum(matrix * matrix))


def _drift(case: Case, *, adam: bool) -> np.ndarray:
    """d/dt (M₂ᵀM₂ − M₁M₁ᵀ) when S_j is 1, or Adam's (∇_j L²)^−½, which leaves each weight the speed 1."""
    first, second = case.layers[:2]
    slopes = dynamics.layer_gradients(case.layers, case.gradient)[:2]
    early, late = (-slope / abs(slope) if adam else -slope for slope in slopes)
    return late.T @ second + second.T @ late - early @ first.T - first @ early.T


def _imbalance_plot(_: np.random.Generator) -> Plot:
    counts, series = (10, 30, 100), []
    for optimizer, label in (("adam", "Adam"), ("sgd", "gradient descent")):
        trained = [
            runs.train(runs.EXAMPLE.replace(optimizer=optimizer), rate=0.1 / k, steps=k) for k in counts
        ]
        series.append(
            Series(
                label, [run.rate for run in trained], [dynamics.imbalance(run.layers[-1]) for run in trained]
            )
        )
    title = "A smaller rate restores balance under gradient descent, but not under Adam"
    return Plot(title, "learning rate", "imbalance at time 0.1", series, log_x=True, log_y=True)
