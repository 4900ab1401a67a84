"""The check of a `Statement`: the kernel proves it, or the search breaks it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from ..deciding.failures import failing_link
from ..deciding.question import Question
from ..deciding.repairs import of_refuted
from ..model.evidence import Correction, Evidence, FailingLink, Method, Witness
from ..refuting.given import layers_at, side_at
from ..theory.kernel import Refused
from ..theory.notation import Statement
from .base import Check, CheckError, Context, Mismatch

Symbols = Callable[[Any], Mapping[str, Any]]
OfCase = Callable[[Any], Any]


class Formal(Check):
    method = Method.KERNEL
    searches = True

    def __init__(self, question: Question, name: str = "The statement") -> None:
        super().__init__(name)
        self.question = question

    def run(self, context: Context) -> Evidence:
        evidence = self.question.decide(context.seed, context.effort, prove=not context.mutant)
        evidence.decided = self.question.statement.in_full
        return evidence

    def failing(self, evidence: Evidence) -> FailingLink | None:
        places = [place.replace(r"\$", "$") for place in self.question.places]
        return failing_link(self.question.statement, evidence, places)

    def repairs(self, evidence: Evidence) -> list[Correction]:
        return [repair.stored for repair in of_refuted(self.question.statement, evidence)]

    def recompute(self, witness: Witness, *, violated: bool) -> None:
        try:
            fresh = self.question.breaks(witness)
        except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
            raise Mismatch(f"its inputs do not meet the hypotheses ({error})") from error
        if fresh is None:
            raise Mismatch("its inputs do not break the claim")
        if fresh != witness:
            raise Mismatch("what it stores is not what its inputs give")

    def passes_at(self, witness: Witness) -> bool:
        try:
            return self.question.breaks(witness) is None
        except ArithmeticError as error:
            raise CheckError(f"the case does not meet the repair's hypotheses: {error}") from error

    def reprove(self, stored: Evidence) -> None:
        try:
            fresh = self.question.proved(stored.certificate)
        except Refused as error:
            raise Mismatch(f"the kernel refuses it: {error}") from error
        if any(
            getattr(fresh, name) != getattr(stored, name)
            for name in ("steps", "classical", "cites", "trusted")
        ):
            raise Mismatch("its steps are not those of its certificate")


class Attack(Formal):
    """For a statement that the kernel does not prove, and on which other checks do the long work."""

    method = Method.FUZZ
    searches = False  # it is short at any effort

    def run(self, context: Context) -> Evidence:
        evidence = self.question.attack(context.seed, context.effort)
        evidence.decided = self.question.statement.in_full
        return evidence


def attack(statement: Statement, *, at: Sequence[Mapping[str, Any]] = ()) -> Check:
    return Attack(Question(statement, cases=at), "A search for a counterexample")


def holds(
    statement: Statement, *, at: Sequence[Mapping[str, Any]] = (), name: str = "The statement"
) -> Check:
    r"""Prove or refute a `Statement`. A claim whose statement is one gets this check without yielding it.

    Args:
        at: Cases to try first, each with the symbols' values by name, such as ``{"A": [[0, 1], [0, 0]]}``.
    """
    if not isinstance(statement, Statement):
        raise TypeError(f"holds() needs a rankproof.Statement, not {statement!r}")
    return Formal(Question(statement, cases=at), name)


def sides_of(statement: Statement, case: Mapping[str, Any], link: int = -1) -> tuple[Any, Any]:
    r"""The two sides of a link at a case, in floating point and as written, to hold against other code.

    A family is given as the list of its members. A side that no case computes, such as an optimum, is None.

    >>> sides_of(Statement(r"\|x\|_1 \ge x^\top y"), {"x": [3, -4], "y": [1, 1]})
    (7.0, -1.0)
    """
    return side_at(statement, case, link, 0, exact=False), side_at(statement, case, link, 1, exact=False)


def left_side(statement: Statement, symbols: Symbols, link: int = -1, *, exact: bool = False) -> OfCase:
    """One side of a link, as the side of a check. `symbols` makes a case of the statement from the check's.

    With `exact`, it gives fractions, or intervals where a value is irrational.
    """
    return lambda case: side_at(statement, symbols(case), link, 0, exact=exact)


def right_side(statement: Statement, symbols: Symbols, link: int = -1, *, exact: bool = False) -> OfCase:
    return lambda case: side_at(statement, symbols(case), link, 1, exact=exact)


def layers(statement: Statement, symbols: Symbols, family: str) -> OfCase:
    """Likewise the layers of a network that the statement's hypotheses define, in fractions."""
    return lambda case: layers_at(statement, symbols(case), family)
