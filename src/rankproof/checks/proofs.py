"""Close a derivation step by step, and hold its conclusion against an independent computation."""

from collections.abc import Callable, Mapping
from typing import Any, Unpack

from ..deciding.question import Question
from ..model.evidence import Evidence, Method, Outcome, ProofStep, Witness
from ..theory import Derivation, Unsupported, evaluate, latex
from ..theory.symbolic.derivation import Remark, Step
from .base import Check, CheckError, Context, Mismatch, require_same_proof
from .casewise import CaseOptions, witness_of
from .closing import RULE, Closed, close, replayed, stored_certificates
from .comparison import Comparison
from .premises import Meanings, Premises, free_premises, is_circular
from .probe import Probe
from .statements import Formal
from .storage import show

ANCHOR_EXAMPLES = 8
_SPOT_POINTS, _SEARCH_POINTS = 2, 40  # for a step that closes, and for one that does not


class Derived(Check):
    method = Method.SYMBOLIC

    def __init__(
        self,
        proof: Derivation,
        name: str,
        partial: str,
        anchor: Comparison | None,
        premises: Premises | None = None,
    ) -> None:
        super().__init__(name)
        self.derivation, self.partial, self.anchor, self._premises = proof, partial, anchor, premises

    def run(self, context: Context) -> Evidence:
        evidence = self._close(close, typeset=not context.mutant)
        if context.mutant:
            return evidence
        if evidence.outcome is not Outcome.PASSED:
            self._attack_open_step(evidence, context)
            return evidence
        self._try_steps(evidence, context)
        if self._premises is not None:
            self._premises.test(evidence, context)
        if self.anchor is not None and evidence.outcome is Outcome.PASSED:
            tally = self.anchor.explore(context)
            if drift := tally.violation:
                raise CheckError(
                    f"the conclusion gives {show(drift.left)} where the computation that it should match "
                    f"gives {show(drift.right)}, at {show(drift.case)}"
                )
            if not tally.passed:
                evidence.outcome = Outcome.UNDECIDED
            evidence.detail += f" Its conclusion matches the numerical code at {len(tally.passed)} cases."
            evidence.random |= self.anchor.searches
        if any(
            len(step.sides) == 2 and step.sides[0] == step.sides[1] for step in self.derivation.steps[-1:]
        ):
            evidence.warning = "both sides of its last step are the same expression."
        return evidence

    def reprove(self, stored: Evidence) -> None:
        certificates = iter(stored_certificates(stored, len(self.derivation.steps)))
        require_same_proof(self._close(lambda step: replayed(step, next(certificates)), typeset=True), stored)

    def recompute(self, witness: Witness, *, violated: bool) -> None:
        """The only case that a derivation stores is one at which its open step is false."""
        if (step := self._open_step(self._close(close, typeset=False))) is None:
            raise Mismatch("the step closes")
        Probe(step).recompute(witness, violated=True)

    def _close(self, closer: Callable[[Step], Closed | None], *, typeset: bool) -> Evidence:
        steps = self.derivation.steps
        fixed = any(step.has_fixed_sizes for step in steps)
        scope = self.derivation.scope + ("; some steps are at stated sizes" if fixed else "")
        scope += f"; covers only {self.partial}" if self.partial else ""
        evidence = Evidence(Method.SYMBOLIC, Outcome.UNDECIDED, scope, "The derivation has no step to close.")
        earlier: list[Step] = []
        proofs: list[Closed] = []
        for number, line in enumerate(self.derivation.lines, start=1):
            if isinstance(line, Remark):
                evidence.steps.append(
                    ProofStep(line.reason, line.latex, "trusted" if line.trusted else "definition", False)
                )
                evidence.trusted += [line.reason] if line.trusted else []
                continue
            closed, outcome, detail = None, Outcome.UNCLOSED, f"Step {number} does not close."
            if is_circular(line, earlier):
                detail = f"Step {number} assumes its own conclusion."
            else:
                try:
                    closed = closer(line)
                except Unsupported as error:
                    outcome, detail = Outcome.UNDECIDED, f"The prover stopped at step {number}: {error}."
            formula = line.latex if typeset else ""
            evidence.steps.append(
                ProofStep(line.reason, formula, RULE if closed else "no rule", closed=bool(closed))
            )
            if closed is None:
                evidence.outcome, evidence.detail = outcome, detail
                return evidence
            premises = free_premises(line, earlier) if typeset else []
            evidence.trusted += [f"A premise of step {number}: ${latex(premise)}$." for premise in premises]
            earlier.append(line)
            proofs.append(closed)
        if steps:
            evidence.outcome, evidence.proof = Outcome.PASSED, not (fixed or self.partial)
            evidence.detail = "Its step closes." if len(steps) == 1 else f"Its {len(steps)} steps close."
            evidence.certificate = [each.certificates for each in proofs]
            evidence.classical = list(dict.fromkeys(name for each in proofs for name in each.classical))
            if typeset:
                evidence.closed, evidence.decided = steps[-1].latex, steps[-1].decided
        return evidence

    def _open_step(self, evidence: Evidence) -> Step | None:
        last = self.derivation.lines[len(evidence.steps) - 1] if evidence.steps else None
        return last if isinstance(last, Step) and evidence.outcome is not Outcome.PASSED else None

    def _attack_open_step(self, evidence: Evidence, context: Context) -> None:
        """A false step says nothing about the claim, but its author wants to know."""
        if (step := self._open_step(evidence)) is None:
            return
        probe = Probe(step)
        tally = probe.search(context.seed, _SEARCH_POINTS)
        if tally.violation:
            evidence.outcome, evidence.random = Outcome.UNCLOSED, True
            evidence.detail = f"Step {len(evidence.steps)} is false."
            evidence.witnesses = [witness_of(tally.violation, probe.relation)]
            evidence.sides = evidence.sides if probe.sides else ("truth value of the step", "true")
        elif tally.passed and not tally.cause:
            evidence.detail += f" It holds at the {len(tally.passed)} exact points that were tried."

    def _try_steps(self, evidence: Evidence, context: Context) -> None:
        """Separate code evaluates each closed step, so that a fault of the prover would show."""
        steps, tried = self.derivation.steps, 0
        for step in steps:
            tally = Probe(step).spot_check(context.seed, round(_SPOT_POINTS * max(context.effort, 1)), 2)
            if tally.violation or tally.cause:
                raise CheckError(
                    f"the prover accepted step {self.derivation.lines.index(step) + 1}, which fails at "
                    f"{show(tally.doubted)}; please report it"
                )
            tried += bool(tally.passed)
        which = f"{tried} of them" if tried < len(steps) else "It" if tried == 1 else "Each"
        evidence.detail += (
            f" {which} also held at exact points." if tried else " No exact point was found for it."
        )


