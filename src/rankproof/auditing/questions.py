"""A step with all that its context gives it, and the answer. Neither has a place, so both can be cached."""

from dataclasses import dataclass, field
from enum import StrEnum

from ..model.evidence import ProofStep
from .findings import Case, Source, Status
from .kinds import Belief
from .parsing import Habits
from .trees import Node


class Stance(StrEnum):
    """What the manuscript does with a step."""

    DERIVED = "derived"  # it may be suspect
    STATED = "stated"  # what a theorem concludes. It is suspect only if its repair needs no earlier step
    CONDITIONAL = "conditional"  # of a case that was not read. Only a slip of the pen in it is suspect
    HEDGED = "hedged"  # it is short, and of such a case. Only a slip of the pen in an identity is suspect
    GUARDED = "guarded"  # it is not asserted, or may mean something else. It is never suspect
    INTRODUCED = "introduced"  # it is taken for a definition unless it follows


UNDER_A_CONDITION = (Stance.CONDITIONAL, Stance.HEDGED)


@dataclass(frozen=True)
class Premise:
    formula: Node
    source: Source
    is_near: bool = True
    is_hunch: bool = False  # it is no fact here. A step that needs it is only spared an alarm
    is_general: bool = False  # it is meant for all values of its vectors and indices
    needs: tuple[Node, ...] = ()  # the hypotheses of a cited theorem that were not found as they stand


@dataclass(frozen=True)
class Question:
    left: str
    sign: str
    right: str
    habits: Habits
    stance: Stance
    premises: tuple[Premise, ...]
    beliefs: tuple[tuple[str, Belief], ...]
    random: tuple[str, ...]  # letters
    strangers: tuple[Node, ...]  # symbols that the manuscript has not had before
    has_hint: bool = False  # words nearby may say why two symbols are equal, or why one is 1
    follows_on: bool = False  # its left side is the right side of the step before


@dataclass(frozen=True)
class Marked:
    """One of the `count` steps of a marked display."""

    formula: str  # of the whole display
    given: tuple[str, ...]
    step: str
    position: int
    count: int


@dataclass(frozen=True)
class Answer:
    status: Status
    reason: str
    used: list[int] = field(default_factory=list)  # positions among the premises
    repairs: list[str] = field(default_factory=list)
    proof: list[ProofStep] = field(default_factory=list)
    counterexample: Case | None = None

    @staticmethod
    def follows(used: list[int], proof: list[ProofStep]) -> "Answer":
        reason = f"The kernel proved it{' from the facts that are listed' if used else ''}."
        return Answer(Status.FOLLOWS, reason, used, proof=proof)

    @staticmethod
    def suspect(repairs: list[str], used: list[int], proof: list[ProofStep], case: Case | None) -> "Answer":
        fault = "It has a counterexample" if case else "Its shapes do not conform"
        return Answer(
            Status.SUSPECT, f"{fault}, and it follows after a small edit.", used, repairs, proof, case
        )

    @staticmethod
    def unread(error: Exception) -> "Answer":
        cause = str(error.args[0]).replace("$", r"\$").rstrip(".")
        return Answer(Status.UNREAD, f"It was not read: {cause}.")
