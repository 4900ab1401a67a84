"""What stands behind a verdict, and which formula it is about.

A claim's statement may be text that no check reads. What a machine decided is then set apart from it.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cache

from ..model.claims import Verdict
from ..model.evidence import ArithmeticKind, Correction, Evidence, FailingLink, Method, Outcome
from ..plurals import counted
from ..results import ClaimResult
from ..theory.goals import proved_in_coq
from .findings import conclusions, is_empirical
from .hypotheses import sorted_out
from .vocabulary import conclusion, is_chain, series, statement_heading, steps

_DEFINITIONS = "(* Definitions *)"  # in a listing, this line ends the theorems
_BY_KERNEL = "The kernel, which is rankproof’s own proof checker, checked every step of the proof."
_BY_GOAL = "Coq proved a goal that was generated from the statement above."
_BY_READING = (
    "Coq proved a theorem in its own language. That text and the statement above were only compared, by "
    "reading: no machine checked that they say the same."
)
_is_proved = cache(proved_in_coq)
_COUNTEREXAMPLES = {
    ArithmeticKind.EXACT: "an exact counterexample",
    ArithmeticKind.INTERVAL: "a counterexample in interval arithmetic",
    ArithmeticKind.FLOATING: "a counterexample in floating point",
}
_DECIDED = {
    Outcome.PASSED: "What the check decided",
    Outcome.VIOLATED: "What the counterexample breaks",
}


@dataclass(frozen=True)
class Shown:
    """A headed part of a claim's statement box. `words` is prose."""

    heading: str
    formula: str = ""
    words: str = ""
    checked: bool = True
    hypotheses: Mapping[str, list[str]] = field(default_factory=dict, hash=False)  # as prose, by heading


def basis(claim: ClaimResult) -> str:
    """What follows the verdict's name: proved "by Coq", supported "by a search"."""
    if claim.verdict is Verdict.PROVED:
        return f"by {series(provers(claim))}" if provers(claim) else ""
    if claim.verdict is Verdict.DERIVED:
        return "in steps that prose links"
    if claim.verdict is Verdict.REFUTED:
        used = {found.arithmetic for item in _violated(claim) for found in item.witnesses}
        return next(
            (f"by {case}" for kind, case in _COUNTEREXAMPLES.items() if kind in used), "by a counterexample"
        )
    if claim.verdict is Verdict.NOT_REPRODUCED:
        return "in the runs"
    if claim.verdict is not Verdict.SUPPORTED:
        return ""
    if is_empirical(claim) or all(item.method is Method.TRAINING for item in claim.evidence):
        return "by experiments"
    searched = any(item.random or item.method is Method.FUZZ for item in claim.evidence)
    return "by a search for counterexamples" if searched else "by checks of stated cases"


def provers(claim: ClaimResult) -> list[str]:
    return sorted({"Coq" if item.method is Method.COQ else "the kernel" for item in _theorems(claim)})


def assurance(claim: ClaimResult) -> str:
    """What a proof or a derivation is worth, in a sentence or two."""
    in_coq = [
        _BY_GOAL if item.decided else _BY_READING for item in _theorems(claim) if item.method is Method.COQ
    ]
    by_kernel = claim.verdict is Verdict.PROVED and "the kernel" in provers(claim)
    if by_kernel or in_coq:
        return " ".join(dict.fromkeys([_BY_KERNEL, *in_coq] if by_kernel else in_coq))
    if claim.verdict is Verdict.DERIVED and not _theorems(claim):
        return "Each step closes, but only prose ties the steps to the statement, so it is not proved."
    return ""


def statement_box(claim: ClaimResult) -> list[Shown]:
    """The statement and what was decided in its name. A formula that the kernel proved comes first."""
    about, theorems = claim.about, _theorems(claim)
    heading = (
        "What was proved" if claim.verdict is Verdict.PROVED else "What was proved from the claims cited"
    )
    proved = [Shown(heading, formula) for formula in proved_formulas(claim)]
    formula = link.marked if (link := failing(claim)) else about.statement
    note = " (no machine checked this wording)" if proved else ""
    hypotheses, words = sorted_out(about)
    stated = Shown(statement_heading(claim) + note, formula, words, not proved, hypotheses)
    return list(dict.fromkeys([*proved, stated, *([] if theorems else _decided(claim))]))


