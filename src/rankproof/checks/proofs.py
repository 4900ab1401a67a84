"""Close a derivation step by step, and hold its conclusion against an independent computation."""

from collections.abc import Callable, Mapping
from typing import Any, Unpack

from ..evidence import Evidence, Method, Outcome, ProofStep
from ..theory import Derivation, Unsupported, evaluate
from ..theory.derivation import Remark, Step
from .base import Check, CheckError, Context
from .casewise import CaseOptions
from .comparison import Comparison
from .storage import show

ANCHOR_EXAMPLES = 8


class Proof(Check):
    method = Method.SYMBOLIC

    def __init__(self, proof: Derivation, name: str, partial: str, anchor: Comparison | None) -> None:
        super().__init__(name)
        self.derivation, self.partial, self.anchor = proof, partial, anchor

    def run(self, context: Context) -> Evidence:
        evidence = self.close()
        if evidence.outcome is Outcome.PASSED and self.anchor and not context.mutant:
            tally = self.anchor.explore(context)
            if drift := tally.violation:
                raise CheckError(
                    f"the conclusion gives {show(drift.left)} where the computation that it should match "
                    f"gives {show(drift.right)}, at {show(drift.case)}"
                )
            if not tally.passed:
                evidence.outcome = Outcome.UNDECIDED
            evidence.detail += f" Its conclusion matches the numerical code at {len(tally.passed)} cases."
            evidence.random = self.anchor.searches
        return evidence

    def close(self) -> Evidence:
        steps = self.derivation.steps
        fixed = any(step.has_fixed_sizes for step in steps)
        scope = self.derivation.scope + ("; some steps are at stated sizes" if fixed else "")
        scope += f"; covers only {self.partial}" if self.partial else ""
        evidence = Evidence(Method.SYMBOLIC, Outcome.UNDECIDED, scope, "The derivation has no step to close.")
        for line in self.derivation.lines:
            if isinstance(line, Remark):
                evidence.steps.append(
                    ProofStep(line.reason, line.latex, "trusted" if line.trusted else "definition", False)
                )
                evidence.trusted += [line.reason] if line.trusted else []
                continue
            try:
                rule = line.close()
            except Unsupported as error:
                evidence.detail = f"The prover stopped at step {len(evidence.steps) + 1}: {error}."
                return evidence
            evidence.steps.append(
                ProofStep(line.reason, line.latex, rule or "no rule", closed=rule is not None)
            )
            if rule is None:
                evidence.outcome, evidence.detail = (
                    Outcome.UNCLOSED,
                    f"Step {len(evidence.steps)} does not close.",
                )
                return evidence
        if steps:
            evidence.outcome, evidence.closed = Outcome.PASSED, steps[-1].latex
            evidence.detail = "Its step closes." if len(steps) == 1 else f"Its {len(steps)} steps close."
            evidence.proof = not (fixed or self.partial)
        return evidence


def derivation(
    proof: Derivation,
    *,
    partial: str = "",
    bind: Callable[[Any], Mapping[Any, Any]] | None = None,
    matches: Callable[[Any], Any] | None = None,
    rtol: float | None = None,
    **options: Unpack[CaseOptions],
) -> Check:
    """Close every step of `proof`. If all close at symbolic sizes, the claim is proved.

    Args:
        partial: What the derivation covers, if that is less than the whole claim. It then proves nothing.
        bind: The values of the last step's symbols at a case (from `over` or `at`).
        matches: What the last step's right side, as written, must come to at that case; or a tuple of both
            sides. It keeps the formula that was proved and the code that is used from drifting apart.
    """
    if not isinstance(proof, Derivation):
        raise TypeError(f"derivation() needs a rankproof.theory.Derivation, not {proof!r}")
    name = options.pop("name", "Derivation")
    if bind is None and matches is None and not options:
        return Proof(proof, name, partial, None)
    if bind is None or matches is None:
        raise TypeError("bind=, matches= and the cases (over= or at=) go together")
    if not (proof.steps and proof.steps[-1].sides):
        raise TypeError("matches= needs a last step that is one equation or one inequality")
    options.setdefault("examples", ANCHOR_EXAMPLES)
    return Proof(proof, name, partial, _Anchor(proof.steps[-1], bind, matches, options, rtol))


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
