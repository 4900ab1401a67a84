"""The check of a display in a manuscript."""

from ..deciding.chains import Chain
from ..manuscripts.displays import Display
from ..model.evidence import Evidence, Method, Outcome
from ..theory import language
from .base import Check, Context
from .statements import Formal

NAME = "The display"


class Displayed(Formal):
    def __init__(self, statement: language.Statement, display: Display, seconds: float | None) -> None:
        count = len(statement.conclusions)
        places = display.links if len(display.links) == count else [display.place] * count
        super().__init__(Chain(statement, places=[_as_prose(str(place)) for place in places]), NAME)
        self._seconds = seconds

    def run(self, context: Context) -> Evidence:
        try:
            evidence = self.question.decide(context.seed, context.effort, self._seconds)
        except language.Unreadable as error:
            return Unreadable(f"{self.file}:{self.line}: {error}").run(context)
        evidence.decided = self.question.statement.in_full
        return evidence


class Unreadable(Check):
    method = Method.KERNEL

    def __init__(self, problem: str) -> None:
        super().__init__(NAME)
        self._problem = problem

    def run(self, context: Context) -> Evidence:
        return Evidence(self.method, Outcome.ERROR, "", _as_prose(self._problem))


def _as_prose(text: str) -> str:
    return text.replace("$", r"\$")
