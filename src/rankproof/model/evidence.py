"""What a check reports."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from rankproof.figures import Figure


class Method(StrEnum):
    SYMBOLIC = "symbolic"
    EXACT = "exact"
    INTERVAL = "interval"
    NUMERIC = "numeric"
    MONTE_CARLO = "monte-carlo"
    CONVEX = "convex"
    FUZZ = "fuzz"
    TRAINING = "training"
    KERNEL = "kernel"
    COQ = "coq"


class Outcome(StrEnum):
    PASSED = "passed"
    VIOLATED = "violated"  # a counterexample is stored
    NOT_SHOWN = "not-shown"  # the runs do not show an empirical statement
    UNCLOSED = "unclosed"  # the prover rejected a step, which says nothing about the claim
    UNDECIDED = "undecided"
    ERROR = "error"


class RelationSign(StrEnum):
    EQUAL = "="
    AT_MOST = "≤"
    BELOW = "<"
    UNEQUAL = "≠"
    PRECEDES = "⪯"
    STRICTLY_PRECEDES = "≺"


class ArithmeticKind(StrEnum):
    EXACT = "exact"
    INTERVAL = "interval"
    FLOATING = "floating-point"


@dataclass(frozen=True)
class Witness:
    """A counterexample or a certificate: enough to recompute both sides without a search."""

    case: Any  # the inputs, encoded by `rankproof.checks.storage`
    left: Any  # the two sides, encoded likewise
    right: Any
    relation: RelationSign  # what the claim asserts between them
    shown: dict[str, str]  # input name → its value, for reading
    shown_left: str
    shown_right: str
    arithmetic: ArithmeticKind
    digest: str = ""


@dataclass(frozen=True)
class ProofStep:
    """One line of a derivation. `rule` names the prover that closed it.

    A line that none closed has "trusted", "definition", "hypothesis" or "no rule" there.
    """

    reason: str  # prose with $math$
    latex: str  # empty for a rule taken on trust
    rule: str
    closed: bool


@dataclass(frozen=True)
class FailingLink:
    """The link of a chain that a counterexample breaks."""

    number: int  # from 1
    count: int
    formula: str  # the link alone
    marked: str  # the whole chain, with a box around the link's sign
    place: str = ""  # file:line of that sign, if it is in a manuscript

    @property
    def name(self) -> str:
        return f"Link {self.number} of {self.count}" if self.count > 1 else "It"


@dataclass(frozen=True)
class Correction:
    """A small edit after which a formula holds."""

    formula: str  # in the author's notation, with macros expanded
    change: str  # what was edited, as prose with $math$ or `code`
    proved: bool  # by the kernel. Otherwise a search supports it.
    typed: str = ""  # the formula with the author's macros, if it has any

    @property
    def verdict(self) -> str:
        return "proved" if self.proved else "supported"


@dataclass
class Evidence:
    """The result of one check. `name`, `scope` and `detail` are prose, with mathematics between dollars."""

    method: Method
    outcome: Outcome
    scope: str  # what was covered: sizes, number of cases, false-alarm rate; empty if the check never ran
    detail: str = ""  # the margin, or why the check could not decide
    name: str = ""
    sides: tuple[str, str] = ("left side", "right side")
    proof: bool = False  # a derivation of the whole claim, closed for all sizes
    steps: list[ProofStep] = field(default_factory=list)
    closed: str = ""  # LaTeX of the last expression that the prover closed
    trusted: list[str] = field(default_factory=list)
    witnesses: list[Witness] = field(default_factory=list)  # the counterexample, or certificates if passed
    figures: list[Figure] = field(default_factory=list)
    random: bool = False
    replay: str = ""  # the command that repeats a random check
    location: str = ""  # file:line
    rejects: list[str] = field(default_factory=list)  # mutants that this check was seen to reject
    decided: str = ""  # LaTeX of the formula that the check decided, with its symbols' assumptions
    warning: str = ""  # why the check may say less than it seems to; every view shows it
    theorem: bool = False  # the kernel or Coq proved the formula that is shown
    classical: list[str] = field(default_factory=list)  # the classical theorems that the kernel's proof cites
    cites: list[str] = field(default_factory=list)  # the claims that it cites, by id
    certificate: Any = None  # what the kernel needs to check the proof again, as plain data
    listing: str = ""  # Coq's theorems and definitions, as Coq prints them
    failing: FailingLink | None = None
    repairs: list[Correction] = field(default_factory=list)  # the likeliest first

    @property
    def lapsed(self) -> bool:
        """A proof in Coq that is of other sources or another wording counts neither way."""
        return self.method is Method.COQ and self.outcome is Outcome.UNDECIDED
