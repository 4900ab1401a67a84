"""Checks on gradients, on iterations, and on the flows that optimizers follow."""

import copy
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar, Unpack

import numpy as np

from rankproof.figures import Plot, Series

from ..model.evidence import Evidence, Method, Outcome
from ..plurals import counted
from .base import Check, CheckError, Context
from .casewise import CaseOptions, CasewiseCheck
from .comparison import Comparison
from .reach import FarSearch
from .rounding import NUDGE_ULPS, ignoring_failures, is_float
from .search import CaseTrial, TrialTally
from .sides import OfCase, Value, as_floats, measure
from .storage import fields_of, is_tensor, leaves, map_leaves

FLOW_RESOLUTION = 1e-3  # a case counts if its measured velocity is known to this share

_State = TypeVar("_State")


def gradient(
    function: OfCase,
    claimed: OfCase,
    *,
    wrt: str | int | None = None,
    rtol: float | None = None,
    **options: Unpack[CaseOptions],
) -> Check:
    """``claimed(case)`` is the gradient that autograd finds for ``function(case)``.

    `function` gets the case with its float arrays as torch tensors, and `claimed` gets it as drawn. `wrt`
    names the field or the position to differentiate by; without it, the whole case. A case does not count
    if the two differ where autograd's answer jumps or is NaN, as it may at a kink.
    """

    def autograd(case: Any) -> Any:
        import torch

        def convert(leaf: Any) -> Any:
            floating = isinstance(leaf, np.ndarray) and leaf.dtype.kind == "f"
            return torch.tensor(leaf) if floating else leaf

        def variable(leaf: Any) -> Any:
            return torch.as_tensor(leaf, dtype=getattr(leaf, "dtype", torch.float64)).requires_grad_()

        case = map_leaves(convert, case)
        parts: Any = (isinstance(wrt, str) and fields_of(case)) or case
        chosen = case if wrt is None else parts[wrt]
        point = map_leaves(variable, chosen)
        value = function(point if wrt is None else _with_part(case, wrt, point))
        if not isinstance(value, torch.Tensor) or not value.requires_grad:
            raise CheckError("the function must compute its value from the tensors with torch operations")
        slopes = torch.autograd.grad(value, leaves(point), materialize_grads=True)
        return list(slopes) if not isinstance(point, torch.Tensor) else slopes[0]

    defaults: CaseOptions = {"name": "Gradient", "sides": ("claimed gradient", "autograd"), "examples": 50}
    return _GradientCheck(claimed, autograd, "=", defaults | options, rtol=rtol)


class _GradientCheck(Comparison):
    def _compared(self, case: Any, left: Any, right: Any) -> CaseTrial | None:
        found = as_floats(right)
        if not np.isfinite(found).all() and self._nearby(case):
            return None
        trial = super()._compared(case, left, right)
        if trial is None or trial.violated is False:
            return trial
        jump = max((float(np.abs(near - found).max()) for near in self._nearby(case)), default=0.0)
        return None if jump >= trial.gap.excess / 4 else trial

    def _nearby(self, case: Any) -> list[np.ndarray]:
        """Autograd just to either side of the case, where no entry is zero and no two are tied."""

        def moved(leaf: Any, sign: int, rng: np.random.Generator) -> Any:
            if is_tensor(leaf) and leaf.is_floating_point():
                return leaf.new_tensor(moved(leaf.detach().numpy(), sign, rng))
            if not is_float(leaf):
                return leaf
            array = np.asarray(leaf)
            step = 4 * NUDGE_ULPS * np.finfo(array.dtype).eps * (np.abs(array).max(initial=0) or 1)
            shifted = (array + sign * step * rng.uniform(0.25, 1, array.shape)).astype(array.dtype)
            return shifted if isinstance(leaf, np.ndarray) else type(leaf)(shifted)

        slopes = []
        for sign in (1, -1):
            with ignoring_failures():
                near = map_leaves(partial(moved, sign=sign, rng=np.random.default_rng(0)), case)
                slopes += [slope for slope in [as_floats(self.right(near))] if np.isfinite(slope).all()]
        return slopes


def _with_part(case: Any, key: Any, part: Any) -> Any:
    if isinstance(key, str) and (fields := fields_of(case)) is not None:
        return type(case)(**(fields | {key: part}))
    if isinstance(case, dict):
        return case | {key: part}
    return type(case)(part if position == key else item for position, item in enumerate(case))


class DescentCheck(Comparison):
    default_examples = 40

    def __init__(
        self, objective: OfCase, step: Callable[[Any], Any], steps: int, options: CaseOptions
    ) -> None:
        defaults: CaseOptions = {
            "name": "Descent",
            "sides": ("objective after the step", "objective before it"),
        }
        super().__init__(lambda state: objective(step(state)), objective, "≤", defaults | options)
        if steps < 1:
            raise ValueError(f"steps={steps} must be at least 1")
        self.objective, self.step, self.steps = objective, step, steps

    def trial(self, case: Any) -> CaseTrial | None:
        """The first step that rises, or else the one that comes nearest. The start sets the scale."""
        state, values = case, [self.objective(copy.deepcopy(case))]
        self.scale = float(np.abs(as_floats(values[0])).max())
        nearest = None
        for _ in range(self.steps):
            state = self.step(copy.deepcopy(before := state))
            values.append(self.objective(copy.deepcopy(state)))
            if (gap := measure(values[-1], values[-2], "≤")) is None:
                return None
            trial: CaseTrial | None = CaseTrial(
                before, values[-1], values[-2], gap, False, self._tolerance(before, gap)
            )
            if gap.excess > self._tolerance(before, gap) or gap.broken:
                trial = super().trial(before)
            if trial is None or trial.violated is not False:
                return trial
            if nearest is None or trial.gap.excess > nearest.gap.excess:
                nearest = trial
        return nearest and replace(
            nearest, case=case, gap=replace(nearest.gap, scale=max(self.scale, nearest.gap.scale))
        )

    def search_far(self, tally: TrialTally, context: Context, *, beyond: bool = True) -> FarSearch:
        return CasewiseCheck.search_far(
            self, tally, context
        )  # a step's length is seldom meant for every scale

    def retrial(self, stored_case: Any) -> CaseTrial | None:
        self.scale = 0.0
        return super().trial(stored_case) if self.admits(stored_case) else None

    def report(self, tally: TrialTally, context: Context) -> Evidence:
        evidence = super().report(tally, context)
        evidence.scope += f", {counted(self.steps, 'step')} from each"
        return evidence