def derivation(
    proof: Derivation,
    *,
    partial: str = "",
    bind: Callable[[Any], Mapping[Any, Any]] | None = None,
    matches: Callable[[Any], Any] | None = None,
    means: Meanings | None = None,
    rtol: float | None = None,
    **options: Unpack[CaseOptions],
) -> Check:
    """Close every step of `proof`. That proves its goal; without one, the claim is at most derived.

    Args:
        partial: What the derivation covers, if that is less than the whole claim. It then proves nothing.
        bind: The values of the last step's symbols at a case (from `over` or `at`).
        matches: What the last step's right side, as written, must come to at that case; or a tuple of both
            sides. It keeps the formula that was proved and the code that is used from drifting apart.
        means: What the symbols of its premises stand for at a case, by symbol or name. Each premise that
            no earlier step shows must then hold at every case, and be tested at one at least.
    """
    if not isinstance(proof, Derivation):
        raise TypeError(f"derivation() needs a rankproof.theory.Derivation, not {proof!r}")
    name = options.pop("name", "Derivation")
    if proof.goal is not None:
        if partial or bind or matches or means or options:
            raise TypeError(
                "a derivation with a goal takes no option but name=: its goal says what it proves"
            )
        return Formal(Question(proof.goal, proof.towards_goal), name)
    premises = None if means is None else Premises(proof, means, options)
    if bind is None and matches is None and (means or not options):
        return Derived(proof, name, partial, None, premises)
    if bind is None or matches is None:
        raise TypeError("bind=, matches= and the cases (over= or at=) go together")
    if not (proof.steps and proof.steps[-1].sides):
        raise TypeError("matches= needs a last step that is one equation or one inequality")
    options.setdefault("examples", ANCHOR_EXAMPLES)
    return Derived(proof, name, partial, _Anchor(proof.steps[-1], bind, matches, options, rtol), premises)


class _Anchor(Comparison):
    def __init__(
        self,
        conclusion: Step,
        bind: Callable[[Any], Mapping[Any, Any]],
        matches: Callable[[Any], Any],
        options: CaseOptions,
        rtol: float | None,
    ) -> None:
        super().__init__(None, matches, "=", options, rtol=rtol)
        self.conclusion, self.bind = conclusion, bind
        self._reaches_far = False

    def sides(self, case: Any) -> tuple[Any, Any]:
        values, computed = self.bind(case), super().sides(case)[1]
        both = isinstance(computed, tuple)
        proved = [evaluate(side, values) for side in self.conclusion.sides[0 if both else 1 :]]
        shaped = [
            (list(value) if getattr(other, "ndim", 0) == 1 else value[0]) if _is_thin(value, other) else value
            for value, other in zip(proved, computed if both else [computed], strict=True)
        ]
        return (shaped, list(computed)) if both else (shaped[0], computed)


def _is_thin(value: Any, other: Any) -> bool:
    """sympy keeps two axes where numpy has a vector or a number."""
    axes = getattr(other, "ndim", None if isinstance(other, list) or hasattr(other, "shape") else 0)
    return bool(
        value.is_Matrix and ((axes == 1 and 1 in value.shape) or (axes == 0 and value.shape == (1, 1)))
    )
