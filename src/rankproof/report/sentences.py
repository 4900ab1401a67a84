"""The opening paragraphs of the report. Each is empty where there is nothing to say."""

from collections import Counter
from collections.abc import Mapping, Sequence

from ..model.claims import Verdict
from ..model.evidence import Method
from ..plurals import counted
from ..results import ClaimResult
from .vocabulary import HOLDING, KIND_NOUNS, series, standing

_WAYS = {
    Verdict.PROVED: "proved by machine",
    Verdict.DERIVED: "derived in steps that prose links",
    Verdict.SUPPORTED: "supported by checks",
}
_SLIGHT = ("misprint", "loose", "gap")


def holding(claims: Sequence[ClaimResult], *, of_papers: bool) -> str:
    """No "38 of 58": that would count each misprint as a failed result."""
    held = [claim for claim in claims if claim.verdict in HOLDING]
    if not held:
        return ""
    text = counted(len(held), "claim holds", "claims hold")
    if len(held) == len(claims):
        text = {1: "The claim holds", 2: "Both claims hold"}.get(len(held), f"All {text}")
    ways = {
        way: number for verdict, way in _WAYS.items() if (number := sum(c.verdict is verdict for c in held))
    }
    if len(ways) == 1:
        text += f", {next(iter(ways))}."
    else:
        text += ": " + series([f"{counted(number, 'is', 'are')} {way}" for way, number in ways.items()]) + "."
    if of_papers and (ours := sum(claim.about.origin == "extension" for claim in held)):
        text += f" That includes {counted(ours, 'extension')} of ours."
    return text + _by_coq_alone(held)


def _by_coq_alone(held: Sequence[ClaimResult]) -> str:
    """A goal that was generated from the statement is `decided`, and needed no reading."""
    proved = [claim for claim in held if claim.verdict is Verdict.PROVED]
    theorems = ([item for item in claim.evidence if item.theorem] for claim in proved)
    number = sum(
        bool(own) and all(item.method is Method.COQ and not item.decided for item in own) for own in theorems
    )
    if not number:
        return ""
    return (
        f" For {counted(number, 'claim')} the machine is Coq alone. It checked a theorem in its own "
        "language, which was compared with the formula and the title only by reading."
    )


def faults(claims: Sequence[ClaimResult], by_id: Mapping[str, ClaimResult], place: str = "") -> str:
    """What fails in one paper or file, and whether its repairs hold."""
    failing = [c for c in claims if c.verdict is Verdict.REFUTED and c.about.kind != "boundary"]
    if not failing:
        return ""
    kinds = Counter(standing(claim).key for claim in failing)
    repairs = [by_id.get(claim.about.repair or "") for claim in failing]
    broken = sum(repair is not None and repair.verdict not in HOLDING for repair in repairs)
    grave = _counted(
        (kinds["refuted"], "claim is refuted by a counterexample", "claims are refuted by counterexamples"),
        (kinds["false"], "statement is false as printed", "statements are false as printed"),
        (kinds["unproven"], "result is not established", "results are not established"),
    )
    slight = _counted(*((kinds[kind], *KIND_NOUNS[kind]) for kind in _SLIGHT))
    one = sum(kinds[kind] for kind in _SLIGHT) == 1
    if slight and broken:
        slight = f"there {'is' if one else 'are'} {slight}"
    elif slight:
        slight += " leaves its result standing" if one else " leave their results standing"
    text = ", and ".join(filter(None, (grave, slight)))
    text = f"In {place}, {text}." if place else f"{text[0].upper()}{text[1:]}."
    if broken:
        return f"{text} In this run, {counted(broken, 'repair')} did not hold."
    if kinds["unproven"]:  # what holds in its place is less than it claimed
        return text
    return (
        f"{text} {'It' if len(failing) == 1 else 'Each'} has a repair that holds." if all(repairs) else text
    )


def remainder(claims: Sequence[ClaimResult]) -> str:
    """What neither holds nor is at fault."""
    number = Counter(standing(claim).key for claim in claims)
    boundaries = _counted(
        (number["boundary"], "boundary case shows that a hypothesis is needed; it is no error",
         "boundary cases show that a hypothesis is needed; they are not errors"),
    )  # fmt: skip
    unsettled = _counted(
        (number["not-reproduced"], "empirical statement was not reproduced",
         "empirical statements were not reproduced"),
        (number["undecided"], "claim is undecided", "claims are undecided"),
        (number["error"], "claim ended in an error", "claims ended in an error"),
    )  # fmt: skip
    return " ".join(f"{sentence}." for sentence in (boundaries, unsettled) if sentence)


def _counted(*entries: tuple[int, str, str]) -> str:
    return series([counted(*entry) for entry in entries if entry[0]])
