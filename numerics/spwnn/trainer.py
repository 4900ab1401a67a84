"""Train a deep linear network to complete a matrix: Adam on L(M) + μR(M), Eq. 2.

The trainer is given the seen entries only, so test entries cannot steer it.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import torch
from numpy.typing import ArrayLike

from rankproof.numerics.arrays import network_map
from rankproof.numerics.spwnn.network import Network, gaussian_layers
from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.protocols import Annealing, Schedule, grown, schedule_for
from rankproof.numerics.spwnn.spectrum import Penalty, Spwnn

IMPROVEMENT = 1e-5  # the relative fall of the objective that renews a run's patience
FITTED = 1e-7  # without a penalty, the fall must also exceed this share of the loss at M = 0
BLOW_UP = 1e4  # an estimate this many times the size of the data has diverged


class DivergenceError(ValueError, ArithmeticError):
    """The estimate left the range of the data for good."""


@dataclass(frozen=True)
class Training:
    """A finished run. `withheld` sums 1 − c_i over singular values and steps: at 0, pacing never acted."""

    matrix: Array
    layers: list[Array]
    steps: int
    status: Literal["settled", "step-limit"]
    withheld: float


def train(
    observed: ArrayLike,
    *,
    depth: int,
    penalty: Penalty | None = None,
    mu: float = 1e-5,
    schedule: Schedule | None = None,
    init_scale: float = 1e-3,
    seed: int = 0,
    device: str = "cpu",
    dtype: torch.dtype = torch.float32,
    watch: Callable[[int, Array], object] | None = None,
) -> Training:
    """Fit M = M_N … M₁ to the entries of `observed` that are not NaN.

    Args:
        observed: The matrix, of any shape, with NaN where an entry is unseen.
        depth: N, the number of layers.
        penalty: R, from `spectrum`. The threshold of `Spwnn` is set at each step by the schedule.
        mu: The penalty's coefficient.
        schedule: By default, the "fast" protocol, whose rates suit entries of size about 1.
        init_scale: The size of M's singular values at the start.
        watch: Called with the step and a copy of M after each window, to record curves.

    Raises:
        DivergenceError: With the step at which the estimate blew up.
    """
    data = _checked(observed, depth, mu, init_scale)
    schedule = schedule or schedule_for("fast", depth, penalized=penalty is not None)
    seen = ~np.isnan(data)
    weight = 1 / int(seen.sum()) if schedule.mean_loss else 1.0
    layers = gaussian_layers(data.shape, depth, init_scale, seed)
    network = Network(layers, data, weight, dtype, checked_device(device, dtype), schedule.beta_square)
    limit = BLOW_UP * max(float(np.nanmax(np.abs(data))), init_scale) * math.sqrt(data.size)
    threshold, withheld = schedule.threshold, 0.0
    annealing = Annealing(schedule, mu, _pushed_mu(data, penalty, weight, schedule.push))
    watched = seen if seen.all() else ~seen
    best = _Best(floor=FITTED * weight * float(np.nansum(data**2)) if penalty is None else 0.0)
    ended = False

    while network.steps < schedule.steps and not ended:
        total = torch.zeros(data.shape, dtype=torch.float64)  # on the CPU: not every device has float64
        window = min(schedule.window, schedule.steps - network.steps)
        for _ in range(window):
            if isinstance(penalty, Spwnn) and penalty.threshold != threshold:
                penalty = replace(penalty, threshold=threshold)
            sigma = network.step(annealing.rate, penalty, annealing.mu)
            if not float(torch.linalg.vector_norm(network.matrix)) < limit:
                raise DivergenceError(
                    f"training diverged at step {network.steps}, at the rate {annealing.rate:g}: "
                    "lower the rate or mu"
                )
            if isinstance(penalty, Spwnn) and sigma is not None:
                withheld += len(sigma) - float(penalty.selection(sigma).sum())
                threshold = grown(threshold, schedule.growth)
            if schedule.final_rate is not None:
                total += network.matrix.cpu()
        if watch is not None:
            watch(network.steps, _array(network.matrix))
        if schedule.final_rate is not None:
            average = _array(total) / window
            training_rmse = math.sqrt(np.mean((average - data)[seen] ** 2))
            ended = annealing.advance(network.steps, average[watched], training_rmse)
        if schedule.patience is not None:
            best.offer(network, _objective(_array(network.matrix), data, weight, penalty, mu))
            ended = ended or network.steps - best.renewed >= schedule.patience

    final = best.layers or [_array(layer) for layer in network.layers]
    matrix = network_map(final)
    settled = ended and not annealing.hurried
    return Training(matrix, final, network.steps, "settled" if settled else "step-limit", withheld)


def checked_device(name: str, dtype: torch.dtype = torch.float32) -> torch.device:
    """The device of that name, if it can compute here in that precision."""
    try:
        torch.ones(1, dtype=dtype, device=name).item()
    except (AssertionError, ImportError, RuntimeError, TypeError) as error:
        reason = str(error).partition("\n")[0]
        raise ValueError(f"device={name!r} is not available ({reason}): use 'cpu'") from error
    return torch.device(name)


class _Best:
    """The layers at the lowest training objective, and the step at which it last fell by enough to count."""

    def __init__(self, floor: float) -> None:
        self._floor = floor
        self.layers: list[Array] = []
        self.renewed = 0
        self._lowest = self._mark = math.inf

    def offer(self, network: Network, objective: float) -> None:
        if objective < self._lowest:
            self._lowest, self.layers = objective, [_array(layer) for layer in network.layers]
        if objective < self._mark * (1 - IMPROVEMENT) - self._floor:
            self._mark, self.renewed = objective, network.steps


def _objective(matrix: Array, data: Array, weight: float, penalty: Penalty | None, mu: float) -> float:
    loss = weight * float(np.nansum((matrix - data) ** 2))
    return (
        loss if penalty is None else loss + mu * penalty.value(np.linalg.svd(matrix, compute_uv=False))  # type: ignore[arg-type]
    )


def _pushed_mu(data: Array, penalty: Penalty | None, weight: float, push: float) -> float:
    """The μ at which the median shrinkage, μ·slope/(2·weight), is `push` times a typical singular value."""
    if penalty is None or not push:
        return 0.0
    sigma = np.linalg.svd(np.nan_to_num(data), compute_uv=False)
    slope = float(np.median(np.abs(penalty.slopes(sigma))))
    return 2 * weight * push * math.sqrt(np.mean(sigma**2)) / slope if slope else 0.0


def _checked(observed: ArrayLike, depth: int, mu: float, init_scale: float) -> Array:
    data = np.asarray(observed, dtype=float)
    if data.ndim != 2:
        raise ValueError(f"observed must be a matrix, but its shape is {data.shape}")
    if np.isinf(data).any():
        row, column = np.argwhere(np.isinf(data))[0]
        raise ValueError(f"observed[{row}, {column}] is {data[row, column]}: mark an unseen entry with NaN")
    if np.isnan(data).all():
        raise ValueError("observed has no seen entry")
    if not isinstance(depth, int | np.integer) or depth < 1:
        raise ValueError(f"depth={depth!r} must be a whole number of layers, 1 or more")
    if not (0 < mu < math.inf and 0 < init_scale < math.inf):
        raise ValueError(f"mu={mu!r} and init_scale={init_scale!r} must be positive; penalty=None drops R")
    return data


def _array(tensor: torch.Tensor) -> Array:
    return tensor.cpu().numpy().astype(float)
