"""Results as plain text, for the terminal and for pytest."""

from collections.abc import Iterator, Sequence

from .model.claims import Verdict
from .model.evidence import Correction, Evidence, Outcome
from .results import ClaimResult
from .theory.goals import proved_in_coq


def headline(claim: ClaimResult) -> str:
    kind = f" ({claim.about.kind})" if claim.about.kind and claim.verdict is Verdict.REFUTED else ""
    surprise = "" if claim.as_expected or claim.survivors else f", expected: {claim.about.expected}"
    survivors = ", a mutant survived" if claim.survivors else ""
    return f"{claim.id}: {claim.verdict}{kind}{surprise}{survivors}"


def explain(claim: ClaimResult) -> Iterator[str]:
    """Why a claim got its verdict: each check that did not pass, each surviving mutant, and how to replay."""
    for evidence in claim.evidence:
        if (link := evidence.failing) and (link.place or link.count > 1):
            yield f"{link.place or claim.about.location}: {link.name.lower()} fails: {link.formula}"
    yield f"declared at {claim.about.location}"
    if claim.note:
        yield claim.note
    is_proved = any(evidence.theorem for evidence in claim.evidence)
    for evidence in claim.evidence:
        if not (
            is_proved and evidence.proof and not evidence.theorem
        ):  # a derivation adds nothing to a proof
            yield from (_decided if evidence.outcome is Outcome.PASSED else explain_evidence)(evidence)
    for mutant in claim.mutants:
        if not mutant.caught:
            yield f"mutant “{mutant.name}” ({mutant.change}) survived every check. {mutant.detail}".rstrip()
    if claim.rests_on:
        yield f"rests on refuted: {', '.join(claim.rests_on)}"
    yield f"replay: {claim.replay}"


def explain_evidence(evidence: Evidence) -> Iterator[str]:
    place = "" if evidence.location.rpartition(":")[0] in evidence.detail else f" at {evidence.location}"
    yield f"{evidence.name}{place} [{evidence.outcome}]: " + evidence.detail.replace(r"\$", "$")
    if evidence.warning:
        yield f"  Warning: {evidence.warning}"
    if evidence.decided:
        yield f"  formula: {evidence.decided}"
    if evidence.outcome is Outcome.UNCLOSED and evidence.steps:
        yield f"  {evidence.steps[-1].reason} {evidence.steps[-1].latex}"
    for witness in evidence.witnesses:
        yield from (f"  {name.strip('$')} = {value}" for name, value in witness.shown.items())
        for side, value in zip(evidence.sides, (witness.shown_left, witness.shown_right), strict=True):
            yield f"  {side.replace('$', '')}: {value}"
    yield from explain_repairs(evidence.repairs)


def explain_repairs(repairs: Sequence[Correction]) -> Iterator[str]:
    for repair in repairs:
        yield f"repair ({repair.verdict}): {repair.change.replace('$', '`')}"
        yield f"  {repair.typed or repair.formula}"


def _decided(evidence: Evidence) -> Iterator[str]:
    """What a check that passed has shown: the formula, what it took on trust, or how far it searched."""
    detail = evidence.detail.replace(r"\$", "$")
    if evidence.decided:
        yield f"decided: {evidence.decided}"
    if evidence.theorem:
        yield f"{evidence.name}: {detail}"
        for name in evidence.classical:
            yield f"  classical: {name} ({'proved in Coq' if proved_in_coq(name) else 'on trust'})"
    elif not evidence.proof:
        yield f"{evidence.name}: {evidence.scope}. {detail}".rstrip()
    yield from (f"  on trust: {rule}" for rule in evidence.trusted)
    if evidence.warning:
        yield f"Warning: {evidence.warning}"
