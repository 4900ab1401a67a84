"""Find out whether the machine's numbers, and not the claim, are behind a difference."""

import sys
from functools import partial
from typing import Any

import numpy as np

from .rounding import Sides, float_leaves, ignoring_failures, is_float, nudge, sensitivity
from .sides import DOUBLE_EPS, as_floats
from .storage import is_tensor, leaves, map_leaves

OVERFLOW = (
    "a side overflows or is infinite. Use smaller values or Fractions, or return sympy.oo if that is meant"
)
WRAPPED = "a fixed-width integer overflows. Compute with Python's integers"
SINGLE = "the sides differ by what single precision can explain. Compute in double precision"
SPREAD = "a small entry differs, beside others so large that rounding could explain it. Compare it by itself"


def raises_flag(sides: Sides, case: Any, flag: str) -> bool:
    """Does numpy meet an overflow ("over") or a division by zero ("divide") on the way?"""
    met: list[Any] = []
    with ignoring_failures(), np.errstate(call=lambda *event: met.append(event), **{flag: "call"}):  # type: ignore[arg-type]
        sides(case)
    return bool(met)


def overflows(sides: Sides, case: Any) -> bool:
    """Of a case with infinite sides. A pole or a logarithm of zero stays infinite as the inputs shrink."""
    if raises_flag(sides, case, "over") or raises_flag(sides, case, "divide"):
        return raises_flag(sides, case, "over")

    def shrunk(leaf: Any, power: int) -> Any:
        return leaf * 2.0**-power if is_tensor(leaf) or is_float(leaf) else leaf

    for power in (1, 4, 16, 64, 256):
        with ignoring_failures():
            if all(
                np.isfinite(as_floats(side)).all()
                for side in sides(map_leaves(partial(shrunk, power=power), case))
            ):
                return True
    return not float_leaves(case)


def wraps(functions: Any, case: Any, values: tuple[Any, Any]) -> bool:
    """Has a fixed-width integer wrapped around? Then floats in place of the inputs give another value."""
    with ignoring_failures():
        floats = map_leaves(lambda leaf: leaf * 1.0 if is_whole(leaf) else leaf, case)
        for function, value in (
            zip(functions, values, strict=True) if any(map(is_whole, leaves(case))) else ()
        ):
            with ignoring_failures():
                again, first = as_floats(function(floats)), as_floats(value)
                if np.abs(again).max() >= 127 and not np.allclose(again, first, rtol=1e-3, atol=1):
                    return True
    with ignoring_failures():
        sizes = np.abs(np.concatenate([as_floats(side) for side in values]))
        arrays = (leaf.numpy() if is_tensor(leaf) else leaf for leaf in leaves(values))
        limits = [
            np.iinfo(a.dtype.name).max
            for a in arrays
            if isinstance(a, np.ndarray | np.generic) and is_whole(a)
        ]
        if limits and sizes.max() > min(*limits, 2**60):
            return True
    return (
        all(type(side) is int for side in values)
        and (values[0] - values[1]) % 2**64 == 0 != values[0] - values[1]
    )


def working_eps(sides: Sides, case: Any) -> float:
    """The coarsest precision that shows in the functions' calls and variables, whatever they return."""
    coarsest = DOUBLE_EPS

    def watch(frame: Any, event: str, argument: Any) -> None:
        nonlocal coarsest
        if event in ("return", "c_call"):
            seen: list[Any] = (
                [argument, *frame.f_locals.values()]
                if event == "return"
                else [getattr(argument, "__self__", None)]
            )
            for value in seen:
                if type(value) in (np.ndarray, np.float32, np.float16) and value.dtype.kind in "fc":
                    coarsest = max(coarsest, float(np.finfo(value.dtype).eps))
                elif is_tensor(value) and value.is_floating_point():
                    coarsest = max(coarsest, sys.modules["torch"].finfo(value.dtype).eps)

    before = sys.getprofile()
    if before is None or callable(before):  # a profiler written in C could not be put back
        with ignoring_failures():
            sys.setprofile(watch)
            try:
                sides(case)
            finally:
                sys.setprofile(before)
    return coarsest


def entry_apart(
    sides: Sides, case: Any, values: tuple[Any, Any], relation: str, eps: float
) -> tuple[float, float, float] | None:
    """The excess, size and noise of an entry that differs at its own scale, hidden by larger entries."""
    left, right = np.broadcast_arrays(*map(as_floats, values))
    with np.errstate(all="ignore"):
        excess, own = (
            np.abs(left - right) if relation == "=" else (left - right).real,
            np.maximum(abs(left), abs(right)),
        )
    inputs = [np.abs(leaf) for leaf in float_leaves(case)]
    floor = eps**0.5 * max([1.0, *(float(leaf.max(initial=0)) for leaf in inputs)])
    suspects = (excess > eps**0.5 * own) & ((excess > floor) | ((left != 0) & (right != 0) & bool(inputs)))
    if not suspects.any():
        return None
    with (
        ignoring_failures()
    ):  # most such entries are rounding errors themselves, which the least nudge changes whole
        moved = np.broadcast_arrays(*map(as_floats, sides(nudge(case, 0, 64, 1))))
        suspects &= np.abs(moved[0] - left) + np.abs(moved[1] - right) < excess / 1000
    if not suspects.any():
        return None
    k = int(np.argmax(np.where(suspects, excess, 0)))

    def entry(other: Any) -> tuple[Any, Any]:
        first, second = np.broadcast_arrays(*map(as_floats, sides(other)))
        return first[k], second[k]

    noise = sensitivity(entry, case, (left[k], right[k]))
    clear = excess[k] > noise if excess[k] > floor else excess[k] > 1000 * noise > 0
    return (float(excess[k]), float(own[k]), noise) if clear else None


def is_whole(leaf: Any) -> bool:
    if is_tensor(leaf):
        leaf = leaf.detach().numpy()
    return type(leaf) is int or (isinstance(leaf, np.ndarray | np.generic) and leaf.dtype.kind in "iu")
