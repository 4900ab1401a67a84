"""One cell of Table 3: an uncentred model whose unknown settings are chosen on validation ratings."""

import math
from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import torch

from rankproof.numerics.rmse import rmse
from rankproof.numerics.spwnn.named import penalty_for
from rankproof.numerics.spwnn.network import Network, gaussian_layers
from rankproof.numerics.spwnn.protocols import PAPER_PATIENCE, PAPER_STEPS, grown
from rankproof.numerics.spwnn.spectrum import (
    Nuclear,
    Penalty,
    Spwnn,
    effective_rank_of,
)
from rankproof.numerics.spwnn.thin import Entries, ThinNetwork, ThinProximal, thin_spectrum
from rankproof.papers.spwnn.experiments.ratings.splits import (
    Part,
    Split,
    baselines,
    load,
    split,
    training_mean_over_splits,
)

WIDTH = 32
THIN_STEPS = 1000
PROXIMAL_STEPS = 400
WARM_UP = 40  # proximal steps on the nuclear norm: a penalty that divides by ‖M‖_F would keep M at zero
LOOK_EVERY = 10  # steps between looks at the validation ratings
OVERFIT, OVERFIT_STEPS = 1.05, 100  # a run ends this far above its best validation error, this long after it
INIT = 1e-3
GROWTH = 1.08
_MIDDLE_PACE = 0.1
# A fit this many times the size of a full matrix of ratings has blown up, whatever its validation error.
_RUN_OFF = 2.0
# Schatten's p, the weighted norm's offset in units of a typical lesser singular value, and SPWNN's p.
SHAPES = {"schatten": (0.5, 0.3, 0.75), "weighted": (1.0, 0.2, 5.0), "spwnn": (0.1, 0.3, 0.6)}

Model = Network | ThinNetwork | ThinProximal


@dataclass(frozen=True)
class Trial:
    """What the paper leaves open. `shrinkage` is what μ takes from a typical lesser singular value."""

    shrinkage: float
    shape: float | None
    rate: float
    init: float


@dataclass(frozen=True)
class Fit:
    """A trial at the step with the lowest validation error."""

    validation: float
    step: int = 0
    mu: float = 0.0
    test_predictions: np.ndarray | None = None
    spectrum: np.ndarray | None = None


def table3_cell(
    *,
    dataset: str,
    observed: float,
    depth: int,
    method: str,
    protocol: str,
    seed: int,
    device: str,
    data_dir: Path | None,
    inputs: str,
) -> dict[str, Any]:
    """Search the open settings on the validation part, then score the best fit on the test part."""
    ratings, copy = load(dataset, data_dir, inputs)
    data = split(ratings, observed, seed)
    hidden = replace(data, test=replace(data.test, values=np.full(len(data.test.values), np.nan)))
    search = Search(hidden, depth, method, protocol, seed, device)
    trial, fit = search.run()
    if fit.test_predictions is None or fit.spectrum is None:
        raise FloatingPointError(f"none of {len(search.fits)} trials reached a finite error")
    # Does the cap on the rank bind? The chosen trial is fitted once more, twice as wide.
    wider = None if search.solver == "dense" else search._attempt(trial, 2 * WIDTH).test_predictions
    return {
        **data.scores(fit.test_predictions),
        "wider": None if wider is None else {name: data.scores(wider)[name] for name in ("rmse", "blocks")},
        "validation": fit.validation,
        "solver": search.solver,
        "width": None if search.solver == "dense" else WIDTH,
        "copy": copy,
        "mu": fit.mu,
        **asdict(trial),
        "step": fit.step,
        "trials": len(search.fits),
        "effective_rank": effective_rank_of(fit.spectrum),
        **baselines(data),
        **training_mean_over_splits(ratings, observed, seed),
    }


