"""How a result that this version stored differs from the one that it gives today at the same seed."""

from collections.abc import Collection, Iterator
from dataclasses import fields
from typing import Any

from ..model.claims import Verdict
from ..model.evidence import Evidence, Method, Outcome
from ..results import ClaimResult

# Every field is compared but these. They hold paths, rounding errors or the cases that a search happened to
# draw, all of which vary between machines, so the claim's digest alone guards them.
_PLACES = ("file", "line", "location", "replay")
_OF_A_CHECK = (
    *_PLACES,
    "scope",
    "detail",
    "figures",
    "witnesses",
    "certificate",
    "rejects",
    "failing",
    "repairs",
)
# A search may find another proof. These are held to the stored certificate, which the kernel checks again.
_OF_A_PROOF = ("steps", "classical", "cites")
_OF_A_VARIANT = ("change", "by", "detail")
_FAILING = (Verdict.REFUTED, Verdict.NOT_REPRODUCED)  # a stored time-out must not hide these
_JUDGED = ("about", "evidence", "verdict", "note", "rests_on", "figures", "replay", "digest")


def forged(stored: ClaimResult, fresh: ClaimResult) -> Iterator[str]:
    """What a run of the same version cannot have stored."""
    for name in _unequal(stored.about, fresh.about, _PLACES):
        yield f"its stored {name} is not the claim's"
    if fresh.verdict in _FAILING and stored.verdict is not fresh.verdict:
        yield f"it is stored as {stored.verdict}, and is {fresh.verdict} today"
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
    if evidence.method is Method.EXACT:
        return [(w.relation, w.shown, w.shown_left, w.shown_right) for w in evidence.witnesses]
    return [(w.relation, w.shown) for w in evidence.witnesses]


def _never_ran(evidence: Evidence) -> bool:
    """It crashed or timed out, which need not happen twice and counts for nothing."""
    return not evidence.scope and evidence.outcome in (Outcome.UNDECIDED, Outcome.ERROR)


def _variants(results: list[Any]) -> list[dict[str, Any]]:
    return [{name: value for name, value in vars(r).items() if name not in _OF_A_VARIANT} for r in results]


def _unequal(one: Any, other: Any, skipped: Collection[str]) -> Iterator[str]:
    names = (field.name for field in fields(one) if field.name not in skipped)
    return (name for name in names if getattr(one, name) != getattr(other, name))
