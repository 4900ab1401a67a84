"""From evidence to verdicts. A claim's expected verdict plays no part here."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

from .model.claims import HOLDING, Verdict
from .model.evidence import Evidence, Method, Outcome
from .results import ClaimResult


def judge(evidence: Sequence[Evidence], *, has_mutants: bool = False) -> tuple[Verdict, str]:
    """The verdict that a claim's own evidence earns, and a note where it needs explaining."""
    evidence = [item for item in evidence if not item.lapsed]
    outcomes = {item.outcome for item in evidence}
    passed = [item for item in evidence if item.outcome is Outcome.PASSED]
    proofs = [item for item in passed if item.proof or item.theorem]
    if not evidence:
        return Verdict.UNDECIDED, "The claim yields no checks."
    if Outcome.ERROR in outcomes:
        return Verdict.ERROR, ""
    if Outcome.VIOLATED in outcomes and proofs:
        return Verdict.ERROR, (
            "One check proves the claim and another breaks it, so they do not state the same thing. "
            "If they are two statements, make them two claims."
        )
    if Outcome.VIOLATED in outcomes:
        return Verdict.REFUTED, ""
    if Outcome.NOT_SHOWN in outcomes:
        return Verdict.NOT_REPRODUCED, ""
    if outcomes != {Outcome.PASSED}:
        return Verdict.UNDECIDED, ""
    if has_mutants and (
        idle := [item for item in evidence if not item.rejects and item.method is not Method.COQ]
    ):
        names = ", ".join(f"“{item.name}” ({item.location})" for item in idle)
        return Verdict.UNDECIDED, f"No mutant is rejected by {names}, so nothing shows that it can fail."
    if any(item.method is Method.COQ for item in proofs):
        return Verdict.PROVED, ""
    if proofs and any(item.steps and not item.closed for item in evidence):
        return Verdict.SUPPORTED, "One of its symbolic statements was only tested, not proved."
    if any(item.theorem for item in proofs):
        return Verdict.PROVED, ""
    return Verdict.DERIVED if proofs else Verdict.SUPPORTED, ""


def settle(claims: Sequence[ClaimResult]) -> None:
    """Set each verdict. A proof is no stronger than what it cites; resting on a refuted claim is flagged."""
    by_id = {claim.id: claim for claim in claims}
    for id in TopologicalSorter({claim.id: claim.about.uses for claim in claims}).static_order():
        claim = by_id[id]
        used = [by_id[other] for other in claim.about.uses]
        evidence = [item for item in claim.evidence if not item.lapsed]
        claim.verdict, claim.note = judge(evidence, has_mutants=bool(claim.mutants))
        refuted = {other.id for other in used if other.verdict is Verdict.REFUTED}
        claim.rests_on = sorted(refuted.union(*(other.rests_on for other in used)))
        if claim.verdict is Verdict.PROVED and all(item.method is not Method.COQ for item in evidence):
            _limit(claim, [other for other in used if any(other.id in item.cites for item in claim.evidence)])
        elif claim.verdict is Verdict.DERIVED:
            _limit(claim, used)
        claim.note = " ".join([claim.note, *(item.detail for item in claim.evidence if item.lapsed)]).strip()
        if claim.verdict is Verdict.DERIVED and claim.about.expected == Verdict.PROVED and not claim.note:
            claim.note = "Its steps close, but only prose ties them to the statement: it is not proved."


def _limit(claim: ClaimResult, premises: Sequence[ClaimResult]) -> None:
    weaker = [other for other in premises if other.verdict not in HOLDING[: HOLDING.index(claim.verdict) + 1]]
    if weaker:
        all_derived = all(other.verdict is Verdict.DERIVED for other in weaker)
        claim.verdict = Verdict.DERIVED if all_derived else Verdict.SUPPORTED
        names = ", ".join(other.id for other in weaker)
        claim.note = f"Its derivation closes, but uses what is not proved: {names}."
