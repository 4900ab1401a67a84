"""Steps of torch's own optimizers on a linear network, recorded for comparison with a law of motion."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
import torch

from rankproof.numerics.arrays import network_map
from rankproof.numerics.spwnn.dynamics import Layers, Matrix, end_to_end

Objective = Callable[[torch.Tensor, int], torch.Tensor]  # of the product M and the number of steps taken


@dataclass(frozen=True)
class Trajectory:
    """`layers[k]` are the weights after k steps, and `scales[k]` the S_j of the step that follows."""

    rate: float
    layers: list[list[Matrix]]
    scales: list[list[Matrix]]

    @property
    def times(self) -> Matrix:
        return self.rate * np.arange(len(self.layers))

    @property
    def matrices(self) -> Matrix:
        return np.array([end_to_end(layers) for layers in self.layers])

    @property
    def singular_values(self) -> Matrix:
        return np.linalg.svd(self.matrices, compute_uv=False)

    def integrate(self, law: Callable[[Layers, Layers], Matrix]) -> Matrix:
        """The change since the start that the velocity `law(layers, scales)` predicts, at each of `times`."""
        velocities = np.array([law(*state) for state in zip(self.layers, self.scales, strict=False)])
        return self.rate * np.cumsum([np.zeros_like(velocities[0]), *velocities], axis=0)


def run_optimizer(
    layers: Layers,
    objective: Objective,
    *,
    optimizer: Literal["sgd", "adam"],
    rate: float,
    steps: int,
    momentum: float = 0.0,
) -> Trajectory:
    """Take `steps` steps of `torch.optim.SGD` or `Adam` in float64, with gradients from autograd.

    Without `momentum` (Adam's β₁) a step is exactly −rate · S_j ⊙ ∇_j, where S_j is 1 for SGD and
    1/(√v̂ + ε) for Adam. Adam's other settings are torch's defaults.
    """
    if optimizer not in ("sgd", "adam"):
        raise ValueError(f"optimizer={optimizer!r} is not one of sgd, adam")
    if not (0 <= rate < np.inf and steps >= 1):
        raise ValueError(f"rate={rate!r} must be finite and not negative, and steps={steps!r} at least 1")
    end_to_end(layers)  # names a shape that does not chain
    weights = [torch.tensor(np.asarray(layer, dtype=float), requires_grad=True) for layer in layers]
    stepper = (
        torch.optim.Adam(weights, lr=rate, betas=(momentum, 0.999))
        if optimizer == "adam"
        else torch.optim.SGD(weights, lr=rate, momentum=momentum)
    )
    visited, scales = [_copies(weights)], []
    for step in range(steps):
        stepper.zero_grad()
        objective(network_map(weights), step).backward()
        stepper.step()
        visited.append(_copies(weights))
        if not all(np.isfinite(layer).all() for layer in visited[-1]):
            raise ValueError(f"the weights are not finite after step {step + 1}: lower rate={rate!r}")
        scales.append(list(_scales(stepper, weights)))
    return Trajectory(rate, visited, scales)


def _copies(weights: list[torch.Tensor]) -> list[Matrix]:
    return [weight.detach().numpy().copy() for weight in weights]


def _scales(stepper: torch.optim.Optimizer, weights: list[torch.Tensor]) -> Iterator[Matrix]:
    for weight in weights:
        if isinstance(stepper, torch.optim.Adam):
            state, settings = stepper.state[weight], stepper.defaults
            mean_square = state["exp_avg_sq"].numpy() / (1 - settings["betas"][1] ** int(state["step"]))
            yield 1 / (np.sqrt(mean_square) + settings["eps"])
        else:
            yield np.ones(weight.shape)
