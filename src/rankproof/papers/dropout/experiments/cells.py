"""The cells of the dropout paper's four experiments. Inputs have the second moment C = I throughout."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.envelope import envelope_objective, solve_envelope
from rankproof.numerics.dropout.equalized import equalization_gap, equalization_gaps
from rankproof.numerics.dropout.regularizer import dropout_regularizer, effective_regularization
from rankproof.numerics.dropout.sampling import dropout_network, sample_losses
from rankproof.numerics.dropout.training import Snapshot, dropout_sgd, exact_descent, orthogonal_start

DRAWS = 1_000_000
ROWS, BATCH, STEPS, RATE = 1000, 256, 3000, 0.02
NOISE = 0.1


@dataclass(frozen=True)
class Regression:
    """Rows of inputs and targets. Since C = I, `cross_cov` is also the least-squares map."""

    inputs: np.ndarray
    targets: np.ndarray

    @property
    def cross_cov(self) -> np.ndarray:
        return self.targets.T @ self.inputs / len(self.inputs)


def sampling_cell(*, keep: float, seed: int) -> dict[str, Any]:
    """The running mean of ‖f(x) − Mx‖² under real masks, as a multiple of the closed form R."""
    rng = np.random.default_rng(seed)
    weights = [rng.standard_normal((after, before)) / np.sqrt(before) for before, after in pairwise([5] * 6)]
    inputs = np.sqrt(5) * np.eye(5)
    model, exact = dropout_network(weights, keep=keep), float(dropout_regularizer(weights, keep=keep))
    draws = sample_losses(model, inputs, inputs @ network_map(weights).T, samples=DRAWS, rng=rng)
    counts = np.geomspace(100, DRAWS, 25).round().astype(int)
    return {
        "sampled": draws.mean(),
        "exact": exact,
        "standard_error": draws.std(ddof=1) / np.sqrt(DRAWS),
        "draws": counts,
        "running": _rounded(draws.cumsum()[counts - 1] / counts / exact),
    }


def spectrum_cell(*, keep: float, method: str, seed: int) -> dict[str, Any]:
    """The singular values that training leaves of a rank-15 target, beside the envelope's optimum."""
    data, history = _train((20, 20, 20, 20), 15, keep, method, seed)
    weights = history[-1].weights
    nu = float(effective_regularization((20, 20), keep=keep))
    optimum = solve_envelope(None, data.cross_cov, nu=nu)
    return {
        **_against_envelope(data, weights, keep),
        "learned": _rounded(np.linalg.svd(network_map(weights), compute_uv=False)),
        "envelope": _rounded(np.pad(optimum.shrunk, (0, 20 - len(optimum.shrunk)))),
        "target": _rounded(np.linalg.svd(data.cross_cov, compute_uv=False)),
    }


def equalization_cell(*, keep: float, method: str, seed: int) -> dict[str, Any]:
    """Each sub-regularizer's excess over its lower bound, during training."""
    data, history = _train((5, 5, 5, 5, 5, 5, 1), 1, keep, method, seed)
    gaps = np.array([equalization_gaps(snapshot.weights, keep=keep) for snapshot in history])
    return {
        **_against_envelope(data, history[-1].weights, keep),
        "steps": [snapshot.step for snapshot in history],
        "gaps": [_rounded(order) for order in gaps.T],
    }


def width_cell(*, width: int, keep: float, method: str, seed: int) -> dict[str, Any]:
    """The risk that dropout adds to a network with one output."""
    data, history = _train((10, width, width, 1), 1, keep, method, seed)
    return _against_envelope(data, history[-1].weights, keep)


def _train(
    widths: Sequence[int], rank: int, keep: float, method: str, seed: int
) -> tuple[Regression, list[Snapshot]]:
    """Train on a noisy target of this rank and of spectral norm 1. The data depend on the seed alone."""
    rng = np.random.default_rng(seed)
    truth = rng.standard_normal((widths[-1], rank)) @ rng.standard_normal((rank, widths[0]))
    inputs = np.sqrt(ROWS) * np.linalg.qr(rng.standard_normal((ROWS, widths[0]))).Q
    clean = inputs @ truth.T / np.linalg.norm(truth, 2)
    data = Regression(inputs, clean + NOISE * rng.standard_normal(clean.shape))
    # R and the masks' noise grow as the keep rate falls, so the start and the rate shrink with it.
    start, rate = orthogonal_start(widths, rng, gain=0.7 * np.sqrt(keep)), RATE * min(1, 2 * keep)
    if method == "exact":
        return data, exact_descent(
            start, np.eye(widths[0]), data.cross_cov, keep=keep, steps=STEPS, rate=rate
        )
    return data, dropout_sgd(
        start, inputs, data.targets, keep=keep, steps=STEPS, rate=rate, batch=BATCH, rng=rng
    )


def _against_envelope(data: Regression, weights: Sequence[np.ndarray], keep: float) -> dict[str, float]:
    """`risk` is the squared error above that of least squares. `objective` is that risk plus R."""
    matrix, model = network_map(weights), data.cross_cov
    nu = float(effective_regularization([len(layer) for layer in weights[:-1]], keep=keep))
    optimum = solve_envelope(None, model, nu=nu).matrix
    risk = float(np.sum((matrix - model) ** 2))
    return {
        "risk": risk,
        "envelope_risk": float(np.sum((optimum - model) ** 2)),
        "objective": risk + float(dropout_regularizer(weights, keep=keep)),
        "envelope_objective": max(0.0, envelope_objective(optimum, None, model, nu=nu) + np.sum(model**2)),
        "map_error": float(np.linalg.norm(matrix - optimum) / np.linalg.norm(optimum)),
        "gap": equalization_gap(weights, keep=keep),
        "nu": nu,
    }


def _rounded(values: np.ndarray) -> list[float]:
    return [float(f"{value:.5g}") for value in values]
