"""The answer to one question."""

import numpy as np

from ..theory.terms import ShapeError, Unreadable
from . import literal, suspicion
from .clauses import linked
from .findings import Case, Status
from .marked import judge_marked
from .parsing import side
from .questions import Answer, Marked, Question, Stance
from .reasoning import Reasoning
from .trees import Node, latex

_INTRODUCED = Answer(Status.ASSUMED, "It is taken for a definition.")
_UNMET = "A cited result or one of its sides needs ${}$, which was not found. With that it would follow."
_NO_ALARM = {
    Stance.GUARDED: "It does not follow from the facts found, but may be conditional or meant otherwise.",
    Stance.HEDGED: "It does not follow from the facts found, but words nearby may give it a condition.",
    Stance.CONDITIONAL: "It does not follow from the facts found, but it has a reason that was not read.",
    Stance.STATED: "It is a stated result, and does not follow at once from its hypotheses.",
    Stance.DERIVED: "It does not follow from the facts found, and no small edit is a likely repair.",
}


@np.errstate(all="ignore")  # a case at which a float overflows is passed over
def judge(question: Question | Marked) -> Answer:
    try:
        return judge_marked(question) if isinstance(question, Marked) else _judged(question)
    except Unreadable as error:
        return Answer.unread(error)
    except Exception as error:  # whatever it is, the other steps are still judged
        return Answer(Status.OPEN, f"The search failed with {type(error).__name__}. Please report that.")


def _judged(question: Question) -> Answer:
    """The step is read as a tree, and then as a statement if that may see more."""
    habits = question.habits
    formula = linked(side(question.left, habits), question.sign, side(question.right, habits))
    try:
        answer = _with_opaque_parts(formula, question)
    except Unreadable as error:
        answer = Answer.unread(error)
    if answer.status is Status.FOLLOWS or not literal.has_more(formula, question):
        return answer
    return literal.answer(formula, question) or answer


def _with_opaque_parts(formula: Node, question: Question) -> Answer:
    stance = question.stance
    try:
        reasoning = Reasoning(formula, question)
    except ShapeError:
        if stance is Stance.INTRODUCED:
            return _INTRODUCED
        if stance not in (Stance.GUARDED, Stance.HEDGED) and (repairs := suspicion.reshapings(question)):
            return _suspect(repairs)
        raise
    derivation = reasoning.whole
    if derived := reasoning.derived():
        if need := reasoning.unmet(derived):
            return Answer(Status.OPEN, _UNMET.format(latex(need)))
        return Answer.follows(derived.used, derived.proof)
    if stance is Stance.INTRODUCED:
        return _INTRODUCED
    if derivation.widest is None:
        return Answer(Status.OPEN, "No case was found at which it is defined.")
    if derivation.widest.holds:
        return Answer(Status.OPEN, "It holds at the cases that were tried, but no proof was found.")
    repairs = [] if stance is Stance.GUARDED else suspicion.repairs(reasoning)
    if repairs and (case := derivation.counterexample(repairs[0].derived.used)):
        return _suspect(repairs, case)
    return Answer(Status.OPEN, _NO_ALARM[stance])


def _suspect(repairs: list[suspicion.Repair], case: Case | None = None) -> Answer:
    first = repairs[0].derived
    return Answer.suspect([each.candidate.formula for each in repairs], first.used, first.proof, case)
