"""Identities and relations between sympy expressions: prove them, or look for an exact counterexample."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import sympy as sp
from sympy.matrices.exceptions import NonInvertibleMatrixError

from ..evidence import Evidence, Method, Outcome, ProofStep, Witness
from ..theory import Derivation, Unsupported, evaluate, smt
from .assignments import admissible, assignments, implied_hypotheses, unknowns_of
from .base import Check, CheckError, Context
from .casewise import confirm, stored_case, witness_of
from .search import Tally, Trial, try_each
from .sides import INTERVAL, measure

POINTS = 80
MIN_POINTS = 10
_RELATIONS = {"<=": "≤", "<": "<"}


class Statement(Check):
    method = Method.SYMBOLIC

    def __init__(self, single_step: Derivation, name: str) -> None:
        super().__init__(name)
        (self.step,) = single_step.steps
        self.left, self.right, self.relation = *self.step.sides, "="
        if (relation := self.step.relation) is not None:
            self.left, self.right = relation.lts, relation.gts
            self.relation = _RELATIONS[relation.rel_op.replace(">", "<")]
        if self.left.is_Matrix != self.right.is_Matrix:
            raise TypeError("one side is a matrix and the other a scalar")
        sides = (side.as_immutable() if isinstance(side, sp.MatrixBase) else side for side in self.step.sides)
        self.whole = sp.Tuple(*sides, *self.step.given)
        if self.whole.has(sp.nan, sp.zoo):
            raise CheckError("a side is NaN or divides by zero")

    def run(self, context: Context) -> Evidence:
        """The search runs after a proof too, so that a fault of the prover would show."""
        rule, obstacle = None, ""
        try:
            rule = self.step.close()
        except Unsupported as error:
            obstacle = f" The prover stopped: {error}."
        tally = Tally()
        try:
            count = POINTS // 8 if rule else round(POINTS * max(context.effort, 1))
            points = assignments(self.whole, count, context.seed)
            tally = try_each(points if rule else itertools.chain(points, self._models()), self._attempt)
        except Unsupported as error:
            obstacle += f" It cannot be evaluated: {error}."
        if rule and tally.violation:
            raise CheckError(
                f"the prover accepted a statement that fails at {tally.violation.case}; please report it"
            )
        if rule:
            return self._proved(rule, len(tally.passed))
        return self._searched(tally, obstacle)

    def close(self) -> Evidence | None:
        return self._proved(rule, 0) if (rule := self.step.close()) else None

    def recompute(self, witness: Witness, *, violated: bool) -> None:
        named = stored_case(witness)
        values = {unknown: named.get(str(unknown)) for unknown in unknowns_of(self.whole)}
        confirm(witness, None if None in values.values() else self._attempt(values), violated=violated)

    def _proved(self, rule: str, points: int) -> Evidence:
        fixed = self.step.has_fixed_sizes
        return Evidence(
            Method.SYMBOLIC,
            Outcome.PASSED,
            "all values, at the stated sizes"
            if fixed
            else "all sizes and all values where both sides are defined",
            f"Closed by {rule}" + (f", and confirmed at {points} exact points." if points else "."),
            proof=not fixed,
            steps=[ProofStep("", self.step.latex, rule, closed=True)],
            closed=self.step.latex,
        )

    def _searched(self, tally: Tally, obstacle: str) -> Evidence:
        trials = [tally.violation] if tally.violation else tally.passed
        method = Method.INTERVAL if any(t.gap.arithmetic == INTERVAL for t in trials) else Method.EXACT
        distinct = len({str(trial.case) for trial in trials})
        evidence = Evidence(
            method, Outcome.PASSED, f"{distinct} exact points that meet the assumptions", random=True
        )
        evidence.steps = [ProofStep("", self.step.latex, "no rule", closed=False)]
        if tally.violation:
            evidence.outcome, evidence.scope = Outcome.VIOLATED, "an exact point that meets the assumptions"
            evidence.detail = f"It fails by {tally.violation.gap.excess:.3g}, in {method} arithmetic."
            evidence.witnesses = [witness_of(tally.violation, self.relation)]
        elif len(trials) < (MIN_POINTS if unknowns_of(self.whole) else 1):
            evidence.outcome = Outcome.UNDECIDED
            evidence.detail = f"No proof, and too few points at which to test it.{obstacle}"
        else:
            evidence.detail = f"No proof was found, and no counterexample.{obstacle}"
        return evidence

    def _models(self) -> Iterator[dict[sp.Basic, Any]]:
        """The point at which z3 thinks that it fails. Random points would miss a narrow region."""
        claimed = self.step.relation
        with contextlib.suppress(Unsupported):
            claimed = sp.Eq(self.left, self.right, evaluate=False) if claimed is None else claimed
            model = smt.decide(claimed, self.step.given).model
            if all(unknown in model for unknown in unknowns_of(self.whole)):
                yield {unknown: model[unknown] for unknown in unknowns_of(self.whole)}

    def _attempt(self, values: dict[sp.Basic, Any]) -> Trial | None:
        if not all(admissible(unknown, value, self.whole) for unknown, value in values.items()):
            return None
        try:
            hypotheses = (*implied_hypotheses(self.whole), *self.step.given)
            if any(evaluate(hypothesis, values) is not sp.true for hypothesis in hypotheses):
                return None
            left, right = evaluate(self.left, values), evaluate(self.right, values)
        except (IndexError, NonInvertibleMatrixError, TypeError, ZeroDivisionError):
            return None  # not defined there; sympy raises TypeError on ordering a complex number
        if any(side.has(sp.nan, sp.zoo, sp.oo, -sp.oo) for side in (left, right)):
            return None
        if self.relation != "=" and not (left.is_real and right.is_real):
            return None
        gap = measure(left, right, self.relation)
        if gap is not None and gap.broken is None and self.relation == "<" and left == right:
            gap = replace(gap, broken=True)
        case = {str(unknown): value for unknown, value in values.items()}
        return None if gap is None else Trial(case, left, right, gap, gap.broken)


def identity(left: Any, right: Any, *, given: Sequence[Any] = (), name: str = "Identity") -> Check:
    """``left = right`` for two sympy scalars or matrices, under their symbols' assumptions and `given`.

    Sizes may be symbolic. Without a proof it looks for an exact counterexample, and failing that reports
    the exact points at which the sides agree.
    """
    if getattr(left, "is_Matrix", False) and right == 0:
        right = sp.ZeroMatrix(*left.shape)
    proof = Derivation()
    proof.equal(left, right, given=given)
    return Statement(proof, name)


def bound(
    lower: Any, upper: Any, *, strict: bool = False, given: Sequence[Any] = (), name: str = "Bound"
) -> Check:
    """``lower ≤ upper`` for two real sympy scalars. z3 proves it, or else it is tested as `identity` is."""
    proof = Derivation()
    proof.holds(
        (sp.Lt if strict else sp.Le)(*(sp.sympify(s, strict=True) for s in (lower, upper)), evaluate=False),
        given=given,
    )
    return Statement(proof, name)
