"""Arithmetic operations of a real training step, counted as torch dispatches them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils.flop_counter import FlopCounterMode

from rankproof.numerics.spwnn.literal import literal_loss, literal_penalty
from rankproof.numerics.spwnn.trajectories import run_optimizer


@dataclass(frozen=True)
class Operations:
    """What a piece of torch code computed.

    Attributes:
        products: Multiplications and additions in matrix products, from torch's FLOP counter.
        decompositions: The shape of each SVD. LAPACK's work inside one is not visible to torch; it is O(n³).
        entries: For every other operator that is not a view, the size of its largest operand, summed.
    """

    products: int
    decompositions: tuple[tuple[int, ...], ...]
    entries: int


def count_operations(work: Callable[[], object]) -> Operations:
    """Run `work` and count what it asks of torch."""
    with FlopCounterMode(display=False) as counter, _Tally(set(counter.flop_registry)) as tally:
        work()
    return Operations(counter.get_total_flops(), tuple(tally.decompositions), tally.entries)


def step_operations(size: int, depth: int, *, penalized: bool = True) -> Operations:
    """One Adam step on Eq. 2 for `depth` layers of `size` × `size`: forward, backward and update."""
    rng = np.random.default_rng(0)
    layers, table = list(rng.standard_normal((depth, size, size))), rng.standard_normal((size, size))

    def objective(matrix: torch.Tensor, _: int) -> torch.Tensor:
        loss = literal_loss(matrix, table)
        return loss + literal_penalty(matrix, p=0.5, threshold=1.0) if penalized else loss

    return count_operations(lambda: run_optimizer(layers, objective, optimizer="adam", rate=1e-3, steps=1))


def vector_operations(size: int, depth: int) -> Operations:
    """Passing one input vector through the same network."""
    layers, vector = torch.ones(depth, size, size), torch.ones(size, 1)
    return count_operations(lambda: reduce(lambda signal, layer: layer @ signal, layers, vector))


class _Tally(TorchDispatchMode):
    """Records the operators that the FLOP counter passes over."""

    def __init__(self, counted: set[Any]) -> None:
        super().__init__()
        self.counted = counted
        self.decompositions: list[tuple[int, ...]] = []
        self.entries = 0

    def __torch_dispatch__(self, func: Any, types: Any, args: Any = (), kwargs: Any = None) -> Any:
        result = func(*args, **(kwargs or {}))
        if "svd" in func.name():
            self.decompositions.append(tuple(args[0].shape))
        elif func.overloadpacket not in self.counted and not func.is_view:
            self.entries += max((x.numel() for x in (*args, result) if torch.is_tensor(x)), default=0)
        return result
