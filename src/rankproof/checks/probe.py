"""Try one step of sympy expressions at exact points, and shrink a point at which it fails."""

import contextlib
import itertools
import math
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import sympy as sp
from sympy.matrices.exceptions import NonInvertibleMatrixError
from sympy.matrices.expressions.matexpr import MatrixElement

from ..model.evidence import Witness
from ..theory import Unsupported, evaluate
from ..theory.symbolic.analysis import Unsettled
from ..theory.symbolic.derivation import Step
from .assignments import Points, admissible, implied_hypotheses, unknowns_of
from .casewise import confirm, stored_case
from .closing import proposed_points
from .search import CaseTrial, TrialTally, Unjudged
from .sides import FLOATING, measure

Values = dict[sp.Basic, Any]

_SECONDS = 10.0  # of CPU time, after which a search ends with what it has. Its scope says what that was.
_SHRINK_TRIALS, _MAX_UNCLEAR = 150, 4
_UNDEFINED = (ArithmeticError, LookupError, NonInvertibleMatrixError, TypeError)  # TypeError: i < 1


class Probe:
    """A relation is held as its two sides, and a logical combination as its truth value against 1."""

    def __init__(self, step: Step) -> None:
        self.step, self.relation = step, "="
        claimed = step.relation
        self.sides = step.sides if claimed is None or isinstance(claimed, sp.Eq) else ()
        if isinstance(claimed, sp.Lt | sp.Le | sp.Gt | sp.Ge):
            self.sides, self.relation = (claimed.lts, claimed.gts), "≤" if "=" in claimed.rel_op else "<"
        self.whole = sp.Tuple(*(self.sides or [claimed]), *step.given)
        self.running = step.running_indices
        self.unknowns = [unknown for unknown in unknowns_of(self.whole) if unknown not in self.running]
        self.hypotheses = [*implied_hypotheses(self.whole, step.numbers.sizes), *step.given]
        self.obstacle = ""  # why no point could be evaluated
        self._closed = False  # by the prover, so that numerics that do not settle say nothing against it

    def spot_check(self, seed: int, count: int, largest: int) -> TrialTally:
        """A few small points, for a step that the prover has closed."""
        self._closed = True
        return self._try(
            lambda points: itertools.chain(points.few(8 * count, largest), self._proposed(failing=False)),
            seed,
            count,
        )

    def search(self, seed: int, count: int) -> TrialTally:
        """Small points, then those that z3 proposes, then large, scaled and structured ones."""
        tally = self._try(
            lambda points: itertools.chain(
                points.small(count), self._proposed(failing=True), points.far(count)
            ),
            seed,
        )
        tally.violation = tally.violation and self._shrunk(tally.violation)
        return tally

    def recompute(self, witness: Witness, *, violated: bool) -> None:
        values = self.values_from(stored_case(witness))
        confirm(witness, None if None in values.values() else self.attempt(values), violated=violated)

    def attempt(self, values: Values) -> CaseTrial | None:
        if not all(admissible(unknown, value, self.whole) for unknown, value in values.items()):
            return None
        try:
            if not self._admits(values):
                return None
            if self.sides:
                left, right = (evaluate(side, values) for side in self.sides)
            else:
                left, right = (
                    {sp.true: sp.S.One, sp.false: sp.S.Zero}[evaluate(self.step.relation, values)],
                    sp.S.One,
                )
        except Unsettled as error:
            if self._closed or any(self._is_undefined(side, values) for side in self.sides):
                return None
            raise Unjudged(str(error)) from error
        except _UNDEFINED:
            return None
        if any(side.has(sp.nan, sp.zoo, sp.oo, -sp.oo, sp.AccumBounds) for side in (left, right)):
            return None
        if self.relation != "=" and not (left.is_real and right.is_real):
            return None
        if left.is_Matrix and right.is_Matrix and left.shape != right.shape:
            return None
        if (gap := measure(left, right, self.relation)) is None:
            return None
        room = 1e-10 * (gap.scale or 1) * (gap.arithmetic == FLOATING)
        if room:  # quadrature can miss a narrow peak, so it refutes nothing by itself
            if gap.excess >= (-room if self.relation == "<" else room):
                raise Unjudged("numerics speak against it, and no exact value confirms them")
            gap = replace(gap, broken=False)
        if gap.broken is None and self.relation == "<" and left == right:
            gap = replace(gap, broken=True)
        return CaseTrial(
            {str(unknown): value for unknown, value in values.items()}, left, right, gap, gap.broken, room
        )

    def _is_undefined(self, side: sp.Expr, values: Values) -> bool:
        try:
            return bool(evaluate(side, values).has(sp.nan, sp.zoo))
        except (Unsettled, *_UNDEFINED) as error:
            return not isinstance(error, Unsettled)

    def _try(self, choose: Any, seed: int, enough: float = float("inf")) -> TrialTally:
        tally, seen, end = TrialTally(), set(), time.process_time() + _SECONDS
        try:
            for drawn in choose(self.points(seed)):
                values = self._with_definitions({unknown: drawn[unknown] for unknown in self.unknowns})
                if (key := _key(values)) not in seen:
                    seen.add(key)
                    tally.record(self.attempt, values)
                if (
                    tally.violation
                    or len(tally.passed) >= enough
                    or tally.unclear >= _MAX_UNCLEAR
                    or time.process_time() > end
                ):
                    break
        except Unsupported as error:
            self.obstacle = f" It cannot be evaluated: {error}."
        return tally

    def points(self, seed: int) -> Points:
        return Points(self.whole, seed, gapless=bool(self.running))

    def values_from(self, named: dict[str, Any]) -> Values:
        return {unknown: named.get(str(unknown)) for unknown in self.unknowns}

    def _admits(self, values: Values) -> bool:
        """A hypothesis with a running index must hold wherever its entries exist and its indices' own
        conditions, such as i < j, are met."""
        running = [h for h in self.hypotheses if h.free_symbols & self.running]
        if any(evaluate(h, values) is not sp.true for h in self.hypotheses if h not in running):
            return False
        conditions = [h for h in running if not h.has(sp.Indexed, MatrixElement)]
        places = {k for array in values.values() if isinstance(array, dict) for key in array for k in key}
        places |= {k for m in values.values() if isinstance(m, sp.MatrixBase) for k in range(max(m.shape))}
        for hypothesis in (h for h in running if h not in conditions):
            indices = list(hypothesis.free_symbols & self.running)
            if any(
                written.diff(index).has(*indices) for written in _written(hypothesis) for index in indices
            ):
                return False  # which entries u[i²] is about is not worked out
            ranges = [_reaching(places, index, hypothesis, values) for index in indices]
            if math.prod(map(len, ranges)) > 200:
                return False
            limits = [h for h in conditions if h.free_symbols & self.running <= set(indices)]
            for choice in itertools.product(*ranges):
                at = values | dict(zip(indices, choice, strict=True))
                with contextlib.suppress(LookupError):
                    if all(evaluate(h, at) for h in limits) and evaluate(hypothesis, at) is not sp.true:
                        return False
        return True

    def _with_definitions(self, values: Values) -> Values:
        """A hypothesis that says what a symbol equals is met by computing that symbol."""
        for hypothesis in self.step.given:
            for symbol, meaning in (
                itertools.permutations(hypothesis.args) if isinstance(hypothesis, sp.Eq) else ()
            ):
                if symbol in values and not meaning.has(symbol) and not meaning.free_symbols & self.running:
                    with contextlib.suppress(*_UNDEFINED, Unsupported, ValueError):
                        value = evaluate(meaning, values)
                        if all(part.is_Rational for part in (value if value.is_Matrix else [value])):
                            values[symbol] = value
                    break
        return values

    def _proposed(self, *, failing: bool) -> Iterator[Values]:
        """Random points would miss a narrow region."""
        if all(isinstance(unknown, sp.Symbol) for unknown in self.unknowns):
            for point in proposed_points(self.step, failing=failing):
                yield {unknown: point.get(unknown, sp.S.One) for unknown in self.unknowns}

    def _shrunk(self, trial: CaseTrial) -> CaseTrial:
        budget = iter(range(_SHRINK_TRIALS))
        while True:
            simpler = (
                values for values, _ in zip(self._simpler(self.values_from(trial.case)), budget, strict=False)
            )
            tried = (self._quietly(values) for values in simpler)
            if (found := next((other for other in tried if other and other.violated), None)) is None:
                return trial
            trial = found

    def _quietly(self, values: Values) -> CaseTrial | None:
        with contextlib.suppress(Unjudged, ValueError):
            return self.attempt(values)
        return None

    def _simpler(self, values: Values) -> Iterator[Values]:
        """Smaller sizes first, and then smaller entries where they are long."""
        points = self.points(0)
        for size in sorted(points.sizes & set(values), key=str):
            for smaller in dict.fromkeys([values[size] // 2, values[size] * 7 // 8, values[size] - 1]):
                if 1 <= smaller < values[size]:
                    yield points.cropped(values | {size: smaller})
        for unknown, value in values.items():
            entries = list(value.values() if isinstance(value, dict) else value if value.is_Matrix else [])
            if all(entry.is_Rational for entry in entries) and any(abs(e.p) + e.q > 4 for e in entries):
                top = max(map(abs, entries))
                for rounded in (sp.sign, lambda e, top=top: sp.sign(e) * top, lambda e, top=top: e / top):
                    other = _mapped(rounded, value)
                    if len(str(_key({0: other}))) < len(str(_key({0: value}))):
                        yield values | {unknown: other}


def _written(hypothesis: sp.Basic) -> set[sp.Expr]:
    """The expressions that stand as indices in it."""
    return {k for entry in hypothesis.atoms(sp.Indexed, MatrixElement) for k in entry.indices}


def _reaching(places: set[int], index: sp.Symbol, hypothesis: sp.Basic, values: Values) -> set[int]:
    """The values of an index at which an entry such as u[i] or u[2i + n] is at one of these places."""
    scalars = {symbol: value for symbol, value in values.items() if isinstance(symbol, sp.Symbol)}
    found = {sp.S.Zero}  # beside which another index reaches every place, as in u[i + j]
    for written in _written(hypothesis):
        shift, rest = written.xreplace(scalars).as_coeff_Add()
        factor, symbol = rest.as_coeff_Mul()
        if symbol == index:
            found |= {(place - shift) / factor for place in places}
    return places | {int(k) for k in found if k.is_Integer and admissible(index, k, hypothesis)}


def _mapped(function: Any, array: Any) -> Any:
    return (
        {k: function(entry) for k, entry in array.items()}
        if isinstance(array, dict)
        else array.applyfunc(function)
    )


def _key(values: dict[Any, Any]) -> tuple[Any, ...]:
    return tuple(
        tuple(value.values()) if isinstance(value, dict) else tuple(value) if value.is_Matrix else value
        for value in values.values()
    )


def reach_of(probe: Probe, trials: Iterable[CaseTrial]) -> str:
    """The sizes and the magnitudes among these points, in words."""
    points, cases = probe.points(0), [trial.case for trial in trials]
    words = []
    for symbols, phrase in (
        (points.sizes - points.lengths, "sizes up to {}"),
        (points.lengths, "sums of up to {:,} terms"),
    ):
        if counts := [int(case[str(size)]) for case in cases for size in symbols if str(size) in case]:
            words.append(phrase.format(max(counts)))
    others = [{name: v for name, v in case.items() if name not in map(str, points.sizes)} for case in cases]
    entries = {
        e for case in others for part in _key(case) for e in (part if isinstance(part, tuple) else [part])
    }
    if magnitudes := [abs(complex(entry)) for entry in entries if entry != 0]:
        words.append(f"values of magnitude {min(magnitudes):.1g} to {max(magnitudes):.1g}")
    return ", ".join(words)
