"""Compare the two sides of a claim in the best arithmetic that their values allow."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, TypeAlias

import flint
import numpy as np
import sympy as sp
from numpy.typing import ArrayLike

from ..numerics.arrays import Tensor
from .base import CheckError
from .intervals import PRECISION, enclose
from .storage import is_tensor

Value: TypeAlias = ArrayLike | Fraction | Tensor | sp.Basic | flint.arb | Sequence["Value"]
OfCase = Callable[[Any], Value]  # a case is any plain data

EXACT, INTERVAL, FLOATING = "exact", "interval", "floating-point"
DOUBLE_EPS = float(np.finfo(float).eps)


@dataclass(frozen=True)
class Gap:
    """By how much a relation fails. Arrays are compared entry by entry, at the scale of their largest one."""

    excess: float  # the largest |left − right| of an equation, or left − right of an inequality
    scale: float  # the largest finite magnitude on either side
    arithmetic: str
    broken: bool | None  # certain in exact and interval arithmetic; None where it cannot be told
    eps: float = 0.0  # the precision of the coarser side, in floating point
    skipped: bool = False  # some entry is infinite on both sides

    @property
    def relative(self) -> float:
        return self.excess / self.scale if self.scale else 0.0


def flatten(value: Any) -> tuple[np.ndarray, Any]:
    """The entries of a number, an array or a list of arrays, and a description of their layout."""
    if is_tensor(value):
        value = value.detach().cpu().numpy()
    elif isinstance(value, sp.MatrixBase | flint.arb_mat | flint.fmpq_mat):
        value = np.array(value.tolist(), dtype=object)
    if isinstance(value, list | tuple) and value:
        parts, layouts = zip(*map(flatten, value), strict=True)
        layout = (len(value), *layouts[0]) if len(set(layouts)) == 1 else layouts
        coarsest = max(parts, key=_eps)  # joining must not hide that a part was single precision
        joined = np.concatenate(parts)
        return joined.astype(coarsest.dtype) if _eps(coarsest) > DOUBLE_EPS else joined, layout
    array = np.asarray(value)
    if array.dtype.kind not in "biufcO" or value is None:
        raise CheckError(f"a side must be a number or an array, not {value!r}")
    return array.ravel(), array.shape


def measure(left: Any, right: Any, relation: str) -> Gap | None:
    """Compare `left` and `right` under "=", "≤" or "<". None if there is nothing to compare."""
    (a, layout), (b, other) = flatten(left), flatten(right)
    if layout != other and () not in (layout, other):
        raise CheckError(f"the sides have the shapes {layout} and {other}")
    if not (a.size and b.size):
        return None
    a, b = np.broadcast_arrays(a, b)
    if a.dtype.kind in "fc" or b.dtype.kind in "fc":
        return _floating(a, b, relation)
    x, y = ([_exact(entry) for entry in side.tolist()] for side in (a, b))
    if any(isinstance(entry, float | complex) for entry in x + y):
        return _floating(a, b, relation)
    if all(isinstance(entry, Fraction) for entry in x + y):
        excess = max(abs(p - q) if relation == "=" else p - q for p, q in zip(x, y, strict=True))
        broken = excess >= 0 if relation == "<" else excess > 0
        return Gap(_to_float(excess), _to_float(max(map(abs, x + y))), EXACT, broken)
    with flint.ctx.workprec(PRECISION):
        return _interval([enclose(entry) for entry in x], [enclose(entry) for entry in y], relation)


def as_floats(side: Any) -> np.ndarray:
    """A side's entries in double precision, complex only if they must be."""
    entries = flatten(side)[0]
    if entries.dtype != object:
        return entries.astype(complex if entries.dtype.kind == "c" else float)
    exact = map(_exact, entries.tolist())
    values = np.array(
        [_to_float(entry) if isinstance(entry, Fraction) else complex(entry) for entry in exact]
    )
    return values if values.imag.any() else values.real


def _exact(entry: Any) -> Any:
    if isinstance(entry, np.generic):
        entry = entry.item()
    if isinstance(entry, int | Fraction | sp.Rational | flint.fmpq | flint.fmpz):
        return Fraction(int(entry.numerator), int(entry.denominator))
    if isinstance(entry, sp.logic.boolalg.BooleanAtom):
        return Fraction(entry is sp.true)
    if isinstance(entry, sp.Expr) and entry.is_number:
        return complex(entry) if entry.has(sp.Float, sp.nan, sp.zoo) else entry
    if isinstance(entry, float | complex | flint.arb | flint.acb):
        return entry
    raise CheckError(f"a side must consist of numbers, and one holds {entry!r}")


def _to_float(value: Fraction) -> float:
    return float(value) if abs(value) < 10**300 else 1e300 if value > 0 else -1e300


def _eps(array: np.ndarray) -> float:
    return max(float(np.finfo(array.dtype).eps), DOUBLE_EPS) if array.dtype.kind in "fc" else DOUBLE_EPS


def _floating(a: np.ndarray, b: np.ndarray, relation: str) -> Gap | None:
    x, y = as_floats(a), as_floats(b)
    if np.isnan(x).any() or np.isnan(y).any():
        raise CheckError("a side is NaN")
    if relation != "=" and (np.iscomplexobj(x) or np.iscomplexobj(y)):
        raise CheckError("a side of an inequality is complex")
    comparable = ~(np.isinf(x) & (x == y))  # two overflows say nothing
    if not comparable.any():
        return None
    with np.errstate(over="ignore"):
        difference = x[comparable] - y[comparable]
    both = np.abs(np.concatenate([x, y]))
    excess = float(np.max(np.abs(difference) if relation == "=" else difference))
    scale = float(both[np.isfinite(both)].max(initial=0))
    return Gap(excess, scale, FLOATING, None, max(_eps(a), _eps(b)), not comparable.all())


def _interval(x: list[flint.acb], y: list[flint.acb], relation: str) -> Gap | None:
    if any(math.isnan(float(ball.real.mid())) for ball in x + y):
        raise CheckError("a side is NaN")
    if relation != "=" and any(not ball.imag.contains(0) for ball in x + y):
        raise CheckError("a side of an inequality is complex")
    differences = [p - q for p, q in zip(x, y, strict=True)]
    excesses = [abs(d) if relation == "=" else d.real for d in differences]
    excesses = [e for e in excesses if not math.isnan(float(e.mid()))]  # ∞ − ∞ says nothing
    if not excesses:
        return None
    scale = max((float(abs(ball).mid()) for ball in x + y if ball.is_finite()), default=0.0)
    broken: bool | None
    if any(e >= 0 if relation == "<" else e > 0 for e in excesses):
        broken = True
    elif relation == "<":
        broken = False if all(e < 0 for e in excesses) else None
    else:  # balls that overlap agree only as far as they are narrow
        broken = False if all(e <= 1e-10 * (scale or 1) or e <= 1e-60 for e in excesses) else None
    return Gap(max(float(e.mid()) for e in excesses), scale, INTERVAL, broken)
