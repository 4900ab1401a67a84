"""Real optimizer runs on Eq. 2, and the rule by which a law of motion is held to them.

A case has `layers`, `table` and `optimizer`. If it has `mu`, it also has `p`, `threshold` and `frozen`.
A law maps a case with its `scales` to the velocity of `state`.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from rankproof import checks
from rankproof.figures import Plot, Series
from rankproof.numerics.spwnn import dynamics
from rankproof.strategies import Case

from .cases import separated_matrix, table_with_gaps

if TYPE_CHECKING:
    from rankproof.numerics.spwnn.trajectories import Trajectory

Law = Callable[[Case], np.ndarray]

DURATION = 0.2
STEPS = (15, 60, 240)
EXAMPLE = Case(
    layers=dynamics.balanced_layers(np.array([[2.0, 1.0, 0.0], [-0.5, 1.0, 0.5], [0.0, 0.5, 1.0]]), 3),
    table=np.array([[4.0, 0.0, np.nan], [1.0, np.nan, 3.0], [-2.0, 2.0, 4.0]]),
    optimizer="adam",
)
PENALIZED = EXAMPLE.replace(mu=20.0, p=0.5, threshold=1.0, frozen=True)
_EXAMPLES = {"plain": EXAMPLE, "penalized": PENALIZED}


def train(case: Case, *, rate: float, steps: int, momentum: float = 0.0) -> "Trajectory":
    """torch's optimizer on Eq. 2, differentiated by autograd. λ grows by the case's `growth` at each step."""
    from rankproof.numerics.spwnn.literal import literal_loss, literal_penalty
    from rankproof.numerics.spwnn.trajectories import run_optimizer

    def objective(matrix: Any, step: int) -> Any:
        loss = literal_loss(matrix, case.table)
        if not hasattr(case, "mu"):
            return loss
        threshold = case.threshold * getattr(case, "growth", 1) ** step
        return loss + case.mu * literal_penalty(matrix, p=case.p, threshold=threshold, frozen=case.frozen)

    return run_optimizer(
        case.layers, objective, optimizer=case.optimizer, rate=rate, steps=steps, momentum=momentum
    )


def state(matrix: np.ndarray) -> np.ndarray:
    """vec M, followed by the singular values."""
    return np.concatenate([dynamics.vec(matrix), np.linalg.svdvals(matrix)])


def state_velocity(matrix: np.ndarray, motion: np.ndarray, *, transposed: bool = False) -> np.ndarray:
    """vec Ṁ, followed by each u_iᵀṀv_i, or by v_iᵀṀu_i if `transposed`."""
    rates = dynamics.singular_velocity(matrix, motion.T if transposed else motion)
    return np.concatenate([dynamics.vec(motion), rates])


def moved_by(preconditioner: np.ndarray, gradient: np.ndarray) -> np.ndarray:
    """The Ṁ for which vec Ṁ = −Q vec ∇."""
    return (-preconditioner @ dynamics.vec(gradient)).reshape(gradient.shape, order="F")


def starts(rng: np.random.Generator) -> list[Case]:
    """Square networks of depth 1 to 4 that are not balanced, for gradient descent and for Adam."""
    cases = []
    for depth in (1, 2, 3, 4):
        for optimizer, size in (("sgd", 2), ("adam", 3)):
            layers = dynamics.balanced_layers(separated_matrix(rng, size, size), depth)
            for j in range(depth - 1):
                mixing = separated_matrix(rng, size, size)
                layers[j : j + 2] = mixing @ layers[j], layers[j + 1] @ np.linalg.inv(mixing)
            cases.append(Case(layers=layers, table=table_with_gaps(rng, size, size), optimizer=optimizer))
    return cases


def first_step(law: Law, **options: Any) -> checks.Check:
    """The law against one real step, at rates that tend to zero."""
    return checks.flow(
        lambda case: law(case.replace(scales=train(case, rate=0, steps=1).scales[0])),
        lambda case, rate: state(train(case, rate=rate, steps=1).matrices[-1]),
        rates=(1e-5, 1e-6, 1e-7),
        **options,
    )


def whole_run(law: Law, example: str) -> checks.Check:
    """The law against whole runs of Adam from a named example: its error must fall in step with the rate."""

    def rule(_: np.random.Generator) -> checks.Finding:
        errors = [relative_errors(_measured(example, n), _predicted(law, example, n)) for n in STEPS]
        finding = in_step(
            [_run(example, steps).rate for steps in STEPS],
            dict(zip(("M", "σ"), np.transpose(errors), strict=True)),
            "learning rate",
        )
        return checks.Finding(
            finding.holds, finding.summary, [trajectory_plot(law, example), *finding.figures]
        )

    scope = f"a 3 × 3 completion at depth 3, by Adam without momentum, in {STEPS[0]} to {STEPS[-1]} steps"
    return checks.empirical(rule, scope=scope, name="Whole trajectories")


def relative_errors(measured: np.ndarray, predicted: np.ndarray) -> list[float]:
    """For M and for σ of a 3 × 3 run, the largest error as a share of the largest change."""
    parts = (np.s_[:, :-3], np.s_[:, -3:])
    return [
        np.abs(measured - predicted)[part].max() / np.abs(measured - measured[0])[part].max()
        for part in parts
    ]


def in_step(sizes: Sequence[float], errors: Mapping[str, Any], variable: str) -> checks.Finding:
    """Is each error of first order in `sizes`? A wrong law has order 0, and a right one order 1 ± 0.2."""
    orders = np.array([np.diff(np.log(error)) / np.diff(np.log(sizes)) for error in errors.values()])
    summary = (
        f"The error's order in the {variable} lies between {orders.min():.2f} and {orders.max():.2f}, where "
        f"1 is "
        f"expected. At the smallest, the relative error is {max(error[-1] for error in errors.values()):.1e}."
    )
    holds = bool(np.all(np.abs(orders - 1) <= 0.2))
    series = [Series(label, list(sizes), list(map(float, error))) for label, error in errors.items()]
    plot = Plot(
        f"The error {'falls' if holds else 'does not fall'} in step with the {variable}",
        variable,
        "relative error",
        series,
        log_x=True,
        log_y=True,
    )
    return checks.Finding(holds, summary, [plot])


def trajectory_plot(
    law: Law, example: str, title: str = "The law follows the measured singular values"
) -> Plot:
    """The measured singular values of an example's finest run, and what the law makes of them."""
    measured = _measured(example, STEPS[-1])[::12, -3:]
    predicted = _predicted(law, example, STEPS[-1])[::12, -3:]
    times = _run(example, STEPS[-1]).times[::12].tolist()
    series = [
        Series(f"σ{index} by the law", times, path.tolist())
        for index, path in zip("₁₂₃", predicted.T, strict=True)
    ]
    series.append(Series("measured", 3 * times, measured.T.ravel().tolist(), "points"))
    return Plot(title, "time (rate × steps)", "singular value", series)


@cache
def _run(example: str, steps: int) -> "Trajectory":
    return train(_EXAMPLES[example], rate=DURATION / steps, steps=steps)


@cache
def _measured(example: str, steps: int) -> np.ndarray:
    return np.array([state(matrix) for matrix in _run(example, steps).matrices])


@cache
def _predicted(law: Law, example: str, steps: int) -> np.ndarray:
    run = _run(example, steps)
    change = run.integrate(
        lambda layers, scales: law(_EXAMPLES[example].replace(layers=layers, scales=scales))
    )
    return state(dynamics.end_to_end(run.layers[0])) + change
