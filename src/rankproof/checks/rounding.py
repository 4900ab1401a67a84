"""Tell a violation from rounding error, by moving the inputs a little and by redoing the sums exactly."""

import contextlib
import signal
import threading
import warnings
from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from .sides import EXACT, Gap, as_floats, measure
from .storage import is_tensor, leaves, map_leaves

ULPS = 1024  # the relative tolerance at condition number 1, in units of the last place
NUDGE_ULPS = 64  # how far the inputs are moved to measure the conditioning
NUDGES = 12
EXACT_SECONDS = 2.0  # an iteration in fractions can grow without bound

Sides = Callable[[Any], tuple[Any, Any] | None]  # both sides at a case; None outside the hypotheses


def float_leaves(case: Any) -> list[np.ndarray]:
    arrays = (leaf.detach().cpu().numpy() if is_tensor(leaf) else leaf for leaf in leaves(case))
    return [np.asarray(leaf) for leaf in arrays if _is_float(leaf)]


def sensitivity(sides: Callable[[Any], tuple[Any, Any]], case: Any, at_case: tuple[Any, Any]) -> float:
    """How far the sides move when the inputs move by `ULPS` units of the last place, from smaller nudges."""
    spread = 0.0
    for salt in range(NUDGES if float_leaves(case) else 0):
        with _attempt():  # a nudge may leave the function's domain
            for moved, side in zip(sides(_nudged(case, salt)), at_case, strict=True):
                change = np.abs(as_floats(moved) - as_floats(side))
                spread = max(spread, float(change[np.isfinite(change)].max(initial=0)))
    return spread * ULPS / NUDGE_ULPS


def in_fractions(sides: Sides, case: Any, relation: str) -> tuple[Any, tuple[Any, Any], Gap] | None:
    """The case, its sides and their gap in exact arithmetic, if the functions are able to stay in it."""
    if (
        not float_leaves(case)
        or not hasattr(signal, "setitimer")
        or threading.current_thread() is not threading.main_thread()
    ):
        return None
    with _attempt(), _cpu_limit(EXACT_SECONDS):
        exact_case = map_leaves(_fraction, case)
        values = sides(exact_case)
        # Whole numbers may come from a comparison of floats inside the function.
        if values and any(
            isinstance(leaf, Fraction) or getattr(leaf, "dtype", None) == object for leaf in leaves(values)
        ):
            gap = measure(*values, relation)
            if gap is not None and gap.arithmetic == EXACT:
                return exact_case, values, gap
    return None


def _is_float(leaf: Any) -> bool:
    return isinstance(leaf, float | complex) or (
        isinstance(leaf, np.ndarray | np.generic) and leaf.dtype.kind in "fc"
    )


def _nudged(case: Any, salt: int) -> Any:
    """Each float moves toward zero by a factor that depends on its magnitude alone, so ties and symmetry stay."""

    def nudge(leaf: Any) -> Any:
        if is_tensor(leaf):
            return leaf.new_tensor(nudge(leaf.detach().cpu().numpy()))
        if not _is_float(leaf):
            return leaf
        array = np.asarray(leaf)
        bits = np.abs(array).astype(np.float64).reshape(-1).view(np.uint64)
        mixed = (bits ^ (bits >> np.uint64(31))) * np.uint64(0x9E3779B97F4A7C15 * (2 * salt + 1) % 2**64)
        fraction = (mixed >> np.uint64(40)).reshape(array.shape) / 2.0**24
        moved = np.asarray(
            array * (1 - NUDGE_ULPS * float(np.finfo(array.dtype).eps) * fraction), dtype=array.dtype
        )
        return moved if isinstance(leaf, np.ndarray) else type(leaf)(moved)

    return map_leaves(nudge, case)


def _fraction(leaf: Any) -> Any:
    if not _is_float(leaf):
        return leaf
    return np.frompyfunc(Fraction, 1, 1)(leaf) if isinstance(leaf, np.ndarray) else Fraction(float(leaf))


@contextlib.contextmanager
def _attempt() -> Iterator[None]:
    with contextlib.suppress(Exception), warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        yield


@contextlib.contextmanager
def _cpu_limit(seconds: float) -> Iterator[None]:
    def expire(*_: object) -> None:
        raise TimeoutError

    previous = signal.signal(signal.SIGVTALRM, expire)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
