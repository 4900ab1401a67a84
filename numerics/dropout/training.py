"""Training a deep linear network with dropout: on the exact objective, and by SGD through `nn.Dropout`."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.arguments import (
    Keep,
    Matrix,
    float_cov,
    float_matrix,
    float_weights,
    noise_variances,
)
from rankproof.numerics.dropout.expected_loss import matched_targets, model_data
from rankproof.numerics.dropout.regularizer import noise_energy
from rankproof.numerics.dropout.sampling import dropout_network, seeded_torch

MOMENTUM = 0.9
SNAPSHOT_STRIDE = 25


class Snapshot(NamedTuple):
    """The weights after a number of steps."""

    step: int
    weights: list[np.ndarray]


def orthogonal_start(widths: Sequence[int], rng: np.random.Generator, gain: float = 0.7) -> list[np.ndarray]:
    """Random weights for the widths d_0, …, d_{k+1}, with all singular values equal to `gain`."""
    weights = []
    for columns, rows in pairwise(widths):
        left, _, right = np.linalg.svd(rng.standard_normal((rows, columns)), full_matrices=False)
        weights.append(gain * left @ right)
    return weights


def exact_descent(
    weights: Iterable[Matrix],
    cov: Matrix,
    cross_cov: Matrix,
    *,
    keep: Keep,
    steps: int,
    rate: float,
    tolerance: float = 0.0,
) -> list[Snapshot]:
    """Gradient descent with momentum on tr(M C Mᵀ) − 2⟨M, C_yx⟩ + R: the dropout objective less E‖y‖².

    It stops early once no entry of the gradient or of the momentum exceeds `tolerance`.
    """
    layers = [torch.tensor(layer, requires_grad=True) for layer in float_weights(weights)]
    moment = torch.tensor(float_cov(cov, layers[0].shape[1]))
    cross = torch.tensor(float_matrix(cross_cov, "cross_cov"))
    if cross.shape != (len(layers[-1]), len(moment)):
        raise ValueError(f"cross_cov has shape {tuple(cross.shape)}: pass E[yxᵀ], outputs × inputs")
    variances = [float(variance) for variance in noise_variances(keep, len(layers) - 1)]

    def objective() -> Tensor:
        matrix = network_map(layers)
        regularizer = noise_energy(layers[0] @ moment @ layers[0].T, layers[1:], variances)
        return ((matrix @ moment - 2 * cross) * matrix).sum() + regularizer

    return _descend(layers, objective, [rate] * steps, tolerance)


def dropout_sgd(
    weights: Iterable[Matrix],
    inputs: Matrix,
    targets: Matrix,
    *,
    keep: Keep,
    steps: int,
    rate: float,
    batch: int,
    rng: np.random.Generator,
) -> list[Snapshot]:
    """SGD with momentum on the squared error under `nn.Dropout`, its rate falling linearly to zero."""
    model = dropout_network(weights, keep=keep)
    rows, wanted = model_data(model, inputs, targets)

    def objective() -> Tensor:
        chosen = torch.from_numpy(rng.integers(len(rows), size=batch))
        outputs = model(rows[chosen])
        return (outputs - matched_targets(wanted[chosen], outputs)).square().sum() / batch

    with seeded_torch(rng):
        return _descend(list(model.parameters()), objective, [rate * (1 - t / steps) for t in range(steps)])


def _descend(
    layers: Sequence[Tensor], objective: Callable[[], Tensor], rates: list[float], tolerance: float = 0.0
) -> list[Snapshot]:
    """The heavy-ball steps of `torch.optim.SGD`, whose import of the compiler would outlast the training."""

    def snapshot(step: int) -> Snapshot:
        return Snapshot(step, [layer.detach().numpy().copy() for layer in layers])

    velocities = [torch.zeros_like(layer) for layer in layers]
    history = [snapshot(0)]
    for step, rate in enumerate(rates, start=1):
        value = objective()
        if not value.isfinite():
            raise FloatingPointError(f"the loss is {value.item()} at step {step}: lower rate={rates[0]}")
        gradients = torch.autograd.grad(value, layers)
        with torch.no_grad():
            for layer, velocity, gradient in zip(layers, velocities, gradients, strict=True):
                layer.sub_(velocity.mul_(MOMENTUM).add_(gradient), alpha=rate)
        if step % SNAPSHOT_STRIDE == 0 or step == len(rates):
            history.append(snapshot(step))
            if all(part.abs().max() <= tolerance for part in (*gradients, *velocities)):
                break
    return history
