"""One training run on simulated data: the cell that Table 2, the ablations and the figures share."""

from dataclasses import replace
from typing import Any

import numpy as np

from rankproof.numerics.spwnn.named import penalty_for
from rankproof.numerics.spwnn.protocols import schedule_for
from rankproof.numerics.spwnn.spectrum import Spwnn, effective_rank_of
from rankproof.numerics.spwnn.synthetic import Problem, make_problem

MU = 1e-5
VALIDATION = 0.05  # the share of the seen entries on which a setting is chosen
CURVE_POINTS = 80  # at most, evenly spaced in the logarithm of the step
ERROR_EVERY = 100  # steps between the recorded "errors"

# SPWNN with one part changed. An infinite threshold turns pacing off.
VARIANTS: dict[str, tuple[dict[str, Any], dict[str, float]]] = {
    "paper": ({}, {}),
    "no pacing": ({}, {"threshold": np.inf}),
    "linear pacing": ({"pacing": "linear"}, {}),
    "mixture pacing": ({"pacing": "mixture"}, {}),
    "slow pacing": ({}, {"threshold": 0.01, "growth": 1.008}),
    "no weights": ({"p": 0.0}, {}),
    "differentiated weights": ({"frozen": False}, {}),
    "no division": ({"normalized": False}, {}),
}


def train_cell(
    *,
    depth: int,
    method: str,
    rank: int,
    protocol: str,
    seed: int,
    device: str = "cpu",
    parameter: float | None = None,
    variant: str = "paper",
    mu: float = MU,
    rate: float | None = None,
    kind: str | None = None,
    size: int = 100,
    observed: float = 0.9,
    noise: float = 0.0,
    validate: bool = False,
    record: str | None = None,
    steps: int | None = None,
) -> dict[str, Any]:
    """Train one network and score it. The seed draws the matrix, the mask and the first weights.

    `validate` holds out some seen entries and adds their error. `record` adds the "spectrum", the "curves"
    of error and effective rank, the test "errors" at even steps, or a t-SNE "embedding" of the rows. `steps`
    replaces the protocol's limit, and a run at a constant rate then takes them all.
    """
    from rankproof.numerics.spwnn.trainer import train  # reading stored runs should not load torch

    kind = kind or ("ww" if protocol == "printed" else "uv")
    problem = make_problem(rank, size=size, observed=observed, kind=kind, noise=noise, seed=seed)
    given = problem.validation(VALIDATION, seed) if validate else problem
    penalty = penalty_for(method, parameter)
    penalty_changes, schedule_changes = VARIANTS[variant]
    if isinstance(penalty, Spwnn):
        penalty = replace(penalty, **penalty_changes)
    schedule = schedule_for(protocol, depth, penalized=penalty is not None)
    schedule = replace(schedule, rate=rate or schedule.rate, **schedule_changes)  # type: ignore[arg-type]
    if steps:
        schedule = replace(schedule, steps=steps, patience=schedule.patience and steps)
    path = _Path(problem, schedule.steps)
    run = train(
        given.observed,
        depth=depth,
        penalty=penalty,
        mu=mu,
        schedule=schedule,
        seed=seed,
        device=device,
        watch={"curves": path.note_curves, "errors": path.note_error}.get(record or ""),
    )

    result: dict[str, Any] = {
        "rmse": _short(problem.test_rmse(run.matrix)),
        "rmse_of_zero": _short(problem.test_rmse(np.zeros_like(run.matrix))),
        "effective_rank": _short(_effective_rank(run.matrix)),
        "steps": run.steps,
        "settled": run.status == "settled",
    }
    if method == "spwnn":
        result["withheld"] = _short(run.withheld)
    if validate:
        result["validation_rmse"] = _short(given.test_rmse(run.matrix))
    if record == "curves":
        result["curves"] = [*path.curves, (run.steps, result["rmse"], result["effective_rank"])]
    elif record == "errors":
        result["errors"] = path.errors
    elif record == "spectrum":
        result["spectrum"] = [_short(value) for value in np.linalg.svd(run.matrix, compute_uv=False)[:rank]]
    elif record == "embedding":
        result |= _embedding(problem, run.matrix, seed)
    return result


class _Path:
    """What is recorded of a run on its way. The trainer sees none of it."""

    def __init__(self, problem: Problem, steps: int) -> None:
        self._problem, self._spacing = problem, steps ** (1 / CURVE_POINTS)
        self.curves: list[tuple[int, float, float]] = []
        self.errors: list[float] = []

    def note_curves(self, step: int, matrix: np.ndarray) -> None:
        if not self.curves or step >= self.curves[-1][0] * self._spacing:
            self.curves.append((step, self._error(matrix), _short(_effective_rank(matrix))))

    def note_error(self, step: int, matrix: np.ndarray) -> None:
        if step % ERROR_EVERY == 0:
            self.errors.append(self._error(matrix))

    def _error(self, matrix: np.ndarray) -> float:
        return _short(self._problem.test_rmse(matrix))


def _embedding(problem: Problem, estimate: np.ndarray, seed: int) -> dict[str, Any]:
    """The true and the restored rows in one t-SNE map, since two maps cannot be compared."""
    from sklearn.manifold import TSNE

    points = TSNE(method="exact", random_state=seed).fit_transform(np.vstack([problem.truth, estimate]))
    true, restored = np.split(points.astype(float).round(2), 2)
    return {"true_rows": true.tolist(), "restored_rows": restored.tolist()}


def _effective_rank(matrix: np.ndarray) -> float:
    return effective_rank_of(np.linalg.svd(matrix, compute_uv=False))


def _short(value: float) -> float:
    return float(f"{value:.6g}")
