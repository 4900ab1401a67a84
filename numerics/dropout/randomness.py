"""Find out whether a torch module is random in training, whatever its mode and its source of randomness."""

import pickle
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.modules.batchnorm import _NormBase


def is_random(module: nn.Module, run: Callable[[], Any], device: torch.device) -> bool:
    """Whether `run`, with the module as in `train()`, advances a generator or gives two different results.

    Each test finds what the other misses: a generator that is out of reach, and a draw that seldom matters.
    """
    before, results = generator_states(module, device), []
    for _ in range(2):
        with torch.no_grad(), buffers_kept(module), _training(module):
            results.append(run())
    if generator_states(module, device) != before:
        return True
    try:
        torch.testing.assert_close(*results, equal_nan=True)
    except AssertionError:
        return True
    return False


def generator_states(module: nn.Module, device: torch.device) -> list[Any]:
    """Those of the global generators of torch, numpy and Python, and of any that the module holds."""
    states = [torch.get_rng_state().numpy().tobytes(), pickle.dumps(np.random.get_state()), random.getstate()]
    if device.type not in ("cpu", "meta"):
        states.append(torch.get_device_module(device).get_rng_state(device).numpy().tobytes())
    for held in (value for part in module.modules() for value in vars(part).values()):
        if isinstance(held, torch.Generator):
            states.append(held.get_state().numpy().tobytes())
        elif isinstance(held, np.random.Generator | np.random.RandomState | random.Random):
            states.append(pickle.dumps(held))
    return states


@contextmanager
def buffers_kept(model: nn.Module) -> Iterator[None]:
    """Let layers update copies of their buffers. Restoring values in place would break the backward pass."""
    held = [(m, name, buffer) for m in model.modules() for name, buffer in m.named_buffers(recurse=False)]
    try:
        for module, name, buffer in held:
            setattr(module, name, buffer.clone())
        yield
    finally:
        for module, name, buffer in held:
            setattr(module, name, buffer)


@contextmanager
def _training(module: nn.Module) -> Iterator[None]:
    """Batch normalization keeps its mode: it is never random, and in training it refuses a single row."""
    resting = [part for part in module.modules() if not part.training and not isinstance(part, _NormBase)]
    try:
        for part in resting:
            part.training = True
        yield
    finally:
        for part in resting:
            part.training = False
