"""A step of a marked display. Its mark gives all its hypotheses, so a counterexample refutes it."""

from ..deciding.question import Question
from ..deciding.repairs import repairs
from ..model.evidence import Outcome
from ..theory.notation import Statement
from .findings import Status
from .questions import Answer, Marked
from .trials import case_of

EFFORT = 0.5  # relative to that of `check`


def judge_marked(marked: Marked) -> Answer:
    """Raises `Unreadable` as `verify` would."""
    whole = Statement(marked.formula, marked.given)
    if len(whole.conclusions) == marked.count:
        statement = whole.restated([whole.conclusions[marked.position]])
    else:
        statement = Statement(marked.step, marked.given)
    evidence = Question(statement).decide(effort=EFFORT)
    if evidence.theorem:
        return Answer(
            Status.FOLLOWS, "The kernel proved it from the hypotheses of its mark.", proof=evidence.steps
        )
    if evidence.outcome is not Outcome.VIOLATED:
        return Answer(Status.OPEN, evidence.detail)
    found = repairs(marked.step, statement.given, proved=True)
    return Answer(
        Status.REFUTED,
        "It fails at a case that meets the hypotheses of its mark.",
        repairs=[each.formula for each in found],
        proof=found[0].evidence.steps if found else [],
        counterexample=case_of(evidence.witnesses[0], statement.conclusions[0]),
    )
