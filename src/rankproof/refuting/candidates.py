"""The edits of a wrong formula that pass the screen, the most promising first."""

import heapq
import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..theory.exact.evaluation import Case
from ..theory.exact.trials import trials
from ..theory.notation import Statement
from ..theory.operators import Equal
from ..theory.terms import Term, Unreadable, number
from .edits import Edit, changed, edits
from .hunt import Hunt
from .rereading import Rereader
from .screening import Screen
from .spans import Span, chains_in

LEAST = 0.003  # score of a candidate
_LEAST_PRIOR = 0.02
FULL_READING = 5  # the work of an edit that must be read as a statement, beside that of another
_ONE_LINK = 0.2  # what is left of the score of an edit after which a later link still fails
_RESHAPING = {
    "transpose",
    "factor",
    "order",
    "symbol",
    "function",
    "index",
    "power",
    "term",
    "operation",
    "brackets",
}
_KEEPS_SHAPES = re.compile(r"scale|root|[+-]|flip|\|")  # matches how such an edit is made


@dataclass(frozen=True)
class Candidate:
    formula: str
    given: Sequence[str]
    edit: Edit
    score: float  # the edit's prior, times what the edited formula is worth
    mark: Hashable  # the same for two spellings of one repair
    link: "Candidate | None" = None  # of a chain, the mended link alone


class Candidates:
    """If the formula itself cannot be read, each edit is read in full and has a screen of its own."""

    def __init__(
        self, formula: str, given: Sequence[str], functions: Mapping[str, Any] | None, case: Case | None
    ) -> None:
        self.formula, self.given, self.functions = formula, given, functions
        self.least = LEAST  # the caller may raise it on the way
        self._links = [(chain, k) for chain in chains_in(formula) for k in range(len(chain) - 1)]
        self._original = self.read(formula, given)
        self._screen = _screen(self._original, case) if self._original else None
        self._reader: Rereader | None = None
        self._failing: int | None = None  # the link to mend, where the text's links are the statement's
        if self._original and self._screen:
            if (reader := Rereader(self._original, formula, given)).agrees():
                self._reader = reader
            if len(self._links) == len(links := self._original.conclusions):
                self._failing = next(
                    (k for k, link in enumerate(links) if not self._screen.passes(link)), None
                )

    def ranked(self, kinds: Collection[str], sides: Collection[int] | None, work: int) -> Iterator[Candidate]:
        """A score is at most its prior, so a candidate is known to be next before all edits are screened."""
        waiting: list[tuple[float, int, Candidate]] = []
        for position, edit in enumerate([*self._edits(kinds, sides, work), None]):
            while waiting and -waiting[0][0] >= max(edit.prior if edit else 0, self.least):
                yield heapq.heappop(waiting)[2]
            if edit and edit.prior >= self.least and (candidate := self._screened(edit)):
                heapq.heappush(waiting, (-candidate.score, position, candidate))

    def _edits(self, kinds: Collection[str], sides: Collection[int] | None, work: int) -> list[Edit]:
        if self._original is None:
            kinds = _RESHAPING.intersection(kinds)
        elif not self._screen:
            return []
        if sides is None and self._failing is not None:
            first = self._failing + sum(k == 0 for _, k in self._links[1 : self._failing + 1])
            sides = (first, first + 1)
        shape_of = self._reader.shape_of if self._reader else None
        found = edits(
            self.formula, self.given, kinds=kinds, sides=sides, least=_LEAST_PRIOR, shape_of=shape_of
        )
        if self._original is None:
            found = [edit for edit in found if not _KEEPS_SHAPES.match(edit.how)]
        return found[: work if self._reader else work // FULL_READING]

    def _screened(self, edit: Edit) -> Candidate | None:
        screen, links = self._read_edit(edit)
        if not screen or not links:
            return None
        olds: Sequence[Term | None] = self._original.conclusions if self._original else [None] * len(links)
        needed = len(links) if self._failing is None else self._failing + 1
        if len(olds) != len(links) or not all(map(screen.passes, links[:needed][::-1])):
            return None
        is_whole = all(map(screen.passes, links[needed:]))
        pairs = zip(links if is_whole else links[:needed], olds, strict=False)
        worth = min((screen.worth(link, old) for link, old in pairs if link is not old), default=0)
        if not worth > 0:
            return None
        mark = edit.kind, screen.mark(links[needed - 1])
        whole = Candidate(edit.applied(self.formula), self.given, edit, edit.prior * worth, mark)
        link = self._link_of(whole)
        if is_whole:
            return replace(whole, link=link)
        return replace(link, score=link.score * _ONE_LINK) if link else None

    def _read_edit(self, edit: Edit) -> tuple[Screen | None, Sequence[Term] | None]:
        if self._reader:
            return self._screen, self._reader.links(edit.changes)
        statement, original = self.read(edit.applied(self.formula), self.given), self._original
        if statement is None:
            return None, None
        if original is None:
            return Screen(statement), statement.conclusions
        is_alike = {*statement.symbols} <= {*original.symbols} and {*statement.hypotheses} <= {
            *original.hypotheses
        }
        return self._screen if is_alike else None, statement.conclusions

    def _link_of(self, whole: Candidate) -> Candidate | None:
        if self._original is None or self._failing is None or len(self._links) == 1:
            return None
        chain, k = self._links[self._failing]
        span = Span(chain[k].start, chain[k + 1].end)
        inside = tuple(change for change in whole.edit.changes if span.holds(*change[:2]))
        formula = changed(span.of(self.formula), inside, span.start)
        return replace(
            whole, formula=formula, given=self._original.given, edit=replace(whole.edit, changes=inside)
        )

    def read(self, formula: str, given: Sequence[str]) -> Statement | None:
        try:
            return Statement(formula, given, functions=self.functions)
        except Unreadable:
            return None

    def fails(self, statement: Statement) -> bool:
        """Whether a short search breaks it or finds no case. A counterexample then screens later edits."""
        cases = 0
        for trial in trials(statement):
            hunt = Hunt(trial.proposition, 0, shrink=False)
            hunt.small()
            if not hunt.tally.cases:
                hunt.wide(0.25)
            if hunt.found:
                if self._screen and set(hunt.found.case) == set(self._screen.space.symbols):
                    self._screen.add(hunt.found.case)
                return True
            cases += hunt.tally.cases
        return not cases


def _screen(statement: Statement, case: Case | None) -> Screen:
    """For a formula that is defined nowhere, it has the cases of the hypotheses."""
    screen = Screen(statement)
    if case is None:
        hunt = Hunt(statement, 0, shrink=False)
        hunt.small()
        case = hunt.found.case if hunt.found else None
    if case is not None:
        screen.add(case)
    return screen or Screen(statement.alone(Equal(number(0), number(0))))
