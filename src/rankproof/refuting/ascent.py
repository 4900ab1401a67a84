"""Gradient ascent on the violation, from many starts in one batch."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import reduce

import numpy as np
import torch

from ..theory.operators import zero
from .draws import Values
from .margins import violation
from .space import Sizes, Space

RATE = 0.1


@contextmanager
def one_thread() -> Iterator[None]:
    """The matrices are small, and on a busy machine more threads would mostly wait for each other."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def climb(
    space: Space, sizes: Sizes, starts: Values, steps: int, rng: np.random.Generator
) -> Iterator[Values]:
    """Yields the cases every few steps. A free matrix moves by its entries and by the scales of its lines."""
    count = len(next(iter(starts.values())))
    fixed = {term: torch.asarray(value) for term, value in starts.items() if space.plan.free[term] != "real"}
    parts = {}
    for term in starts.keys() - fixed.keys():
        scale = np.sqrt((starts[term] ** 2).mean((1, 2), keepdims=True)) + 1e-9
        _, rows, columns = starts[term].shape
        parts[term] = [
            starts[term] / scale,
            np.log(scale),
            np.zeros((count, rows, 1)),
            np.zeros((count, 1, columns)),
        ]
    moving = {
        term: [torch.tensor(part, requires_grad=True) for part in parts[term]]
        for term in starts
        if term in parts
    }
    tensors = [tensor for group in moving.values() for tensor in group]
    mean, square = ([torch.zeros_like(tensor) for tensor in tensors] for _ in range(2))
    # The ratio of two sides is the better guide, unless one of them is zero.
    has_zero = any(side is zero(side.shape) for link in space.statement.conclusions for side in link.args)
    wide = torch.asarray((rng.random((count, 1, 1)) < 0.3) | has_zero)
    for step in range(1, steps + 1):
        free = fixed | {term: p * torch.exp(s + r + c) for term, (p, s, r, c) in moving.items()}
        if step % 25 == 0:
            yield {term: value.detach().numpy() for term, value in free.items()}
        at = space.at(sizes, free, torch)
        room = [-10 * at.full(violation(at, each))[:, 0, 0] for each in space.plan.tested]
        goal = reduce(torch.minimum, room, space.worst(at, wide=wide))
        if not goal.requires_grad:
            return
        slopes = torch.autograd.grad(
            goal.nan_to_num().sum(), tensors, allow_unused=True, materialize_grads=True
        )
        rate = RATE * min(1.0, 3 * (1.01 - step / steps))
        with torch.no_grad():  # Adam, written out because importing torch.optim takes seconds
            for tensor, slope, first, second in zip(tensors, slopes, mean, square, strict=True):
                slope = slope.nan_to_num(0, 0, 0)
                first.lerp_(slope, 0.15)
                second.lerp_(slope**2, 0.05)
                tensor += rate * first / (1 - 0.85**step) / ((second / (1 - 0.95**step)).sqrt() + 1e-14)
