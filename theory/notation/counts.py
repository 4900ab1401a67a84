"""Whether an inequality between whole numbers plainly follows from others, and so need not be shown."""

from collections.abc import Sequence

from ..operators import All, AtMost, Below
from ..terms import ONE, Size, Term

_MAX_STEPS = 4


def follows(formula: Term, hypotheses: Sequence[Term]) -> bool:
    known = [room for each in hypotheses if (room := _room(each)) is not None]
    while isinstance(formula, All):
        ends = AtMost(formula.first, formula.variable), AtMost(formula.variable, formula.last)
        known = [each for each in known if formula.variable.name not in each.names]
        known += [room for each in ends if (room := _room(each)) is not None]
        formula = formula.body
    room = _room(formula)
    return room is not None and _is_covered(room, known, _MAX_STEPS)


def _room(formula: Term) -> Size | None:
    """What an inequality says is not negative."""
    if not isinstance(formula, AtMost | Below):
        return None
    low, high = (side.as_size() for side in formula.args)
    if low is None or high is None:
        return None
    return high - low - ONE if formula.strict else high - low


def _is_covered(room: Size, known: list[Size], steps: int) -> bool:
    """Whether taking some of the known amounts away leaves a number that is not negative."""
    if not room.names:
        return room.value({}) >= 0
    names, coefficient = next(part for part in room.parts if part[0])
    if len(names) > 1 and all(c > 0 for _, c in room.parts):  # a product of sizes
        return all(_is_covered(Size.of(name), known, 1) for name in room.names)
    useful = (each for each in known if dict(each.parts).get(names, 0) * coefficient > 0)
    return steps > 0 and any(_is_covered(room - each, known, steps - 1) for each in useful)