def listings(claim: ClaimResult) -> list[tuple[str, str]]:
    """Coq's own text of what it proved: the theorems, and the definitions that they use."""
    parts = (item.listing.partition(_DEFINITIONS) for item in _theorems(claim) if item.listing)
    return [(theorems.strip(), definitions.strip()) for theorems, _, definitions in parts]


def fold(claim: ClaimResult, evidence: Evidence) -> tuple[str, str]:
    """The heading of a check's steps, and what they come to."""
    if is_chain(evidence):
        heading = "Proof" if evidence is claim.evidence[0] or not evidence.name else f"Proof: {evidence.name}"
        return heading, f"{counted(len(evidence.steps), 'line')}, from the kernel’s certificate"
    if claim.verdict is Verdict.PROVED and evidence.outcome is Outcome.PASSED:
        return evidence.name or "Steps", "a second route, which the proof does not need"
    return evidence.name or "Steps", steps(evidence)


def failing(claim: ClaimResult) -> FailingLink | None:
    """The link of the claim's own statement that is refuted."""
    return claim.evidence[0].failing if claim.about.formal and claim.evidence else None


def location(claim: ClaimResult) -> str:
    """Where to look first: at the link that fails, or else at the claim."""
    link = failing(claim)
    return link.place if link and link.place else claim.about.location


def repairs(claim: ClaimResult) -> list[Correction]:
    return claim.evidence[0].repairs if claim.evidence else []


def proved_formulas(claim: ClaimResult) -> list[str]:
    """The theorems behind a statement that is only text."""
    formulas = (item.decided or item.closed for item in _theorems(claim) if not claim.about.formal)
    return list(dict.fromkeys(filter(None, formulas)))


def premises(claim: ClaimResult) -> list[tuple[str, list[str]]]:
    """What the verdict takes from elsewhere, by heading. A derivation beside a proof adds nothing to it."""
    behind = _theorems(claim) or [item for item in claim.evidence if item.outcome is Outcome.PASSED]
    classical = [name for item in behind for name in item.classical]
    found = {
        "Classical theorems, proved in Coq": [name for name in classical if _is_proved(name)],
        "Classical theorems, on trust": [name for name in classical if not _is_proved(name)],
        "On trust": [premise for item in behind for premise in item.trusted],
    }
    return [(heading, list(dict.fromkeys(items))) for heading, items in found.items() if items]


def cited(claim: ClaimResult) -> list[str]:
    return list(dict.fromkeys(id for item in claim.evidence for id in item.cites))


def formulas_of(claim: ClaimResult, evidence: Evidence) -> list[str]:
    """What to set in a check's own block: the step that it broke and the formula that it decided."""
    broken = [step.latex for step in evidence.steps[-1:] if evidence.outcome is Outcome.VIOLATED]
    if evidence.decided and not claim.about.formal:
        broken = [latex for latex in broken if latex not in evidence.decided] + [evidence.decided]
    shown = [part.formula for part in statement_box(claim)]
    return [latex for latex in broken if latex and latex not in shown]


def _theorems(claim: ClaimResult) -> list[Evidence]:
    holds = claim.verdict in (Verdict.PROVED, Verdict.DERIVED, Verdict.SUPPORTED)
    return [item for item in claim.evidence if holds and item.theorem and item.outcome is Outcome.PASSED]


def _violated(claim: ClaimResult) -> list[Evidence]:
    return [item for item in claim.evidence if item.outcome is Outcome.VIOLATED]


def _decided(claim: ClaimResult) -> Iterator[Shown]:
    closed = conclusions(claim)
    for item in closed:
        formula = item.decided or item.closed
        reasons = [step.reason for step in item.steps if step.closed and step.latex == item.closed]
        yield Shown(conclusion(item), formula, reasons[-1] if reasons else "")
    if not closed and not claim.about.formal:
        for item in _violated(claim) or claim.evidence:
            if item.decided:
                yield Shown(_DECIDED.get(item.outcome, "What the check tried to decide"), item.decided)
