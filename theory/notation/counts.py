"""Whether an inequality between whole numbers plainly follows from others, and so need not be shown."""

from collections.abc import Iterator, Sequence

from ..operators import All, AtMost, Below, Equal, Min
from ..terms import ONE, Size, Term

_MAX_STEPS = 4


def follows(formula: Term, hypotheses: Sequence[Term]) -> bool:
    equations = [each.args for each in hypotheses if isinstance(each, Equal) and each.args[0].whole]
    bounds = [*hypotheses, *(AtMost(*sides) for sides in equations)]
    known = [room for each in bounds for room in _rooms(each) if room is not None]
    while isinstance(formula, All):
        ends = AtMost(formula.first, formula.variable), AtMost(formula.variable, formula.last)
        known = [each for each in known if formula.variable.name not in each.names]
        known += [room for each in ends for room in _rooms(each) if room is not None]
        formula = formula.body
    if isinstance(formula, AtMost) and isinstance(low := formula.args[0], Min):
        return any(_is_shown(AtMost(each, formula.args[1]), known) for each in low.args)
    return _is_shown(formula, known)


def _is_shown(formula: Term, known: list[Size]) -> bool:
    return all(room is not None and _is_covered(room, known, _MAX_STEPS) for room in _rooms(formula))


def _rooms(formula: Term) -> Iterator[Size | None]:
    """What an inequality says is not negative, for each term of a minimum on its greater side."""
    if not isinstance(formula, AtMost | Below):
        yield None
        return
    low, greater = formula.args[0].as_size(), formula.args[1]
    for high in (each.as_size() for each in (greater.args if isinstance(greater, Min) else [greater])):
        if low is None or high is None:
            yield None
        else:
            yield high - low - ONE if formula.strict else high - low


def _is_covered(room: Size, known: list[Size], steps: int) -> bool:
    """Whether taking some of the known amounts away leaves a number that is not negative."""
    if not room.names:
        return room.value({}) >= 0
    names, coefficient = next(part for part in room.parts if part[0])
    if len(names) > 1 and all(c > 0 for _, c in room.parts):  # a product of sizes
        return all(_is_covered(Size.of(name), known, 1) for name in room.names)
    useful = (each for each in known if dict(each.parts).get(names, 0) * coefficient > 0)
    return steps > 0 and any(_is_covered(room - each, known, steps - 1) for each in useful)
