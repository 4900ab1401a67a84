"""How a claim's stored result differs from the one that today's code gives at the same seed."""

from collections.abc import Collection, Iterator
from dataclasses import fields
from typing import Any

from ..model.claims import HOLDING, Verdict
from ..model.evidence import Evidence, Method, Outcome
from ..results import ClaimResult

# Every field is compared but these. They hold paths, rounding errors or the cases that a search happened to
# draw, all of which vary between machines, so the claim's digest alone guards them.
_PLACES = ("file", "line", "location", "replay")
_OF_A_CHECK = (*_PLACES, "scope", "detail", "figures", "witnesses", "certificate", "rejects")
# A search may find another proof. These are held to the stored certificate, which the kernel checks again.
_OF_A_PROOF = ("steps", "classical", "cites")
_OF_A_VARIANT = ("change", "by", "detail")
_JUDGED = ("about", "evidence", "verdict", "note", "rests_on", "figures", "replay", "digest")
_TEXTS = ("title", "statement", "hypotheses", "explanation", "source", "origin", "kind", "repair", "uses")


def forged(stored: ClaimResult, fresh: ClaimResult) -> Iterator[str]:
    """What a run of the same version cannot have stored."""
    for name in _unequal(stored.about, fresh.about, _PLACES):
        yield f"its stored {name} is not the claim's"
    if len(stored.evidence) != len(fresh.evidence) and not any(map(_never_ran, stored.evidence)):
        yield "its evidence does not match the claim's checks"
        return
    for old, new in zip(stored.evidence, fresh.evidence, strict=False):
        if not _never_ran(old):
            yield from (f"“{new.name}” {problem}" for problem in _forged_evidence(old, new))
    if [item.outcome for item in stored.evidence] == [item.outcome for item in fresh.evidence]:
        for name in _unequal(stored, fresh, _JUDGED):
            if _variants(getattr(stored, name)) != _variants(getattr(fresh, name)):
                yield f"its stored {name} are not those that it has today"


def fallen(stored: ClaimResult, fresh: ClaimResult) -> Iterator[str]:
    """Why a verdict of another version does not stand, if it does not."""
    outcomes = {item.outcome for item in stored.evidence if not item.lapsed}
    needed = {
        Verdict.PROVED: any(item.theorem for item in stored.evidence),
        Verdict.DERIVED: any(item.proof or item.theorem for item in stored.evidence),
        Verdict.REFUTED: Outcome.VIOLATED in outcomes,
        Verdict.NOT_REPRODUCED: Outcome.NOT_SHOWN in outcomes,
    }
    holds = stored.verdict in HOLDING
    if not needed.get(stored.verdict, True) or (holds and outcomes != {Outcome.PASSED}):
        yield f"it is stored as {stored.verdict}, which its own evidence does not give"
    elif holds and not fresh.about.empirical and not _upheld(stored.verdict, fresh):
        yield f"it is stored as {stored.verdict}, and is {fresh.verdict} today"


def changed(stored: ClaimResult, fresh: ClaimResult) -> Iterator[str]:
    """The verdict and the texts that are not as another version had them."""
    if stored.verdict is not fresh.verdict:
        yield f"it was {stored.verdict}, and is {fresh.verdict} today"
    texts = [name for name in _TEXTS if getattr(stored.about, name) != getattr(fresh.about, name)]
    derivations = [item.steps for item in fresh.evidence]
    if any(item.steps not in derivations for item in stored.evidence if item.steps):
        texts.append("derivation")
    if {mutant.name for mutant in stored.mutants} != {mutant.name for mutant in fresh.mutants}:
        texts.append("mutants")
    if texts:
        yield f"not as stored: its {', '.join(texts)}"


def _upheld(verdict: Verdict, fresh: ClaimResult) -> bool:
    """A derivation that still closes is upheld, even if today's rules let it count for less."""
    if verdict is Verdict.PROVED or fresh.verdict is not Verdict.SUPPORTED:
        return fresh.verdict in HOLDING[: HOLDING.index(verdict) + 1]
    return verdict is Verdict.SUPPORTED or any(item.closed for item in fresh.evidence)


def _forged_evidence(old: Evidence, new: Evidence) -> Iterator[str]:
    if old.outcome is not new.outcome:
        if old.outcome is not Outcome.VIOLATED:  # a counterexample stands even if the search now misses it
            cause = f" ({new.detail})" if _never_ran(new) else ""
            yield f"is stored as {old.outcome}, and comes out {new.outcome}{cause}"
        return
    certified = old.outcome is Outcome.PASSED and None not in (old.certificate, new.certificate)
    names = list(_unequal(old, new, _OF_A_CHECK + _OF_A_PROOF * certified))
    cases = [[witness.case for witness in item.witnesses] for item in (old, new)]
    if cases[0] == cases[1] and _readable(old) != _readable(new):
        names.append("witnesses")
    if names:
        yield f"does not give the stored {', '.join(names)}"


def _readable(evidence: Evidence) -> list[tuple[Any, ...]]:
    """What a reader is shown of each witness. Floating-point sides may differ in their last digit."""
    exact = evidence.method is Method.EXACT
    return [(w.relation, w.shown, *[w.shown_left, w.shown_right] * exact) for w in evidence.witnesses]


def _never_ran(evidence: Evidence) -> bool:
    """It crashed or timed out, which need not happen twice and counts for nothing."""
    return not evidence.scope and evidence.outcome in (Outcome.UNDECIDED, Outcome.ERROR)


def _variants(results: list[Any]) -> list[dict[str, Any]]:
    return [{name: value for name, value in vars(r).items() if name not in _OF_A_VARIANT} for r in results]


def _unequal(one: Any, other: Any, skipped: Collection[str]) -> Iterator[str]:
    names = (field.name for field in fields(one) if field.name not in skipped)
    return (name for name in names if getattr(one, name) != getattr(other, name))
