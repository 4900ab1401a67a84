"""Climb on an inequality's relative violation by L-BFGS, over the entries that our strategies draw."""

import contextlib
import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..strategies.tape import Tape
from .rounding import Sides, is_float
from .sides import as_floats
from .storage import is_tensor, leaves, map_leaves

_STEPS = 30
_ENOUGH = 0.02  # a violation that will survive rounding
_CLIFF = 50.0  # how much worse than the start a case counts that has no value


@dataclass
class Summit:
    tape: Tape | None = None  # None if there was nothing to climb, or too little time
    height: float = -np.inf  # positive where the inequality fails
    evaluations: int = 0
    by_gradient: bool = False


class _Done(Exception):
    pass


def climb(
    play: Callable[[Tape], list[Any]], start: Tape, admits: Callable[[Any], bool], sides: Sides, budget: int
) -> Summit:
    """The height is log(lower/upper) if the sides start with one sign, and else their difference."""
    from scipy.optimize import minimize

    summit = Summit()

    def evaluate(tape: Tape) -> tuple[Any, np.ndarray, np.ndarray] | None:
        summit.evaluations += 1
        with contextlib.suppress(Exception):
            for case in filter(admits, play(tape)):
                lower, upper = np.broadcast_arrays(*map(as_floats, sides(case)))
                return (case, lower, upper) if lower.size and np.isfinite([lower, upper]).all() else None
        return None

    def height(point: np.ndarray) -> Any:
        parts = iter(np.split(point * widths, np.cumsum([slot.value.size for slot in arrays])))
        tape = start.again(
            [s.value if s.is_size else next(parts).reshape(s.value.shape) for s in start.slots]
        )
        if summit.evaluations >= budget or summit.height > _ENOUGH:
            raise _Done
        value, slope = floor, np.zeros_like(point)
        if (found := evaluate(tape)) is not None and found[1].shape == lower.shape:
            heights, weights = _heights(found[1], found[2], scale)
            k = int(np.argmax(heights))
            value = float(heights[k])
            if value > summit.height:
                summit.tape, summit.height = tape, value
            if (
                summit.by_gradient
                and (known := _gradient(tape, found[0], sides, k, weights[:, k])) is not None
            ):
                slope = known * widths
        return (-value, -slope) if summit.by_gradient else -value

    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        first = evaluate(start) if budget > 0 else None
        arrays = [slot for slot in start.slots if not slot.is_size]
        if first is None or not sum(slot.value.size for slot in arrays):
            return summit
        case, lower, upper = first
        scale = 0.0 if (lower * upper > 0).all() else float(np.abs([lower, upper]).max()) or 1.0
        floor = float(_heights(lower, upper, scale)[0].max()) - _CLIFF
        lows, highs = (
            np.concatenate([np.full(s.value.size, getattr(s, end)) for s in arrays])
            for end in ("low", "high")
        )
        widths = np.where(highs > lows, highs - lows, 1.0) / 4
        summit.by_gradient = _gradient(start, case, sides, 0, np.ones(2)) is not None
        if budget < 5 * (1 if summit.by_gradient else len(lows) + 1):
            return summit
        with contextlib.suppress(_Done):
            minimize(
                height,
                np.concatenate([slot.value.ravel() for slot in arrays]) / widths,
                jac=summit.by_gradient,
                method="L-BFGS-B",
                bounds=list(zip(lows / widths, highs / widths, strict=True)),
                options={
                    "maxiter": _STEPS * (3 if summit.by_gradient else 1),
                    "eps": 1e-6,
                    "ftol": 1e-7,
                    "gtol": 1e-7,
                    "maxls": 8,
                },
            )
    return summit


def _heights(lower: np.ndarray, upper: np.ndarray, scale: float) -> tuple[np.ndarray, np.ndarray]:
    """The height at each entry, and its slopes by the two sides."""
    if scale:
        return (lower - upper) / scale, np.outer([1, -1], np.ones(len(lower))) / scale
    alike = lower * upper > 0
    heights = np.where(alike, np.sign(upper) * np.log(lower / upper), np.where(lower > upper, 1.0, -_CLIFF))
    return heights, np.where(alike, [1 / np.abs(lower), -1 / np.abs(upper)], 0.0)


def _gradient(tape: Tape, case: Any, sides: Sides, entry: int, weights: np.ndarray) -> np.ndarray | None:
    """By autograd, if the functions take tensors and each array of the tape stands in the case as it is."""
    if (torch := sys.modules.get("torch")) is None:
        return None
    arrays = [slot.value for slot in tape.slots if not slot.is_size]
    variables: dict[int, Any] = {}

    def tracked(leaf: Any) -> Any:
        if not (is_tensor(leaf) or is_float(leaf)):
            return leaf
        tensor = leaf.detach().clone() if is_tensor(leaf) else torch.tensor(np.asarray(leaf))
        for k, array in enumerate(arrays):
            if (
                k not in variables
                and tensor.shape == array.shape
                and np.allclose(tensor, array, rtol=1e-6, atol=0)
            ):
                return variables.setdefault(k, tensor.requires_grad_())
        return tensor

    with contextlib.suppress(Exception):
        parts = [
            torch.cat([torch.as_tensor(x).reshape(-1) for x in leaves(side)])
            for side in sides(map_leaves(tracked, case))
        ]
        total = sum(
            weight * part[entry % len(part)] for weight, part in zip(weights.tolist(), parts, strict=True)
        )
        slopes = torch.autograd.grad(
            total, [variables[k] for k in range(len(arrays))], materialize_grads=True
        )
        return np.nan_to_num(np.concatenate([slope.numpy().ravel() for slope in slopes]).astype(float))
    return None
