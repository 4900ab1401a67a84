"""Many runs of `train` at one constant rate, as one stack of networks, which a GPU steps all at once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import torch

from rankproof.numerics.arrays import network_map
from rankproof.numerics.spwnn import _jacobi
from rankproof.numerics.spwnn.network import Network, _svd, gaussian_layers
from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.protocols import THRESHOLD_CAP, Schedule
from rankproof.numerics.spwnn.spectrum import Nuclear, Penalty, Ratio, Reweighted, Schatten, Spwnn
from rankproof.numerics.spwnn.trainer import DivergenceError, Training, _array, _Best, _diverged, _terms

_INIT_SCALE = 1e-3


@dataclass(frozen=True)
class Entrant:
    """The arguments of one call of `train`."""

    observed: Array
    depth: int
    penalty: Penalty | None
    mu: float
    schedule: Schedule
    seed: int

    @property
    def pace(self) -> tuple[object, ...]:
        """What the runs of one stack have in common."""
        schedule = replace(self.schedule, threshold=1.0, growth=1.0, patience=None)
        return self.observed.shape, self.depth, schedule

    def gains_on(self, device: str) -> bool:
        """Whether it can be trained in a stack, and sooner so than by `train`."""
        constant = self.schedule.final_rate is None and self.schedule.patience is not None
        return (
            constant and _form(self.penalty) is not None and _jacobi.is_available(self.observed.shape, device)
        )


def train_together(entrants: Sequence[Entrant], device: str) -> list[Training | DivergenceError]:
    """What `train` gives for each entrant, up to rounding. They share one `pace`.

    A blow-up is noticed at the end of its window.
    """
    schedule, stack = entrants[0].schedule, _Stack(entrants, torch.device(device))
    terms = [_terms(each.observed, each.schedule, each.penalty, _INIT_SCALE) for each in entrants]
    bests = [_Best(floor) for _, _, floor in terms]
    kept = [layer.clone() for layer in stack.layers]
    ended: dict[int, Training | DivergenceError] = {}
    while len(ended) < len(entrants):
        for _ in range(min(schedule.window, schedule.steps - stack.steps)):
            stack.advance(schedule.rate)
        squares, spectra, thresholds = stack.state()
        lowest, over = [], []
        for index, (each, (weight, limit, _), best) in enumerate(zip(entrants, terms, bests, strict=True)):
            if index in ended:
                continue
            if not np.linalg.norm(spectra[index]) < limit:
                ended[index] = _diverged(stack.steps, schedule.rate)
                continue
            penalty = each.penalty
            if isinstance(penalty, Spwnn):
                penalty = replace(penalty, threshold=thresholds[index])
            cost = each.mu * penalty.value(spectra[index]) if penalty else 0.0
            lowest += [index] * best.is_lowest(stack.steps, weight * squares[index] + cost)
            settled = stack.steps - best.renewed >= (each.schedule.patience or np.inf)
            over += [(index, settled)] * (settled or stack.steps == schedule.steps)
        rows = torch.tensor(lowest, dtype=torch.long, device=device)
        for old, layer in zip(kept, stack.layers, strict=True):
            old[rows] = layer[rows]
        for index, settled in over:
            final, withheld = [_array(layer[index]) for layer in kept], float(stack.withheld[index].sum())
            status = "settled" if settled else "step-limit"
            ended[index] = Training(network_map(final), final, stack.steps, status, withheld)  # type: ignore[arg-type]
    return [ended[index] for index in range(len(entrants))]


def _form(penalty: Penalty | None) -> tuple[float, ...] | None:
    """The s, ε, p, q, e and t with which the slopes are w − t·(w·σ)σ/F², for w = s·(σ + ε)^−p·‖σ‖_q^e."""
    match penalty:
        case None:
            return 0, 0, 0, 2, 0, 0
        case Nuclear():
            return 1, 0, 0, 2, 0, 0
        case Reweighted(offset, scale):
            return scale, offset, 1, 2, 0, 0
        case Schatten(p, root=True):
            return 1, 0, 1 - p, p, 1 - p, 0
        case Ratio():
            return 1, 0, 0, 2, -1, 1
        case Spwnn(p, pacing="hard", frozen=True, normalized=True):
            return 1, 0, p, 2, -1, 1
    return None


class _Stack(Network):
    """One network for each entrant, along the first axis."""

    def __init__(self, entrants: Sequence[Entrant], device: torch.device) -> None:
        def column(values: object) -> torch.Tensor:
            return torch.tensor(values, dtype=torch.float32, device=device)[:, None]

        starts = [
            gaussian_layers(each.observed.shape, each.depth, _INIT_SCALE, each.seed) for each in entrants
        ]
        weights = [_terms(each.observed, each.schedule, each.penalty, _INIT_SCALE)[0] for each in entrants]
        super().__init__(
            [np.stack(layer) for layer in zip(*starts, strict=True)],
            np.stack([each.observed for each in entrants]),
            np.reshape(weights, (-1, 1, 1)),
            torch.float32,
            device,
            entrants[0].schedule.beta_square,
        )
        self._form = [column(each) for each in np.transpose([_form(each.penalty) for each in entrants])]
        self._mu = column([each.mu for each in entrants])
        self._growth = column([each.schedule.growth for each in entrants])
        self._threshold = column(
            [each.schedule.threshold if isinstance(each.penalty, Spwnn) else np.inf for each in entrants]
        )
        self._cap = self._threshold.clamp(min=THRESHOLD_CAP)
        self._svd = _jacobi.WarmSvd(self.matrix) if device.type == "cuda" else _svd
        self.withheld = torch.zeros(len(entrants), min(self.matrix.shape[1:]), device=device)

    def advance(self, rate: float) -> None:
        left, sigma, right = self._svd(self.matrix)
        scale, offset, p, q, e, tied = self._form
        size = (sigma**q).sum(1, keepdim=True) ** (e / q)
        weights = torch.where(sigma > 0, scale * size / (sigma + offset) ** p, 0)
        left_out = weights * sigma >= self._threshold
        self.withheld += left_out
        weights.masked_fill_(left_out, 0)
        share = (weights * sigma).sum(1, keepdim=True) / sigma.square().sum(1, keepdim=True)
        slopes = self._mu * weights.addcmul_(tied * share, sigma, value=-1)
        self._threshold = torch.minimum(self._threshold * self._growth, self._cap)
        self._descend(rate, self._loss_gradient().baddbmm_(left * slopes[:, None], right))

    def state(self) -> tuple[Array, Array, Array]:
        """For each network, the sum of squared errors on the seen entries, the singular values, and λ."""
        errors = torch.where(self._pull > 0, self.matrix.double() - self._target, 0)
        return (
            _array(errors.square().sum((1, 2))),
            _array(self._svd(self.matrix)[1]),
            _array(self._threshold[:, 0]),
        )
