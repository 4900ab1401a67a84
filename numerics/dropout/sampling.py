"""Dropout losses drawn through the real `torch.nn.Dropout`, and the range that they cannot leave."""

import copy
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import numpy as np
import torch
from torch import nn

from rankproof.numerics.dropout.arguments import Keep, Matrix, float_weights, keep_rates
from rankproof.numerics.dropout.expected_loss import matched_targets, model_data

CHUNK = 8192  # rows of one forward pass
ROUNDING_MARGIN = 1e-9  # relative; a float64 sample that attains its bound may exceed it in the last digits


def dropout_network(
    weights: Iterable[Matrix], *, keep: Keep, biases: Sequence[Matrix | None] | None = None
) -> nn.Sequential:
    """The network in float64, with `nn.Dropout(1 − keep)` after each hidden layer."""
    layers = float_weights(weights)
    rates = keep_rates(keep, len(layers) - 1)
    modules: list[nn.Module] = []
    for index, (weight, bias) in enumerate(zip(layers, biases or [None] * len(layers), strict=True)):
        if index:
            modules.append(nn.Dropout(float(1 - rates[index - 1])))
        linear = nn.Linear(weight.shape[1], weight.shape[0], bias=False, device="meta")  # draws no numbers
        linear.weight = nn.Parameter(torch.from_numpy(weight.copy()))
        if bias is not None:
            linear.bias = nn.Parameter(torch.from_numpy(np.array(bias, dtype=float)))
        modules.append(linear)
    return nn.Sequential(*modules)


def sample_losses(
    model: nn.Module, inputs: Matrix, targets: Matrix, *, samples: int, rng: np.random.Generator
) -> np.ndarray:
    """Independent draws of ‖y − f(x)‖², each with a random row and fresh masks, in training mode."""
    model = copy.deepcopy(model).train()
    rows, wanted = model_data(model, inputs, targets)
    losses = np.empty(samples)
    with seeded_torch(rng), torch.no_grad():
        for start in range(0, samples, CHUNK):
            chosen = torch.from_numpy(rng.integers(len(rows), size=min(CHUNK, samples - start)))
            outputs = model(rows[chosen])
            errors = outputs - matched_targets(wanted[chosen], outputs)
            losses[start : start + CHUNK] = errors.square().flatten(1).sum(1).cpu().numpy()
    return losses


def loss_bound(model: nn.Sequential, inputs: Matrix, targets: Matrix) -> float:
    """A number that no draw of `sample_losses` exceeds, for a flat model of Linear and Dropout layers.

    Each activation is enclosed in an interval that holds under every mask. The bound is known before any
    sample is drawn, as a Bernstein test requires.
    """
    rows, wanted = model_data(model, inputs, targets)
    centre, radius = rows, torch.zeros_like(rows)
    with torch.no_grad():
        for module in model:
            if isinstance(module, nn.Linear):
                centre, radius = module(centre), radius @ module.weight.abs().T
            elif not isinstance(module, nn.Dropout):
                raise ValueError(
                    f"cannot bound the output of {type(module).__name__}: use Linear and Dropout"
                )
            elif module.p > 0:
                scale = 0 if module.p == 1 else 1 / (1 - module.p)
                low, high = (centre - radius).clamp(max=0) * scale, (centre + radius).clamp(min=0) * scale
                centre, radius = (high + low) / 2, (high - low) / 2
        worst = (matched_targets(wanted, centre) - centre).abs() + radius
    return worst.square().flatten(1).sum(1).max().item() * (1 + ROUNDING_MARGIN)


@contextmanager
def seeded_torch(rng: np.random.Generator) -> Iterator[None]:
    """Seed torch's CPU generator from `rng` for the block, and restore the caller's state after it."""
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(int(rng.integers(2**63)))
        yield
