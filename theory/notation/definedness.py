"""What a statement takes for granted so that all it writes has a value, as a reader is told it."""

from collections.abc import Iterator

from ..operators import (
    Add,
    All,
    Among,
    AtMost,
    Below,
    Cases,
    Det,
    Div,
    Every,
    Exp,
    FunctionClass,
    Loewner,
    Mul,
    Optimum,
    Or,
    Order,
    Pi,
    Pow,
    Prec,
    Preceq,
    Relation,
    SetClass,
    Unequal,
    positive,
    unquantified,
    zero,
)
from ..terms import Proposition, Symbol, Term, Unreadable, conditions, number, walk
from .ambiguities import is_not_negative
from .counts import follows
from .typeset import latex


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


def refuse_partial_terms(proposition: Proposition, written: list[Term]) -> None:
    """Some terms are computed where their author does not use them, which must not narrow the claim."""
    for part in walk(*written):
        if isinstance(part, Cases):
            _need(
                conditions(*part.args[::2]), proposition, "each value by cases must be defined in all cases"
            )
        if isinstance(part, Among):
            on_entries = [each for each in conditions(part) if isinstance(each, All)]
            _need(on_entries, proposition, "a term over a set of indices must be defined off the set too")
    for part in walk(*proposition.hypotheses):
        if isinstance(part, Optimum) or (isinstance(part, Every) and part.minimizer):
            inside = proposition.assuming(*part.premises)
            at_each = [each.body for each in conditions(part) if isinstance(each, Every)]
            _need(at_each, inside, "an objective must be defined wherever its variable may lie")


def _need(needed: list[Term], proposition: Proposition, rule: str) -> None:
    for condition in needed:
        is_on_indices = all(symbol.whole for symbol in condition.free)
        is_given = any(
            _goes_without_saying(each, proposition) for each in (condition, unquantified(condition))
        )
        if not is_on_indices and not is_given:
            raise Unreadable(f"{rule}, and it needs {latex(condition)}. Give that as a condition")


def _is_hypothesis(condition: Term) -> bool:
    if isinstance(condition, FunctionClass | SetClass):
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
    if follows(condition, [each for each in proposition.hypotheses if isinstance(each, Order)]):
        return True
    if isinstance(condition, Or):
        return isinstance(condition.args[-1], Unequal) and condition.args[0] is positive(
            condition.args[0].args[1]
        )
    if condition.is_owed:  # a hypothesis writes the optimum, and so says that it has a value
        return not isinstance(unquantified(condition), Relation)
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
    if _is_stated(condition, proposition) or (low is number(0) and _is_positive(high, proposition)):
        return True
    is_sign = low is zero(low.shape)
    return bool(is_sign and not condition.strict and is_not_negative(high, proposition.hypotheses))


def _is_positive(term: Term, proposition: Proposition) -> bool:
    """By its form, from the symbols that are said to be."""
    hypotheses = proposition.hypotheses
    if isinstance(term, Add):
        are_positive = [_is_positive(arg, proposition) for arg in term.args]
        return any(are_positive) and all(
            p or is_not_negative(a, hypotheses) for p, a in zip(are_positive, term.args, strict=True)
        )
    if isinstance(term, Mul | Div | Pow) and term.args[0].scalar:
        return all(_is_positive(arg, proposition) for arg in term.args[: 1 if isinstance(term, Pow) else 2])
    is_stated = _is_stated(Below(number(0), term), proposition) or follows(
        AtMost(number(1), term), hypotheses
    )
    return is_stated or (term.constant() or 0) > 0 or isinstance(term, Exp | Pi)


def _is_stated(relation: Relation, proposition: Proposition) -> bool:
    stronger = {AtMost: Below, Preceq: Prec}.get(type(relation))
    stated = map(unquantified, proposition.hypotheses)
    return any(each.op in (relation.op, stronger) and each.args == relation.args for each in stated)


def _is_symmetric(matrix: Term, proposition: Proposition) -> bool:
    """Whether the hypotheses say so, which gives it real eigenvalues."""
    if not matrix.numeric or matrix.scalar:
        return False
    ordered = {side for each in proposition.hypotheses if isinstance(each, Loewner) for side in each.args}
    return matrix in ordered or any(set(each.args) == {matrix, matrix.T} for each in proposition.hypotheses)
