"""The check of a display in a manuscript."""

from dataclasses import replace

from ..deciding.chains import Chain
from ..deciding.question import Question
from ..deciding.repairs import Repair, of_refuted, of_unreadable
from ..manuscripts.displays import Display
from ..manuscripts.respelling import respelled
from ..model.evidence import Correction, Evidence, Method, Outcome
from ..refuting.edits import changed, in_words
from ..refuting.slips import Change
from ..theory.notation import Statement
from ..theory.terms import Unreadable
from .base import Check, Context
from .statements import Formal

NAME = "The display"


class Displayed(Formal):
    def __init__(self, statement: Statement, display: Display, seconds: float | None) -> None:
        count = len(statement.conclusions)
        places = display.links if len(display.links) == count else [display.place] * count
        super().__init__(Chain(statement, places=[_as_prose(str(place)) for place in places]), NAME)
        self._display, self._seconds = display, seconds

    def run(self, context: Context) -> Evidence:
        try:
            evidence = self.question.decide(context.seed, context.effort, self._seconds)
        except Unreadable as error:
            return UnreadDisplay(f"{self.file}:{self.line}: {error}").run(context)
        if evidence.outcome is Outcome.PASSED:
            for line in self._display.unworded:
                if self._is_ambiguous(line, context):
                    return UnreadDisplay(
                        f"{self.file}:{self.line}: “{line}” may be a condition or a second claim, as the "
                        r"formula does not need it. Put \text{for} before a condition, "
                        "or give a claim its own row"
                    ).run(context)
        evidence.decided = self.question.statement.in_full
        return evidence

    def repairs(self, evidence: Evidence) -> list[Correction]:
        if evidence.outcome is Outcome.ERROR:
            return UnreadDisplay(evidence.detail, self._display).repairs(evidence)
        return [_as_typed(repair, self._display) for repair in of_refuted(self.question.statement, evidence)]

    def _is_ambiguous(self, line: str, context: Context) -> bool:
        """The formula does not fail without this hypothesis, and its being defined does not imply it."""
        formula, others = self._display.formula, [each for each in self._display.given if each != line]
        if self._outcome(formula, others, context) in (Outcome.VIOLATED, Outcome.ERROR):
            return False
        bare = Statement(formula, others)
        return self._outcome(line, [*bare.given, *bare.where], context) is not Outcome.PASSED

    def _outcome(self, formula: str, given: list[str], context: Context) -> Outcome:
        try:
            question = Question(Statement(formula, given))
            return question.decide(context.seed, context.effort, self._seconds).outcome
        except Unreadable:
            return Outcome.ERROR


class UnreadDisplay(Check):
    method = Method.KERNEL

    def __init__(self, problem: str, display: Display | None = None) -> None:
        super().__init__(NAME)
        self._problem, self._display = problem, display

    def repairs(self, evidence: Evidence) -> list[Correction]:
        if self._display is None or self._display.problem:
            return []
        error = Unreadable(self._problem)
        error.source = self._display.formula, self._display.given, None
        return [_as_typed(repair, self._display) for repair in of_unreadable(error)]

    def run(self, context: Context) -> Evidence:
        return Evidence(self.method, Outcome.ERROR, "", _as_prose(self._problem))


def _as_typed(repair: Repair, display: Display) -> Correction:
    """With the author's macros, which no page can typeset."""
    if not display.shorthands:
        return repair.stored
    written, shorthands, changes = display.written, display.shorthands, list[Change]()
    stored = replace(repair.stored, typed=respelled(repair.formula, written, shorthands).latex)
    for change in repair.edit.changes:
        own = respelled(changed(display.formula, [change]), written, shorthands)
        if not own.end or (changes and own.start < changes[-1].end):
            return stored
        changes.append(
            Change(own.start, len(written) - len(own.latex) + own.end, own.latex[own.start : own.end])
        )
    is_whole = repair.formula == repair.edit.applied(display.formula)
    typed = changed(written, changes) if is_whole else stored.typed
    return replace(stored, change=in_words(changes, written, "`"), typed=typed)


def _as_prose(text: str) -> str:
    return text.replace("$", r"\$")
