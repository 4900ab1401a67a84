"""What a statement takes for granted so that all it writes has a value, as a reader is told it."""

from collections.abc import Iterator

from ..operators import (
    All,
    AtMost,
    Below,
    Det,
    FunctionClass,
    Loewner,
    Neg,
    Or,
    Prec,
    Preceq,
    Relation,
    Unequal,
    positive,
    zero,
)
from ..operators.families import unquantified
from ..terms import Proposition, Symbol, Term, conditions, number, walk
from .ambiguities import is_not_negative


def shown_domain(proposition: Proposition) -> tuple[list[Term], list[Term]]:
    """The conditions that are shown as hypotheses, and the others that a reader should know.

    The first are those that every link shares, of four kinds: that a matrix is invertible, that a bare
    symbol is definite, that a function is differentiable, and inequalities between whole numbers.
    """
    hypotheses: list[Term] = []
    others: list[Term] = []
    for condition in proposition.domain:
        if _goes_without_saying(condition, proposition):
            continue
        is_plain = not any(part.binds for part in walk(condition))
        if is_plain and condition in proposition.shared_domain and _is_hypothesis(condition):
            hypotheses.append(condition)
        else:
            others += _simplified(condition, proposition)
    return hypotheses, list(dict.fromkeys(others))


def _is_hypothesis(condition: Term) -> bool:
    if isinstance(condition, FunctionClass):
        return True
    if isinstance(condition, Unequal):
        return isinstance(condition.args[0], Det)
    if isinstance(condition, Loewner):
        return isinstance(condition.args[1], Symbol)
    return isinstance(condition, AtMost) and all(side.whole for side in condition.args)


def _simplified(condition: Term, proposition: Proposition) -> Iterator[Term]:
    """That an index never passes a size is said of its last value."""
    if (
        isinstance(condition, All)
        and isinstance(body := condition.body, AtMost)
        and body.args[0] is condition.variable
    ):
        if condition.variable not in body.args[1].free:
            condition = AtMost(condition.last, body.args[1])
        yield condition
    elif not _goes_without_saying(unquantified(condition), proposition):
        yield condition


def _goes_without_saying(condition: Term, proposition: Proposition) -> bool:
    if isinstance(condition, Or):
        return True
    if isinstance(condition, FunctionClass):
        return condition in proposition.hypotheses or condition in conditions(
            *(each for each in proposition.hypotheses if isinstance(each, FunctionClass))
        )
    if not isinstance(condition, Relation):
        return condition in proposition.hypotheses or _is_symmetric(condition.args[0], proposition)
    low, high = condition.args
    if isinstance(condition, Unequal):
        inverted = low.args[0] if isinstance(low, Det) else low
        return _is_stated(condition, proposition) or _goes_without_saying(
            positive(inverted, strict=True), proposition
        )
    if _is_stated(condition, proposition):
        return True
    is_sign = low is zero(low.shape)
    if is_sign and not condition.strict and is_not_negative(high):
        return True
    if (
        is_sign
        and not condition.strict
        and high.whole
        and all(AtMost(number(0), s) in proposition.hypotheses for s in high.free)
        and not any(isinstance(part, Neg) for part in walk(high))
    ):
        return True
    return (is_sign or (low is number(1) and not condition.strict)) and _is_positive_count(high, proposition)


def _is_stated(relation: Relation, proposition: Proposition) -> bool:
    stronger = {AtMost: Below, Preceq: Prec}.get(type(relation))
    stated = map(unquantified, proposition.hypotheses)
    return any(each.op in (relation.op, stronger) and each.args == relation.args for each in stated)


def _is_positive_count(term: Term, proposition: Proposition) -> bool:
    are_natural = all(
        AtMost(number(1), symbol) in proposition.hypotheses for symbol in term.free if symbol.whole
    )
    is_rising = not any(isinstance(part, Neg) or part is number(0) for part in walk(term))
    return term.whole and all(symbol.whole for symbol in term.free) and are_natural and is_rising


def _is_symmetric(matrix: Term, proposition: Proposition) -> bool:
    """Whether the hypotheses say so, which gives it real eigenvalues."""
    if not matrix.numeric or matrix.scalar:
        return False
    ordered = {side for each in proposition.hypotheses if isinstance(each, Loewner) for side in each.args}
    return matrix in ordered or any(set(each.args) == {matrix, matrix.T} for each in proposition.hypotheses)
