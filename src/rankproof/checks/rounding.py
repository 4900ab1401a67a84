"""Tell a violation from rounding error, by moving the inputs a little and by redoing the sums exactly."""

import contextlib
import math
import warnings
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from .exact import ExactFraction
from .sides import EXACT, Gap, as_floats, measure
from .storage import is_tensor, leaves, map_leaves

ULPS = 1024  # the relative tolerance at condition number 1, in units of the last place
NUDGE_ULPS = 64  # how far the inputs are moved to measure the conditioning
NUDGES = 6

Sides = Callable[[Any], tuple[Any, Any]]


def float_leaves(case: Any) -> list[np.ndarray]:
    arrays = (leaf.detach().cpu().numpy() if is_tensor(leaf) else leaf for leaf in leaves(case))
    return [np.asarray(leaf) for leaf in arrays if is_float(leaf)]


def sensitivity(sides: Sides, case: Any, at_case: tuple[Any, Any], enough: float = math.inf) -> float:
    """How much of a difference between the sides rounding may explain. It stops above `enough`."""
    noise = 0.0
    for change in _changes(sides, case, at_case):
        spread = float(np.abs(change[np.isfinite(change)]).max(initial=0))
        noise = max(noise, spread * ULPS / NUDGE_ULPS)
        if noise > enough:
            break
    return noise


def _changes(sides: Sides, case: Any, at_case: tuple[Any, Any]) -> Iterator[np.ndarray]:
    """The conditioning shows in how far the sides move under a nudge of a few units of the last place.

    Rounding that such a nudge does not stir, as in 1000 + x, shows in a fourth difference over longer steps.
    """
    for salt in range(NUDGES if float_leaves(case) else 0):
        moves, differences = [], []
        with ignoring_failures():  # a nudge may leave the function's domain
            moved = sides(nudge(case, salt, NUDGE_ULPS, 1))
            moves = [as_floats(a) - as_floats(b) for a, b in zip(moved, at_case, strict=True)]
        yield from moves
        with ignoring_failures():
            path = [at_case, *(sides(nudge(case, salt, k / 8, 0.25)) for k in range(1, 5))]
            # A fourth difference magnifies independent errors √70 times.
            differences = [
                np.diff([as_floats(v) for v in side], 4, axis=0) / 8 for side in zip(*path, strict=True)
            ]
        yield from differences


def in_fractions(sides: Sides, case: Any, relation: str) -> tuple[tuple[Any, Any], Gap] | None:
    """The sides and their gap in exact arithmetic, if the functions are able to stay in it."""
    with ignoring_failures():
        values = sides(map_leaves(_exact, case))
        # Without an ExactFraction among them, the values came from a comparison or from outside the case.
        if any(isinstance(entry, ExactFraction) for leaf in leaves(values) for entry in np.ravel(leaf)):
            values = map_leaves(np.frompyfunc(Fraction, 1, 1), values)
            gap = measure(values[0], values[1], relation)
            if gap is not None and gap.arithmetic == EXACT:
                return values, gap
    return None


def is_float(leaf: Any) -> bool:
    return isinstance(leaf, float | complex | np.ndarray | np.generic) and np.asarray(leaf).dtype.kind in "fc"


def nudge(case: Any, salt: int, count: float, power: float) -> Any:
    """Move each float toward zero by up to count · eps^power of itself. Equal sizes move alike, so ties and
    symmetry stay."""

    def nudge(leaf: Any) -> Any:
        if is_tensor(leaf):
            return leaf.new_tensor(nudge(leaf.detach().cpu().numpy()))
        if not is_float(leaf):
            return leaf
        array = np.asarray(leaf)
        bits = np.abs(array).astype(np.float64).reshape(-1).view(np.uint64)
        mixed = (bits ^ (bits >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15 * (2 * salt + 1) % 2**64)
        share = (mixed >> np.uint64(40)).reshape(array.shape) / 2.0**24
        moved = np.asarray(
            array * (1 - count * float(np.finfo(array.dtype).eps) ** power * share), dtype=array.dtype
        )
        return moved if isinstance(leaf, np.ndarray) else type(leaf)(moved)

    return map_leaves(nudge, case)


def _exact(leaf: Any) -> Any:
    return np.frompyfunc(ExactFraction, 1, 1)(leaf) if is_float(leaf) else leaf


@contextlib.contextmanager
def ignoring_failures() -> Iterator[None]:
    with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield
