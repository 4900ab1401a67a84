"""The small edits of a wrong formula that hold: screened at a few cases, and then proved or searched."""

import re
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from ..model.evidence import Correction, Evidence, Outcome
from ..refuting.candidates import Candidate, Candidates
from ..refuting.edits import KINDS, Edit, in_words
from ..refuting.hunt import Deadline
from ..refuting.witnesses import stored_case
from ..theory.exact.evaluation import Case
from ..theory.notation import Statement
from ..theory.terms import Unreadable
from .question import Question

MOST = 3
EDITS = 900  # that are screened
SURVIVORS = 24  # that are searched for a counterexample of their own
UNPROVED = 3  # of those, for which the search for a proof may fail
PROOF = 0.1  # of the usual effort. A proof that needs more is rare, and a failure takes seconds.
SPREAD = 6  # a repair is not offered beside one that is this many times as likely
_IS_SLIP = re.compile(r"shapes do not conform|shapes that were tried|is defined nowhere")


@dataclass(frozen=True)
class Repair:
    formula: str  # the author's text with the edit. Of a chain that is not proved, only the mended link.
    change: str  # the edit as prose with $math$
    edit: Edit
    statement: Statement
    evidence: Evidence  # a proof, or else a search that supports it

    @property
    def proved(self) -> bool:
        return self.evidence.theorem

    @property
    def stored(self) -> Correction:
        return Correction(self.formula, self.change, self.proved)


def of_refuted(statement: Statement, evidence: Evidence) -> list[Repair]:
    if evidence.outcome is not Outcome.VIOLATED or statement.has_widths:
        return []
    case = stored_case(statement, evidence.witnesses[0].case)
    return repairs(*statement._source, functions=statement.functions, case=case)


def is_slip(error: Unreadable) -> bool:
    """Whether the formula may be wrong as it is written, and not merely unknown or ambiguous notation."""
    return bool(_IS_SLIP.search(str(error)))


def of_unreadable(error: Unreadable) -> list[Repair]:
    if error.source is None or not is_slip(error):
        return []
    formula, given, functions = error.source
    return repairs(formula, given, functions=functions)


def repairs(
    formula: str,
    given: Sequence[str] = (),
    *,
    functions: Mapping[str, Any] | None = None,
    case: Case | None = None,
    proved: bool = False,
    kinds: Collection[str] = KINDS,
    sides: Collection[int] | None = None,
    accept: Callable[[Edit], bool] = lambda edit: True,
    most: int = MOST,
    effort: float = 1.0,
) -> list[Repair]:
    r"""The likeliest edits after which a formula holds and is not trivial. The hypotheses are never edited.

    Args:
        case: A counterexample to the formula, if one is known.
        proved: Take only those that the kernel proves, and none that a search only supports.
        kinds, sides: As for `edits`.
        accept: It is asked about each edit that passes the screen, before anything dearer is done.
        effort: The share of the usual number of edits. Nothing is counted by the clock.

    >>> [each.formula for each in repairs(r"(AB)^{-1} = A^{-1} B^{-1}", most=1)]
    ['(AB)^{-1} = B^{-1} A^{-1}']
    """
    trial = _Trial(Candidates(formula, list(given), functions, case), proved)
    for candidate in trial.candidates.ranked(kinds, sides, round(EDITS * effort)):
        if candidate.mark not in trial.seen and accept(candidate.edit):
            trial.examine(candidate)
        if len(trial.repairs) == most or trial.searched >= SURVIVORS or trial.unproved >= UNPROVED:
            break
    return trial.repairs


@dataclass
class _Trial:
    candidates: Candidates
    needs_proof: bool
    repairs: list[Repair] = field(default_factory=list)
    seen: set[Hashable] = field(default_factory=set)  # the marks and the statements of the repairs
    searched: int = 0
    unproved: int = 0
    takes_chains: bool = True  # until one is not proved. A chain's other links are then not tried again.

    def examine(self, candidate: Candidate) -> None:
        if candidate.link and not self.takes_chains:
            candidate = candidate.link
        statement = self.candidates.read(candidate.formula, candidate.given)
        if statement is None or statement in self.seen:
            return
        self.searched += 1
        if self.candidates.fails(statement):
            return
        evidence = _Edited(statement).short_proof()
        if evidence is None and candidate.link:
            self.takes_chains = False
            return self.examine(candidate.link)
        if evidence is None:
            self.unproved += 1
            if not self.needs_proof and not any(repair.proved for repair in self.repairs):
                evidence = Question(statement).decide(prove=False)
        if evidence and evidence.outcome is Outcome.PASSED:
            change = in_words(candidate.edit.changes, self.candidates.formula)
            self.repairs.append(Repair(candidate.formula, change, candidate.edit, statement, evidence))
            self.seen |= {candidate.mark, statement}
            self.candidates.least = max(self.candidates.least, candidate.score / SPREAD)


class _Edited(Question):
    def short_proof(self) -> Evidence | None:
        attempt = "" if self._narrowing() else self._prove(True, PROOF, Deadline())
        return attempt if isinstance(attempt, Evidence) and attempt.theorem else None
