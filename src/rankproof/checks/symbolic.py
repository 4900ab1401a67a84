"""Identities and relations between sympy expressions: prove them, or look for an exact counterexample."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from ..deciding.question import Question
from ..model.evidence import Evidence, Method, Outcome, ProofStep, Witness
from ..plurals import counted
from ..theory import Derivation, Unsupported
from ..theory.notation import Statement
from ..theory.symbolic.reading import exact
from ..theory.symbolic.symbols import SympyNumber
from ..theory.terms import Unreadable
from .base import Check, CheckError, Context, require_same_proof
from .casewise import at_case, describe_margin, stored_case, witness_of
from .closing import RULE, Closed, close, replayed, stored_certificates
from .premises import is_circular
from .probe import Probe, reach_of
from .search import TrialTally
from .sides import FLOATING, INTERVAL
from .statements import Formal
from .storage import show

POINTS = 80
MIN_POINTS = 10
_EVALUATED = (
    "sympy works out .diff and much else as an expression is built, and can wrongly come to 0. "
    "Write sympy.Derivative(f, X) for a gradient"
)


class Symbolic(Check):
    method = Method.SYMBOLIC

    def __init__(self, single_step: Derivation, name: str, warning: str = "") -> None:
        super().__init__(name)
        (self.step,) = single_step.steps
        left, right = self.step.sides
        if left.is_Matrix != right.is_Matrix:
            cause = f". {_EVALUATED}" if sp.S.Zero in (left, right) else ""
            raise TypeError(
                f"one side is a matrix and the other {'the scalar 0' if cause else 'a scalar'}{cause}"
            )
        if left.is_Matrix and any(
            (a - b).is_nonzero for a, b in zip(*(sp.Tuple(*s.shape) for s in (left, right)), strict=True)
        ):
            raise CheckError(f"the sides have the shapes {left.shape} and {right.shape}")
        if sp.Tuple(left, right, *self.step.given).has(sp.nan, sp.zoo):
            raise CheckError("a side is NaN or divides by zero")
        self._probe = Probe(self.step)
        (self.left, self.right), self.relation = self._probe.sides, self._probe.relation
        self.whole = self._probe.whole
        self._warning = warning

    def run(self, context: Context) -> Evidence:
        """The search runs after a proof too, so that a fault of the prover would show."""
        obstacle = ""
        try:
            proof = self.close()
        except Unsupported as error:
            proof, obstacle = None, f" The prover stopped: {error}."
        if proof is None:
            tally = self._probe.search(context.seed, round(POINTS * max(context.effort, 1)))
            return self._labelled(self._searched(tally, obstacle + self._probe.obstacle))
        tally = self._probe.spot_check(context.seed, POINTS // 8, 3)
        if tally.violation or tally.cause:
            raise CheckError(
                f"the prover accepted a statement that fails at {show(tally.doubted)}; please report it"
            )
        if tally.passed and proof.outcome is Outcome.PASSED:
            confirmed = f", and confirmed at {counted(len(tally.passed), 'exact point')}."
            proof.detail = proof.detail.replace(".", confirmed, 1)
        return proof

    def close(self) -> Evidence | None:
        closed = close(self.step)
        return None if closed is None else self._evidence(closed)

    def _evidence(self, closed: Closed) -> Evidence:
        fixed = self.step.has_fixed_sizes
        scope = (
            "all values, at the stated sizes"
            if fixed
            else "all sizes and all values where both sides are defined"
        )
        evidence = Evidence(Method.SYMBOLIC, Outcome.PASSED, scope, f"Closed by {RULE}.", proof=not fixed)
        evidence.steps, evidence.closed = [ProofStep("", self.step.latex, RULE, closed=True)], self.step.latex
        evidence.certificate, evidence.classical = [closed.certificates], closed.classical
        return self._labelled(evidence)

    def by_kernel(self, evidence: Evidence, certificates: Sequence[Any] = ()) -> Evidence:
        """A Statement's symbols are real, so an identity in others must have closed as it stands."""
        is_faithful = evidence.proof or not self.step.may_be_complex
        is_general = not (evidence.warning or self.step.has_fixed_sizes)
        if evidence.outcome is Outcome.PASSED and is_faithful and is_general:
            with contextlib.suppress(Unreadable):
                return replace(self._formal().question, certificates=certificates).proof() or evidence
        return evidence

    def _formal(self) -> Formal:
        return Formal(Question(Statement(self.step.claimed, self.step.given)))

    def reprove(self, stored: Evidence) -> None:
        if stored.method is Method.KERNEL:
            self._formal().reprove(stored)
        else:
            (certificates,) = stored_certificates(stored, 1)
            require_same_proof(self._evidence(replayed(self.step, certificates)), stored)

    def recompute(self, witness: Witness, *, violated: bool) -> None:
        self._probe.recompute(witness, violated=violated)

    def passes_at(self, witness: Witness) -> bool:
        trial = self._probe.attempt(self._probe.values_from(stored_case(witness)))
        return trial is not None and trial.violated is False

    def _labelled(self, evidence: Evidence) -> Evidence:
        evidence.decided = self.step.decided
        if is_circular(self.step, []):
            detail = "A hypothesis restates the conclusion, so there is nothing to check. Remove it."
            return Evidence(Method.SYMBOLIC, Outcome.UNDECIDED, "no case", detail, decided=self.step.decided)
        if self.left == self.right:
            evidence.warning = f"both sides are the same expression, so nothing was checked. {_EVALUATED}."
        elif self._warning and evidence.outcome is not Outcome.PASSED:
            evidence.warning = f"{self._warning}."
        return evidence

    def _searched(self, tally: TrialTally, obstacle: str) -> Evidence:
        trials = [tally.violation] if tally.violation else tally.passed
        kinds = {trial.gap.arithmetic for trial in trials}
        method = (
            Method.NUMERIC if FLOATING in kinds else Method.INTERVAL if INTERVAL in kinds else Method.EXACT
        )
        points = counted(len(trials), "exact point that meets", "exact points that meet")
        scope = f"{points} the assumptions"
        evidence = Evidence(method, Outcome.UNDECIDED, scope, random=True)
        evidence.steps = [ProofStep("", self.step.latex, "no rule", closed=False)]
        if tally.violation and isinstance(self.left, sp.ZeroMatrix) and self._warning:
            evidence.detail = "The right side is not zero. If that is what you ask, write identity(M, 0)."
        elif tally.violation:
            evidence.outcome, evidence.scope = Outcome.VIOLATED, "an exact point that meets the assumptions"
            evidence.detail = f"It fails by {tally.violation.gap.excess:.3g}, in {method} arithmetic."
            evidence.witnesses = [witness_of(tally.violation, self.relation)]
        elif tally.cause:
            evidence.detail = (
                f"No proof, and it cannot be told{at_case(tally.doubted)}: {tally.cause}.{obstacle}"
            )
        elif len(trials) < self._fewest(tally):
            evidence.detail = f"No proof, and too few points at which to test it.{obstacle}"
        else:
            evidence.outcome = Outcome.PASSED
            evidence.scope += f", with {reach}" if (reach := reach_of(self._probe, trials)) else ""
            margin = describe_margin(trials, self.relation)
            evidence.detail = f"No proof was found, and no counterexample. {margin}{obstacle}"
        return evidence

    def _fewest(self, tally: TrialTally) -> int:
        """A few points do only where they are all that there was to try."""
        whole = all(unknown.is_integer for unknown in self._probe.unknowns) and not self._probe.obstacle
        return 1 if whole and not tally.outside else MIN_POINTS // 2 if whole else MIN_POINTS


