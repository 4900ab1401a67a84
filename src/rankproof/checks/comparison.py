"""Equalities and inequalities between two functions of a case."""

import copy
import math
from dataclasses import replace
from typing import Any, TypeAlias, Unpack

import numpy as np
import sympy as sp

from . import precision, rounding
from .base import Check, CheckError, Context
from .casewise import CaseOptions, CasewiseCheck
from .reach import CHEAP, FarSearch
from .search import CaseTrial, TrialTally, Unjudged
from .sides import DOUBLE_EPS, EXACT, FLOATING, INTERVAL, Gap, OfCase, Value, as_floats, flatten, measure
from .storage import is_tensor, leaves, map_leaves
from .symbolic import bound

Side: TypeAlias = OfCase | Value  # a function of the case, or a constant
_CLIMB_EFFORT = 4  # evaluations for climbing, for each example of a cheap check


class Comparison(CasewiseCheck):
    def __init__(
        self,
        left: Side,
        right: Side,
        relation: str,
        options: CaseOptions,
        *,
        rtol: float | None = None,
        scale: Side = 0.0,
        certificate: bool = False,
    ) -> None:
        super().__init__("Equality" if relation == "=" else "Inequality", options)
        if rtol is not None and not 0 <= rtol < 1:
            raise ValueError(f"rtol={rtol!r} must lie in [0, 1)")
        self.left: Any = left
        self.right: Any = right
        self.relation = relation
        self.rtol, self.scale, self.certificate = rtol, scale, certificate
        self.absorbing = 0.0  # the size of a constant in which a small input may be lost, as x is in 1 + x
        self._eps = 0.0  # the precision in which the functions work, once that has been looked into

    def explore(self, context: Context) -> TrialTally:
        try:
            return super().explore(context)
        finally:
            self.absorbing = 0.0

    def _near(self, context: Context) -> TrialTally:
        """Differences below the rounding of 1 are let pass, unless the sides never come near 1 themselves."""
        self.absorbing = 1.0
        tally = super()._near(context)
        self.absorbing = min(1.0, tally.largest)
        excused = (t for t in tally.passed if t.gap.excess > self._tolerance(t.case, t.gap, self.absorbing))
        if 0 < self.absorbing < 1 and tally.violation is None and (tally.unclear or any(excused)):
            tally = super()._near(context)
        return tally

    def search_far(self, tally: TrialTally, context: Context, *, beyond: bool = True) -> FarSearch:
        """A stated tolerance is known to fit the stated cases only, so it keeps the search within them."""
        examples, beyond = self.examples(context), beyond and self.rtol is None and not self.scale
        reach = super().search_far(tally, context, beyond=beyond)
        if beyond and not tally.violation:
            reach.rescale(examples // 2)
        if self.relation != "=" and not tally.violation:
            reach.ascend(examples * (_CLIMB_EFFORT if examples >= CHEAP else 1), self._bare_sides)
        return reach

    def sides(self, case: Any) -> tuple[Any, Any]:
        return _at(self.left, case), _at(self.right, case)

    def _bare_sides(self, case: Any) -> tuple[Any, Any]:
        """Tensors that autograd follows cannot be copied deeply, so each side gets clones of them."""

        def own(leaf: Any) -> Any:
            return leaf.clone() if is_tensor(leaf) else copy.deepcopy(leaf)

        left, right = (
            side(map_leaves(own, case)) if _is_function(side) else side for side in (self.left, self.right)
        )
        return left, right

    def trial(self, case: Any) -> CaseTrial | None:
        try:
            trial = self._compared(case, *self.sides(case))
        except (CheckError, OverflowError) as error:
            if isinstance(error, OverflowError) or precision.raises_flag(self.sides, case, "over"):
                raise Unjudged(precision.OVERFLOW) from error
            raise
        if trial is not None and trial.violated is not False:
            self._blame_arithmetic(trial)
        elif trial is not None and trial.gap.eps and trial.gap.excess > 0 and not (self.rtol or self.scale):
            return self._entry_by_entry(trial)
        return trial

    def _blame_arithmetic(self, trial: CaseTrial) -> None:
        """Raise `Unjudged` if overflow or single precision can explain the difference."""
        case, gap = trial.case, trial.gap
        functions = [lambda other, side=side: _at(side, other) for side in (self.left, self.right)]
        if precision.wraps(functions, case, (trial.left, trial.right)):
            raise Unjudged(precision.WRAPPED)
        if gap.arithmetic == INTERVAL or (
            gap.arithmetic == EXACT and not any(map(precision.is_whole, leaves(case)))
        ):
            return
        if precision.raises_flag(self.sides, case, "over"):
            raise Unjudged(precision.OVERFLOW)
        nudged, size = bool(rounding.float_leaves(case)), max(gap.scale, self.absorbing)
        if gap.eps and not self.rtol and 0 < gap.excess <= size * (1e-4 if nudged else 0.5):
            self._eps = self._eps or precision.working_eps(self.sides, case)
            eps = max(self._eps, gap.eps)
            hidden = eps > gap.eps and bool(trial.violated)
            if eps > DOUBLE_EPS and (hidden if nudged else gap.excess <= size * eps**0.125):
                raise Unjudged(precision.SINGLE)

    def _entry_by_entry(self, trial: CaseTrial) -> CaseTrial:
        values = trial.left, trial.right
        found = precision.entry_apart(self.sides, trial.case, values, self.relation, trial.gap.eps)
        if found is None:
            return trial
        if not rounding.float_leaves(trial.case):
            raise Unjudged(precision.SPREAD)
        excess, scale, noise = found
        return CaseTrial(trial.case, *values, replace(trial.gap, excess=excess, scale=scale), True, noise)

    def _compared(self, case: Any, left: Any, right: Any) -> CaseTrial | None:
        gap = measure(left, right, self.relation)
        if gap is None or gap.skipped:
            floating = any(
                entries.size and entries.dtype.kind in "fc" for entries, _ in map(flatten, (left, right))
            )
            if floating and np.isinf(as_floats(left)).any() and precision.overflows(self.sides, case):
                raise Unjudged(precision.OVERFLOW)
        if gap is None:
            return None
        whole = all(flatten(side)[0].dtype.kind in "biu" for side in (left, right))
        if gap.arithmetic != FLOATING and whole and rounding.float_leaves(case):
            if not gap.broken or rounding.sensitivity(self.sides, case, (left, right)) == 0:
                return CaseTrial(case, left, right, replace(gap, arithmetic=FLOATING), gap.broken)
            return CaseTrial(case, left, right, gap, None)  # a count or a truth value that rounding decides
        if gap.arithmetic != FLOATING and not self.rtol:
            return CaseTrial(case, left, right, gap, gap.broken)
        return self._within_rounding(CaseTrial(case, left, right, gap, False, self._tolerance(case, gap)))

    def _within_rounding(self, trial: CaseTrial) -> CaseTrial:
        case, gap, strict = trial.case, trial.gap, self.relation == "<"
        if gap.excess <= (-trial.tolerance if strict else trial.tolerance) and not (
            strict and gap.excess == 0
        ):
            return trial
        if gap.arithmetic == FLOATING and not self.rtol and not rounding.float_leaves(case):
            return self._without_conditioning(trial)
        exact = rounding.in_fractions(self.sides, case, self.relation)
        enough = max(gap.excess, exact[1].excess) if exact else gap.excess  # more noise changes no outcome
        noise = rounding.sensitivity(self.sides, case, (trial.left, trial.right), enough)
        absorbed = rounding.NUDGE_ULPS * gap.eps * self.absorbing
        trial = replace(trial, tolerance=max(trial.tolerance + noise, absorbed))
        if exact:
            values, exact_gap = exact
            # An orthogonal input is orthogonal only to rounding, so the noise counts here too.
            room = self._tolerance(case, replace(exact_gap, eps=gap.eps)) + noise
            if exact_gap.excess > room or (strict and exact_gap.excess == 0):
                return CaseTrial(case, *values, exact_gap, True, room)
            if not exact_gap.broken or (_is_small(case, replace(exact_gap, eps=gap.eps)) and not strict):
                return CaseTrial(case, *values, replace(exact_gap, arithmetic=FLOATING), False, room)
        if math.isinf(gap.excess):
            raise Unjudged(precision.OVERFLOW)
        if gap.excess > trial.tolerance:
            return replace(trial, violated=True)
        return replace(trial, violated=False if _is_small(case, gap) and not strict else None)

    def _without_conditioning(self, trial: CaseTrial) -> CaseTrial:
        """A case without floats, such as a seed, cannot be nudged. Agreement is then to two thirds of the
        digits, and only a difference in the first half of them is a violation."""
        gap = trial.gap
        if math.isinf(gap.excess):
            raise Unjudged(precision.OVERFLOW)
        against_zero = not (as_floats(trial.left).any() and as_floats(trial.right).any())
        size = max(gap.scale, 1.0 if against_zero and self.absorbing else self.absorbing)
        agreement = max(trial.tolerance, gap.eps ** (2 / 3) * size)
        violation = max(trial.tolerance, math.sqrt(gap.eps) * size)
        if gap.excess > violation:
            return replace(trial, violated=True, tolerance=violation)
        agrees = gap.excess <= agreement and self.relation != "<"
        return replace(trial, violated=False if agrees else None, tolerance=agreement)

    def _tolerance(self, case: Any, gap: Gap, absorbing: float = 0.0) -> float:
        rtol = rounding.ULPS * gap.eps if self.rtol is None else self.rtol
        scale = float(_at(self.scale, case))
        if not math.isfinite(scale):
            raise CheckError(f"scale= gave {scale}")
        underflow = float(np.finfo(np.float32 if gap.eps > DOUBLE_EPS else float).tiny) ** 0.5
        return max(
            rtol * max(gap.scale, scale), rounding.NUDGE_ULPS * gap.eps * absorbing, underflow * bool(gap.eps)
        )


def _is_small(case: Any, gap: Gap) -> bool:
    """Noise may excuse a large difference, but only a small one counts as agreement."""
    inputs = max((float(np.abs(leaf).max(initial=0)) for leaf in rounding.float_leaves(case)), default=0.0)
    return gap.excess <= math.sqrt(rounding.ULPS * gap.eps) * max(gap.scale, inputs, 1.0)


def _at(side: Any, case: Any) -> Any:
    return side(copy.deepcopy(case)) if _is_function(side) else side


def _is_function(side: Side) -> bool:
    return callable(side) and not isinstance(side, sp.Basic)


def equality(
    left: Side,
    right: Side,
    *,
    rtol: float | None = None,
    scale: Side = 0.0,
    certificate: bool = False,
    **options: Unpack[CaseOptions],
) -> Check:
    """``left(case) = right(case)`` at every case. A side is a number, an array, or a list of arrays.

    Fractions are compared exactly, and sympy numbers or flint balls by intervals. Floats get a tolerance from
    the size of the values and from their measured sensitivity to the inputs.

    Args:
        rtol: A relative tolerance, where a side comes from an iteration or a solver of known accuracy.
        scale: The size to which the tolerance is relative, if that exceeds the sides' own.
        certificate: Store the cases that pass, so that ``rankproof recheck`` recomputes them.
    """
    return Comparison(left, right, "=", options, rtol=rtol, scale=scale, certificate=certificate)


def inequality(
    lower: Side,
    upper: Side,
    *,
    strict: bool = False,
    rtol: float | None = None,
    scale: Side = 0.0,
    certificate: bool = False,
    **options: Unpack[CaseOptions],
) -> Check:
    """``lower(case) ≤ upper(case)`` at every case, or < if `strict`. The other keywords are `equality`'s.

    Over our strategies, the search climbs on the relative violation: by autograd if the two functions work
    on tensors, and by finite differences otherwise. Two sympy expressions without cases go to `bound`.
    """
    if not options and all(isinstance(side, sp.Expr | int | float) for side in (lower, upper)):
        return bound(lower, upper, strict=strict)
    options.setdefault("sides", ("claimed smaller", "claimed larger"))
    return Comparison(
        lower, upper, "<" if strict else "≤", options, rtol=rtol, scale=scale, certificate=certificate
    )
