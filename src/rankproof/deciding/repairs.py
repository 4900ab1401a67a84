"""The small edits of a wrong formula that hold: screened at a few cases, and then proved or searched."""

import heapq
from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from ..model.evidence import Evidence, Outcome
from ..refuting.edits import KINDS, Edit, changed, edits
from ..refuting.hunt import Deadline, Hunt
from ..refuting.rereading import Rereader
from ..refuting.screening import Screen
from ..refuting.space import Counterexample
from ..refuting.spans import chains_in
from ..theory.notation import Statement
from ..theory.terms import Term, Unreadable
from .question import Question

MOST = 3
EDITS = 1500  # that are screened. One that must be read in full counts for FULL_READING.
FULL_READING = 6
SURVIVORS = 24  # that are searched for a counterexample of their own
UNPROVED = 3  # of those, for which the search for a proof may fail
PROOF = 0.1  # of the usual effort. A proof that needs more is rare, and a failure takes seconds.
SPREAD = 6  # a repair is not offered beside one that is this many times as likely
_ONE_LINK = 0.2  # what is left of the prior of an edit after which a later link still fails
_RESHAPING = {"transpose", "factor", "order", "symbol", "function", "index", "power", "term"}


@dataclass(frozen=True)
class Repair:
    formula: str  # the author's text with the edit. Of a chain that goes on to fail, only the mended link.
    edit: Edit
    statement: Statement
    evidence: Evidence  # a proof, or else a search that supports it

    @property
    def proved(self) -> bool:
        return self.evidence.theorem


def repairs(
    formula: str,
    given: Sequence[str] = (),
    *,
    functions: Mapping[str, Any] | None = None,
    found: Counterexample | None = None,
    proved: bool = False,
    kinds: Collection[str] = KINDS,
    sides: Collection[int] | None = None,
    accept: Callable[[Edit], bool] = lambda edit: True,
    most: int = MOST,
    effort: float = 1.0,
) -> list[Repair]:
    r"""The likeliest edits after which a formula holds and is not trivial. The hypotheses are never edited.

    Args:
        found: A counterexample to the formula, if one is known.
        proved: Take only those that the kernel proves, and none that a search only supports.
        kinds, sides: As for `edits`.
        accept: It is asked about each edit that passes the screen, before anything dearer is done.
        effort: The share of the usual number of edits. Nothing is counted by the clock.

    >>> [each.formula for each in repairs(r"(AB)^{-1} = A^{-1} B^{-1}", most=1)]
    ['(AB)^{-1} = B^{-1} A^{-1}']
    """
    search = _Search(formula, list(given), functions, found)
    result: list[Repair] = []
    seen: set[Hashable] = set()
    tried = unproved = 0
    for candidate in search.candidates(kinds, sides, round(EDITS * effort)):
        if candidate.mark in seen or not accept(candidate.edit):
            continue
        statement = search.read(candidate)
        if statement is None or statement in seen:
            continue
        question, tried = _Edited(statement), tried + 1
        if not search.refutes(statement):
            evidence = question.short_proof(PROOF)
            unproved += evidence is None
            if evidence is None and not proved and not any(each.proved for each in result):
                evidence = question.decide(prove=False)
            if evidence and evidence.outcome is Outcome.PASSED:
                result.append(Repair(candidate.formula, candidate.edit, statement, evidence))
                seen |= {candidate.mark, statement}
                search.least = max(search.least, candidate.score / SPREAD)
        if len(result) == most or tried == SURVIVORS or unproved == UNPROVED:
            break
    return result


class _Edited(Question):
    def short_proof(self, effort: float) -> Evidence | None:
        attempt = "" if self._narrowing() else self._prove(True, effort, Deadline())
        return attempt if isinstance(attempt, Evidence) and attempt.theorem else None


@dataclass(frozen=True)
class _Candidate:
    formula: str
    edit: Edit
    score: float
    mark: Hashable  # the same for two spellings of one repair
    given: Sequence[str]


