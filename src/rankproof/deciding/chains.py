"""Find the first wrong link of a chain. A counterexample only names the first link that fails at its case."""

from ..model.evidence import Evidence, Outcome
from ..refuting import witnesses
from .failures import failure_in
from .question import Question


class Chain(Question):
    def decide(
        self, seed: int = 0, effort: float = 1.0, seconds: float | None = None, *, prove: bool = True
    ) -> Evidence:
        evidence = super().decide(seed, effort, seconds, prove=prove)
        found = failure_in(self.statement, evidence)
        while found and 0 < (count := found.link.position) < len(self.statement.conclusions):
            earlier = Question(self.statement.restated(self.statement.conclusions[:count])).decide(
                seed, effort, seconds
            )
            if not (sooner := failure_in(self.statement, earlier)):
                evidence.detail += _standing(earlier, count)
                break
            found, evidence = sooner, witnesses.refutation(self.statement, sooner, self.places)
        return evidence


def _standing(earlier: Evidence, count: int) -> str:
    links, are = ("the link before it", "is") if count == 1 else (f"the {count} links before it", "are")
    if earlier.theorem:
        return f" {links.capitalize()} {are} proved."
    if earlier.outcome is Outcome.PASSED:
        return f" No counterexample was found to {links}."
    return f" {links.capitalize()} {are} undecided."
