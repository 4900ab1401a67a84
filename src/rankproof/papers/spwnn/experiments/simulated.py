"""One training run on simulated data: the cell that Table 2, the ablations and the figures share."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

import numpy as np

from rankproof.experiments.model import Cell, _Outcome
from rankproof.numerics.spwnn.named import penalty_for
from rankproof.numerics.spwnn.protocols import schedule_for
from rankproof.numerics.spwnn.spectrum import (
    Spwnn,
    effective_rank_of,
)
from rankproof.numerics.spwnn.synthetic import Problem, make_problem

if TYPE_CHECKING:
    from rankproof.numerics.spwnn.trainer import Training

MU = 1e-5
VALIDATION = 0.05  # the share of the seen entries on which a setting is chosen
CURVE_POINTS = 40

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
    of error and effective rank, or a t-SNE "embedding" of the rows. `steps` replaces the protocol's limit,
    and a run at a constant rate then takes them all.
    """
    task = _Task(locals())
    if not task.stacks_on(device):
        return task.train(device)
    (outcome,) = _in_lockstep([task], device)
    if isinstance(outcome, ArithmeticError):
        raise outcome
    return dict(outcome)


def _together(cells: Sequence[Cell], device: str) -> Iterator[list[tuple[Cell, _Outcome]]]:
    """The cells of `train_cell` that can be trained in lockstep on the device, one stack at a time."""
    stacks = defaultdict(list)
    for cell in cells:
        task = _Task({**(train_cell.__kwdefaults__ or {}), **cell.settings, "seed": cell.seed})
        if task.stacks_on(device):
            stacks[task.entrant.pace].append((cell, task))
    for stack in stacks.values():
        own, tasks = zip(*stack, strict=True)
        yield list(zip(own, _in_lockstep(tasks, device), strict=True))


def _in_lockstep(tasks: Sequence["_Task"], device: str) -> list[_Outcome]:
    from rankproof.numerics.spwnn._lockstep import train_together

    runs = train_together([task.entrant for task in tasks], device)
    return [
        run if isinstance(run, ArithmeticError) else task.scores(run)
        for task, run in zip(tasks, runs, strict=True)
    ]


class _Task:
    """A cell's problem and training, from the arguments of `train_cell`."""

    def __init__(self, arguments: Mapping[str, Any]) -> None:
        from rankproof.numerics.spwnn._lockstep import Entrant  # reading stored runs should not load torch

        self._cell = cell = SimpleNamespace(**arguments)
        kind = cell.kind or ("ww" if cell.protocol == "printed" else "uv")
        self._problem = make_problem(
            cell.rank, size=cell.size, observed=cell.observed, kind=kind, noise=cell.noise, seed=cell.seed
        )
        self._given = self._problem.validation(VALIDATION, cell.seed) if cell.validate else self._problem
        penalty = penalty_for(cell.method, cell.parameter)
        penalty_changes, schedule_changes = VARIANTS[cell.variant]
        if isinstance(penalty, Spwnn):
            penalty = replace(penalty, **penalty_changes)
        schedule = schedule_for(cell.protocol, cell.depth, penalized=penalty is not None)
        schedule = replace(schedule, rate=cell.rate or schedule.rate, **schedule_changes)  # type: ignore[arg-type]
        if cell.steps:
            schedule = replace(schedule, steps=cell.steps, patience=schedule.patience and cell.steps)
        self.entrant = Entrant(self._given.observed, cell.depth, penalty, cell.mu, schedule, cell.seed)
        self._curves: list[tuple[int, float, float]] = []

    def stacks_on(self, device: str) -> bool:
        return self._cell.record != "curves" and self.entrant.gains_on(device)

    def train(self, device: str) -> dict[str, Any]:
        from rankproof.numerics.spwnn.trainer import train

        watch = self._watch if self._cell.record == "curves" else None
        return self.scores(train(**vars(self.entrant), device=device, watch=watch))

    def _watch(self, step: int, matrix: np.ndarray) -> None:
        curves = self._curves
        if not curves or step >= curves[-1][0] * self.entrant.schedule.steps ** (1 / (2 * CURVE_POINTS)):
            curves.append((step, _short(self._problem.test_rmse(matrix)), _short(_effective_rank(matrix))))

    def scores(self, run: "Training") -> dict[str, Any]:
        cell, problem = self._cell, self._problem
        result: dict[str, Any] = {
            "rmse": _short(problem.test_rmse(run.matrix)),
            "rmse_of_zero": _short(problem.test_rmse(np.zeros_like(run.matrix))),
            "effective_rank": _short(_effective_rank(run.matrix)),
            "steps": run.steps,
            "settled": run.status == "settled",
        }
        if cell.method == "spwnn":
            result["withheld"] = _short(run.withheld)
        if cell.validate:
            result["validation_rmse"] = _short(self._given.test_rmse(run.matrix))
        if cell.record == "curves":
            result["curves"] = [*self._curves, (run.steps, result["rmse"], result["effective_rank"])]
        elif cell.record == "spectrum":
            values = np.linalg.svd(run.matrix, compute_uv=False)[: cell.rank]
            result["spectrum"] = [_short(value) for value in values]
        elif cell.record == "embedding":
            result |= _embedding(problem, run.matrix, cell.seed)
        return result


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
