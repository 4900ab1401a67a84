"""What an audit finds, as plain data."""

from collections import Counter
from dataclasses import dataclass, field
from enum import StrEnum

from ..model.evidence import ProofStep


class Status(StrEnum):
    FOLLOWS = "follows"  # the kernel proved it from its facts
    SUSPECT = "suspect"  # it has a counterexample, and a small edit makes it follow
    REFUTED = "refuted"  # a marked display has a counterexample
    ASSUMED = "assumed"  # a definition, a hypothesis, or a step that a comment silences
    OPEN = "open"
    UNREAD = "unread"


class Source(StrEnum):
    """Why a fact may be used."""

    ASSUMPTION = "assumption"
    DEFINITION = "definition"
    EARLIER = "earlier step"
    CITED = "cited"


@dataclass(frozen=True)
class Fact:
    file: str
    line: int
    formula: str  # LaTeX, in the author's symbols
    source: Source


@dataclass(frozen=True)
class Case:
    """Values that meet a step's facts, and at which the step fails."""

    values: dict[str, str]  # a symbol or a subterm in LaTeX → its value, as plain text
    left: str  # the values of the two sides
    right: str


@dataclass(frozen=True)
class Step:
    """One top-level relation sign of a display, with its two sides."""

    file: str
    line: int  # of the sign
    status: Status
    formula: str  # LaTeX, with macros expanded
    reason: str  # one sentence, with mathematics between dollars
    facts: list[Fact] = field(default_factory=list)  # that the proof used, of the step or of its first repair
    repairs: list[str] = field(default_factory=list)  # whole steps in LaTeX, the likeliest first
    proof: list[ProofStep] = field(default_factory=list)  # of the step, or of its first repair
    counterexample: Case | None = None
    position: int = 0  # among all the steps of the outline


@dataclass(frozen=True)
class Audit:
    steps: list[Step]  # in the order of the manuscript

    @property
    def counts(self) -> Counter[Status]:
        return Counter(step.status for step in self.steps)

    @property
    def alarms(self) -> list[Step]:
        return [step for step in self.steps if step.status in (Status.SUSPECT, Status.REFUTED)]
