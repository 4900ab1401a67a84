"""What a statement takes for granted so that all it writes has a value, as a reader is told it."""

from collections import Counter
from collections.abc import Iterator, Sequence

from ..operators import (
    Add,
    All,
    Among,
    AtMost,
    Below,
    Cases,
    Cos,
    Det,
    Div,
    Entry,
    Every,
    Exp,
    Fold,
    FunctionClass,
    Law,
    Loewner,
    Max,
    Mean,
    Mul,
    Neg,
    Ones,
    Optimum,
    Or,
    Pi,
    Pow,
    Prec,
    Preceq,
    Prod,
    Relation,
    Restricted,
    SetClass,
    Tan,
    Unequal,
    WidthAt,
    positive,
    unquantified,
    zero,
)
from ..terms import ONE, Proposition, Subset, Symbol, Term, Unreadable, conditions, number, walk
from .ambiguities import is_not_negative
from .counts import follows
from .typed import two_readings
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
            deciding = {symbol for condition in part.args[1::2] for symbol in condition.free}
            needed = [c for c in conditions(*part.args[::2]) if c.free & deciding or not _is_on_indices(c)]
            _need(
                needed,
                _within_ranges(proposition, written),
                "each value by cases must be defined in all cases",
            )
        if isinstance(part, Entry | Add) and _takes_padding(part):
            raise two_readings(
                f"in {latex(part)[:60]}, a part may keep its zeros or be shorter. Sum over the set"
            )
        if isinstance(part, Mean) and isinstance(part.body, Mean) and not part.law.finite:
            _refuse_poles(part, proposition)
        if isinstance(part, Among):
            on_entries = [c for c in conditions(part) if isinstance(c, All) and not _is_on_indices(c)]
            _need(on_entries, proposition, "a term over a set of indices must be defined off the set too")
    for part in walk(*proposition.hypotheses):
        if isinstance(part, Optimum | Every) and not isinstance(part.ground, Law):
            inside = proposition.assuming(*part.premises)
            at_each = [
                c.body for c in conditions(part) if isinstance(c, Every) and c not in proposition.hypotheses
            ]
            _need(at_each, inside, "a term must be defined at all values of the variable that is bound in it")


def _is_on_indices(condition: Term) -> bool:
    return all(symbol.whole for symbol in condition.free)


def _within_ranges(proposition: Proposition, written: list[Term]) -> Proposition:
    """With the range of each index that has only one."""
    ranges = {(part.variable, part.first, part.last) for part in walk(*written) if isinstance(part, Fold)}
    counts = Counter(index for index, _, _ in ranges)
    bounds = ((AtMost(first, i), AtMost(i, last)) for i, first, last in ranges if counts[i] == 1)
    return proposition.assuming(*(each for pair in bounds for each in pair))


def _takes_padding(term: Term) -> bool:
    """Whether it shows that x_S has the length of x: an entry of it, or its sum with ones."""
    parts = [arg.args[0] if isinstance(arg, Neg) else arg for arg in term.args]
    is_restricted = any(isinstance(part, Restricted) and part.shape[1] == ONE for part in parts)
    return is_restricted and (isinstance(term, Entry) or any(isinstance(part, Ones) for part in parts))


def _refuse_poles(mean: Mean, proposition: Proposition) -> None:
    """Means are exchanged freely, which is wrong for a term with a pole such as that of a / b."""
    random = {part.variable for part in walk(mean) if isinstance(part, Mean) and not part.law.finite}
    for part in walk(mean):
        is_inverse = isinstance(part, Pow) and (part.args[1].constant() or 0) < 0
        divisor = part.args[0] if is_inverse else part.args[1] if isinstance(part, Div) else None
        divisor = Cos(part.args[0]) if isinstance(part, Tan) else divisor
        if divisor and len(random) > 1 and divisor.free & random and not _is_positive(divisor, proposition):
            raise Unreadable(
                f"a mean over two symbols may not exist where {latex(divisor)[:40]} is near zero"
            )


def _need(needed: Sequence[Term], proposition: Proposition, rule: str) -> None:
    for condition in needed:
        is_given = any(
            _goes_without_saying(each, proposition) for each in (condition, unquantified(condition))
        )
        if not is_given:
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
    """That an index never passes a size is said of its last value, and an idle range is left out."""
    while isinstance(condition, All) and condition.variable not in condition.body.free:
        condition = condition.body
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
    if follows(condition, proposition.hypotheses):
        return True
    if isinstance(condition, Or):  # a power's base is not zero, unless its exponent is not negative
        sign, base = condition.args[0], condition.args[-1]
        is_of_power = isinstance(base, Unequal) and sign is positive(sign.args[1])
        return is_of_power and (sign.args[1].op is not Neg or _goes_without_saying(base, proposition))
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
    if isinstance(term, Add) and (chosen := _chosen_by_set(term)):
        return _is_positive(chosen, proposition)
    if isinstance(term, Add):
        are_positive = [_is_positive(arg, proposition) for arg in term.args]
        return any(are_positive) and all(
            p or is_not_negative(a, hypotheses) for p, a in zip(are_positive, term.args, strict=True)
        )
    if isinstance(term, Prod) and term.scalar:
        return _is_positive(term.body, proposition)
    if isinstance(term, Max) and any(_is_positive(arg, proposition) for arg in term.args):
        return True
    if isinstance(term, Mul | Div | Pow) and term.args[0].scalar:
        return all(_is_positive(arg, proposition) for arg in term.args[: 1 if isinstance(term, Pow) else 2])
    is_stated = _is_stated(Below(number(0), term), proposition) or follows(
        AtMost(number(1), term), hypotheses
    )
    return is_stated or (term.constant() or 0) > 0 or isinstance(term, Exp | Pi | WidthAt)


def _chosen_by_set(term: Add) -> Term | None:
    """The x of J_j x + (1 − J_j), which is a factor of a product over the set J."""
    first = term.args[0]
    if not isinstance(first, Mul) or not isinstance(first.args[0], Entry):
        return None
    mark, value = first.args
    return value if isinstance(mark.args[0].sort, Subset) and term is Add(first, number(1) - mark) else None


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
