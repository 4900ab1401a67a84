"""From evidence to verdicts. A claim's expected verdict plays no part here."""

from collections.abc import Sequence
from graphlib import TopologicalSorter

from .claims import Verdict
from .evidence import Evidence, Outcome
from .results import ClaimResult


def judge(evidence: Sequence[Evidence], *, has_mutants: bool = False) -> tuple[Verdict, str]:
    """The verdict that a claim's own evidence earns, and a note where it needs explaining."""
    outcomes = {item.outcome for item in evidence}
    passed = [item for item in evidence if item.outcome is Outcome.PASSED]
    proofs = [item for item in passed if item.proof]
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
    if has_mutants and (idle := [item for item in evidence if not item.rejects]):
        names = ", ".join(f"“{item.name}” ({item.location})" for item in idle)
        return Verdict.UNDECIDED, f"No mutant is rejected by {names}, so nothing shows that it can fail."
    if proofs and any(item.steps and not item.closed for item in evidence):
        return Verdict.SUPPORTED, "One of its symbolic statements was only tested, not proved."
    return Verdict.PROVED if proofs else Verdict.SUPPORTED, ""


def settle(claims: Sequence[ClaimResult]) -> None:
    """Set each verdict. A proof stands only on proofs, and resting on a refuted claim is flagged."""
    by_id = {claim.id: claim for claim in claims}
    for id in TopologicalSorter({claim.id: claim.about.uses for claim in claims}).static_order():
        claim = by_id[id]
        used = [by_id[other] for other in claim.about.uses]
        claim.verdict, claim.note = judge(claim.evidence, has_mutants=bool(claim.mutants))
        refuted = {other.id for other in used if other.verdict is Verdict.REFUTED}
        claim.rests_on = sorted(refuted.union(*(other.rests_on for other in used)))
        unproved = [other.id for other in used if other.verdict is not Verdict.PROVED]
        if claim.verdict is Verdict.PROVED and unproved:
            claim.verdict = Verdict.SUPPORTED
            claim.note = f"Its derivation closes, but uses what is not proved: {', '.join(unproved)}."