def descent(
    objective: Callable[[_State], Value],
    step: Callable[[_State], _State],
    *,
    steps: int = 20,
    **options: Unpack[CaseOptions],
) -> Check:
    """``objective(state)`` never rises along ``state = step(state)``, starting from each case.

    The state holds the parameters as well as the iterate: ``step=lambda s: s.replace(x=...)``. The
    counterexample is the state just before the step that rises.
    """
    return DescentCheck(objective, step, steps, options)


class Flow(CasewiseCheck):
    default_examples = 20
    default_sides = ("claimed velocity", "measured velocity")
    default_method = Method.TRAINING

    def __init__(
        self,
        velocity: OfCase,
        advance: Callable[[Any, float], Value],
        rates: Sequence[float],
        options: CaseOptions,
    ) -> None:
        super().__init__("Flow", options)
        self.velocity, self.advance, self.rates = velocity, advance, sorted(rates, reverse=True)
        if len(set(rates)) < 3 or len(set(rates)) < len(rates) or min(rates) <= 0:
            raise ValueError(f"rates={rates} must be three or more distinct positive numbers")

    def _quotients(self, case: Any) -> tuple[np.ndarray, list[np.ndarray]]:
        start, *moved = (as_floats(self.advance(copy.deepcopy(case), rate)) for rate in (0.0, *self.rates))
        return start, [(after - start) / rate for after, rate in zip(moved, self.rates, strict=True)]

    def trial(self, case: Any) -> CaseTrial | None:
        """Extrapolate the steps to rate zero twice. Their distance bounds the error of the finer."""
        claimed = self.velocity(copy.deepcopy(case))
        start, quotients = self._quotients(case)
        (h0, h1, h2), (q0, q1, q2) = self.rates[-3:], quotients[-3:]
        coarse, fine = (h0 * q1 - h1 * q0) / (h0 - h1), (h1 * q2 - h2 * q1) / (h1 - h2)
        gap = measure(as_floats(claimed), fine, "=")
        if gap is None:
            return None
        noise = NUDGE_ULPS * gap.eps * float(np.abs(start).max()) / h2
        error = 4 * float(np.abs(coarse - fine).max()) + noise
        tolerance = error + gap.eps**0.5 * gap.scale
        if gap.scale <= noise:
            return None  # at rest: nothing is tested
        known = tolerance <= FLOW_RESOLUTION * gap.scale
        if gap.excess <= tolerance:  # but a slow entry that is far off must not hide behind a fast one
            floor = error + gap.eps**0.5 * max(1.0, float(np.abs(start).max()))
            known &= not (np.abs(as_floats(claimed) - fine) > floor + FLOW_RESOLUTION * np.abs(fine)).any()
        measured = fine.reshape(np.shape(claimed)) if isinstance(claimed, np.ndarray) else fine
        return CaseTrial(case, claimed, measured, gap, gap.excess > tolerance if known else None, tolerance)

    def report(self, tally: TrialTally, context: Context) -> Evidence:
        evidence = super().report(tally, context)
        evidence.scope += f"; steps at rates {self.rates[0]:g} to {self.rates[-1]:g}, extrapolated to zero"
        if evidence.outcome is not Outcome.UNDECIDED and not context.mutant:
            trial = tally.violation or tally.passed[-1]
            quotients = self._quotients(trial.case)[1]
            errors = [float(np.abs(q - as_floats(trial.left)).max() / trial.gap.scale) for q in quotients]
            if min(errors) > 0:
                in_step = [errors[0] * rate / self.rates[0] for rate in self.rates]
                series = [
                    Series("one case", self.rates, errors),
                    Series("falling in step with the rate", self.rates, in_step, "dashed"),
                ]
                title = "Error of the claimed velocity against real steps"
                if tally.violation:
                    title += ": it does not vanish with the rate"
                evidence.figures = [
                    Plot(title, "learning rate", "relative error", series, log_x=True, log_y=True)
                ]
        return evidence


def flow(
    velocity: OfCase,
    advance: Callable[[Any, float], Value],
    *,
    rates: Sequence[float] = (1e-4, 1e-5, 1e-6),
    **options: Unpack[CaseOptions],
) -> Check:
    """A quantity moves at ``velocity(case)`` under an optimizer, in the limit of small learning rates.

    ``advance(case, rate)`` takes one real step in double precision and returns the quantity after it; at rate
    0 that is its value before. The error must fall in step with the rate.
    """
    return Flow(velocity, advance, rates, options)