class Search:
    """A fixed list of moves, each tried from the best trial so far, so that all methods get equal effort."""

    def __init__(self, data: Split, depth: int, method: str, protocol: str, seed: int, device: str) -> None:
        self.data, self.depth, self.method, self.seed, self.device = data, depth, method, seed, device
        self.fits: dict[Trial, Fit] = {}
        # ‖M‖_F of a matrix that is full of typical ratings
        self._top = rmse(data.training.values) * math.sqrt(math.prod(data.shape)) or 1.0
        if protocol == "dense":
            self.solver, self.steps = "dense", PAPER_STEPS
        elif depth > 1:
            self.solver, self.steps = "thin", THIN_STEPS
        else:  # with one layer and no penalty no unseen entry ever moves, so a few dense steps say all
            self.solver, self.steps = ("dense", 100) if method == "lnn" else ("proximal", PROXIMAL_STEPS)

    def run(self) -> tuple[Trial, Fit]:
        for trial in self._trials():
            self.fits[trial] = self._attempt(trial, WIDTH)
        return self._best, self.fits[self._best]

    def _attempt(self, trial: Trial, width: int) -> Fit:
        try:
            return self._fit(trial, width)
        except (FloatingPointError, np.linalg.LinAlgError, torch.linalg.LinAlgError):
            return Fit(math.inf)

    @property
    def _best(self) -> Trial:
        return min(self.fits, key=lambda trial: self.fits[trial].validation)

    def _trials(self) -> Iterator[Trial]:
        training, (rows, columns) = self.data.training, self.data.shape
        count = len(training.values)
        noise = float(training.values.std() or 1) * (math.sqrt(count / rows) + math.sqrt(count / columns))
        first_shape, *other_shapes = SHAPES.get(self.method, (None,))
        rate = {"thin": 3e-3, "proximal": 0.5, "dense": 1e-2 if self.depth == 1 else 1e-4}[self.solver]
        yield Trial(0.0 if self.method == "lnn" else noise / (1 + self.depth), first_shape, rate, INIT)
        yield from self._both_ways(2.5)
        if self.depth > 1:
            yield replace(self._best, init=INIT**self.depth)  # the paper's 10⁻³ may be each layer's
        if self.solver == "thin":
            yield replace(self._best, rate=3 * self._best.rate)
        for shape in other_shapes:
            yield replace(self._best, shape=shape)
        yield from self._both_ways(1.5)
        if not other_shapes:
            yield from self._both_ways(1.2)

    def _both_ways(self, factor: float) -> Iterator[Trial]:
        """Two trials along μ, or with no penalty the rate: up, then up again if that helped, else down."""
        if self.method == "lnn" and self.solver == "dense":
            return
        knob = "rate" if self.method == "lnn" else "shrinkage"
        start = self._best
        yield replace(start, **{knob: getattr(start, knob) * factor})
        yield replace(
            start, **{knob: getattr(start, knob) * (1 / factor if self._best == start else factor**2)}
        )

    def _fit(self, trial: Trial, width: int) -> Fit:
        penalty, mu = self._penalty(trial)
        model, best, kept = self._model(trial, width), Fit(math.inf), None
        for step in range(1, self.steps + 1):
            rate = trial.rate
            if self.solver == "thin":
                rate *= (1 + math.cos(math.pi * (step - 1) / self.steps)) / 2
            if isinstance(model, ThinProximal) and step <= WARM_UP:
                model.step(rate, Nuclear(), 2 * trial.shrinkage)
                continue
            model.step(rate, penalty, mu)
            if isinstance(penalty, Spwnn):
                penalty = replace(penalty, threshold=grown(penalty.threshold, GROWTH))
            if step % LOOK_EVERY:
                continue
            error = rmse(_predict(model, self.data.validation), self.data.validation.values)
            if error < best.validation and _size(model) < _RUN_OFF * self._top:
                best, kept = Fit(error, step, mu, _predict(model, self.data.test)), _factors(model)
            waited = step - best.step
            if waited >= PAPER_PATIENCE or (
                waited >= OVERFIT_STEPS and not error < OVERFIT * best.validation
            ):
                break
        return best if kept is None else replace(best, spectrum=_spectrum(kept))

    def _penalty(self, trial: Trial) -> tuple[Penalty | None, float]:
        """R and μ. The penalties' scales differ by orders of magnitude, so μ is set through its effect."""
        typical = np.array([self._top, *[self._top / 30] * 10])
        shape = trial.shape and trial.shape * (typical[-1] if self.method == "weighted" else 1)
        if (penalty := penalty_for(self.method, shape)) is None:
            return None, 0.0
        mu = 2 * trial.shrinkage / float(penalty.slopes(typical)[-1])
        return replace(penalty, threshold=1.0) if isinstance(penalty, Spwnn) else penalty, mu

    def _model(self, trial: Trial, width: int) -> Model:
        training, shape = self.data.training, self.data.shape
        if self.solver == "dense":
            seen = np.full(shape, np.nan)
            seen[training.users, training.items] = training.values
            layers = gaussian_layers(shape, self.depth, trial.init, self.seed)
            return Network(layers, seen, 1.0, torch.float32, torch.device(self.device))
        entries = Entries(training.users, training.items, training.values, shape)
        if self.solver == "proximal":
            return ThinProximal(entries, width=width, seed=self.seed)
        return ThinNetwork(
            entries, depth=self.depth, width=width, scale=trial.init, seed=self.seed, middle_pace=_MIDDLE_PACE
        )


def _predict(model: Model, part: Part) -> np.ndarray:
    if isinstance(model, Network):
        return model.matrix[torch.tensor(part.users), torch.tensor(part.items)].cpu().numpy()
    left, right = model.left.numpy().take(part.users, axis=0), model.right.numpy().take(part.items, axis=0)
    return np.einsum("ij,ij->i", left, right, dtype=float)


def _size(model: Model) -> float:
    """‖M‖_F."""
    if isinstance(model, Network):
        return float(torch.linalg.vector_norm(model.matrix))
    return float(np.linalg.norm(thin_spectrum(model.left, model.right)))


def _factors(model: Model) -> list[torch.Tensor]:
    """A copy of M, or of its two thin factors."""
    return [
        part.clone() for part in ([model.matrix] if isinstance(model, Network) else [model.left, model.right])
    ]


def _spectrum(factors: list[torch.Tensor]) -> np.ndarray:
    return thin_spectrum(*factors) if factors[1:] else torch.linalg.svdvals(factors[0].cpu()).numpy()