class _Search:
    """The edits that pass the screen. If the formula is not read or has no cases, each has its own."""

    def __init__(
        self,
        formula: str,
        given: list[str],
        functions: Mapping[str, Any] | None,
        found: Counterexample | None,
    ) -> None:
        self.formula, self.given, self.functions = formula, given, functions
        self.least = 0.0  # score of a candidate
        self.links = [(chain, k) for chain in chains_in(formula) for k in range(len(chain) - 1)]
        self.original = self._statement(formula, given)
        self.screen = Screen(self.original) if self.original else None
        self.reader: Rereader | None = None
        self.failing: int | None = None  # the link to mend, where the edits can be told by link
        if self.original and self.screen is not None:
            found = found or _counterexample(self.original)
            if found:
                self.screen.add(found.case)
            if self.screen and (reader := Rereader(self.original, formula, given)).agrees():
                self.reader = reader
            if found and found.link.position < len(self.links) == len(self.original.conclusions):
                self.failing = found.link.position

    def candidates(
        self, kinds: Collection[str], sides: Collection[int] | None, work: int
    ) -> Iterator[_Candidate]:
        """By falling score. That is at most the prior, so one is known to be next before all are screened."""
        if self.original is None:
            kinds = _RESHAPING.intersection(kinds)
        if sides is None and self.failing is not None:
            first = self.failing + sum(k == 0 for _, k in self.links[1 : self.failing + 1])
            sides = (first, first + 1)
        shape_of = self.reader.shape_of if self.reader else None
        ranked = edits(self.formula, self.given, kinds=kinds, sides=sides, shape_of=shape_of)
        waiting: list[tuple[float, int, _Candidate]] = []
        for position, edit in enumerate([*ranked[: work if self.reader else work // FULL_READING], None]):
            while waiting and -waiting[0][0] >= max(edit.prior if edit else 0, self.least):
                yield heapq.heappop(waiting)[2]
            if edit and edit.prior >= self.least and (candidate := self._screened(edit)):
                heapq.heappush(waiting, (-candidate.score, position, candidate))

    def _screened(self, edit: Edit) -> _Candidate | None:
        screen, links = self._read(edit)
        if not screen or not links:
            return None
        olds: Sequence[Term | None] = self.original.conclusions if self.original else [None] * len(links)
        needed = len(links) if self.failing is None else self.failing + 1
        if len(olds) != len(links) or not all(map(screen.passes, links[:needed][::-1])):
            return None
        is_whole = all(map(screen.passes, links[needed:]))
        pairs = zip(links if is_whole else links[:needed], olds, strict=False)
        worth = min((screen.worth(link, old) for link, old in pairs if link is not old), default=0)
        if not worth > 0:
            return None
        mark = edit.kind, screen.mark(links[needed - 1])
        if is_whole:
            return _Candidate(edit.applied(self.formula), edit, edit.prior * worth, mark, self.given)
        assert self.original
        score = edit.prior * worth * _ONE_LINK
        return _Candidate(self._link_text(needed - 1, edit), edit, score, mark, self.original.given)

    def _read(self, edit: Edit) -> tuple[Screen | None, Sequence[Term] | None]:
        if self.reader:
            return self.screen, self.reader.links(edit.changes)
        statement = self._statement(edit.applied(self.formula), self.given)
        if statement is None or not self._keeps_hypotheses(statement):
            return None, None
        is_shared = self.screen and self.original and set(statement.symbols) <= set(self.original.symbols)
        return self.screen if is_shared else Screen(statement), statement.conclusions

    def _keeps_hypotheses(self, statement: Statement) -> bool:
        return self.original is None or len(statement.hypotheses) <= len(self.original.hypotheses)

    def _link_text(self, position: int, edit: Edit) -> str:
        chain, k = self.links[position]
        start, end = chain[k].start, chain[k + 1].end
        inside = [change for change in edit.changes if start <= change.start <= end]
        return changed(self.formula[start:end], inside, start)

    def read(self, candidate: _Candidate) -> Statement | None:
        return self._statement(candidate.formula, candidate.given)

    def refutes(self, statement: Statement) -> bool:
        """Its counterexample then screens the later edits too."""
        hunt = Hunt(statement, 0, shrink=False)
        hunt.small()
        if not hunt.tally.cases:
            hunt.wide(0.25)
        if hunt.found and self.screen and set(hunt.found.case) == set(self.screen.space.symbols):
            self.screen.add(hunt.found.case)
        return hunt.found is not None or not hunt.tally.cases

    def _statement(self, formula: str, given: Sequence[str]) -> Statement | None:
        try:
            return Statement(formula, given, functions=self.functions)
        except Unreadable:
            return None


def _counterexample(statement: Statement) -> Counterexample | None:
    hunt = Hunt(statement, 0, shrink=False)
    hunt.small()
    return hunt.found
