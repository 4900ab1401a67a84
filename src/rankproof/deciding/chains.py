"""Find the first wrong link of a chain. A counterexample only names the first link that fails at its case."""

from copy import copy

from ..model.evidence import Evidence, Outcome
from ..refuting import witnesses
from ..refuting.space import Counterexample, Space
from ..theory.language import Statement
from .question import Question


class Chain(Question):
    def decide(
        self, seed: int = 0, effort: float = 1.0, seconds: float | None = None, *, prove: bool = True
    ) -> Evidence:
        evidence = super().decide(seed, effort, seconds, prove=prove)
        found = self._failure(evidence)
        while found and found.position:
            earlier = Question(_start(self.statement, found.position)).decide(seed, effort, seconds)
            if not (sooner := self._failure(earlier)):
                evidence.detail += _standing(earlier, found.position)
                break
            found, evidence = sooner, witnesses.refutation(self.statement, sooner, self.places)
        return evidence

    def _failure(self, evidence: Evidence) -> Counterexample | None:
        if evidence.outcome is not Outcome.VIOLATED:
            return None
        try:
            case = witnesses.stored_case(self.statement, evidence.witnesses[0].case)
            return Space(self.statement).confirm(case)
        except ArithmeticError:  # a later link is not defined there
            return None


def _start(whole: Statement, count: int) -> Statement:
    """The first links of a statement, wherever all of it is defined."""
    start = copy(whole)
    start.conclusions = whole.conclusions[:count]
    start.hypotheses += tuple(each for each in whole.domain if each not in start.domain)
    return start


def _standing(earlier: Evidence, count: int) -> str:
    links, are = ("the link before it", "is") if count == 1 else (f"the {count} links before it", "are")
    if earlier.theorem:
        return f" {links.capitalize()} {are} proved."
    if earlier.outcome is Outcome.PASSED:
        return f" No counterexample was found to {links}."
    return f" {links.capitalize()} {are} undecided."