def identity(
    left: SympyNumber | sp.MatrixBase,
    right: SympyNumber | sp.MatrixBase,
    *,
    given: Sequence[Boolean] = (),
    name: str = "Identity",
) -> Check:
    """``left = right`` for two sympy scalars or matrices, under their symbols' assumptions and `given`.

    Sizes may be symbolic. Without a proof it looks for an exact counterexample, and failing that reports
    the exact points at which the sides agree.
    """
    built_zero = any(side is sp.S.Zero or isinstance(side, sp.ZeroMatrix) for side in (left, right))
    left = exact(left)
    if left.is_Matrix and right == 0:
        right = sp.ZeroMatrix(*left.shape)
    proof = Derivation()
    proof.equal(left, right, given=given)
    return Symbolic(proof, name, f"one side is zero. {_EVALUATED}" if built_zero else "")


def bound(
    lower: SympyNumber,
    upper: SympyNumber,
    *,
    strict: bool = False,
    given: Sequence[Boolean] = (),
    name: str = "Bound",
) -> Check:
    """``lower ≤ upper`` for two real sympy scalars. It is proved or tested as `identity` is."""
    proof = Derivation()
    proof.holds(
        (sp.Lt if strict else sp.Le)(*(sp.sympify(s, strict=True) for s in (lower, upper)), evaluate=False),
        given=given,
    )
    return Symbolic(proof, name)
