"""Show that the first members of some sequences can be continued so that hypotheses hold for ever.

A sequence that a recurrence gives is continued by it. Any other repeats its last member.
"""

from collections.abc import Sequence
from graphlib import CycleError, TopologicalSorter

from ..operators import AtMost, Equal, Member, Onward
from ..operators.families import offset
from ..terms import Family, Term, conditions, number, rewritten, walk
from . import enclosures as en
from .evaluation import Exact

MAX_OFFSET = 8


def can_continue(at: Exact, hypotheses: Sequence[Onward]) -> bool:
    ends = {x: _end(at, x) for each in hypotheses for x in each.free if isinstance(x.sort, Family)}
    if len(set(ends.values())) != 1 or not all(map(_steps_evenly, hypotheses)):
        return False
    (end,) = set(ends.values())
    longer = at.where({x: _repeated(at, x) for x in ends})
    if all(_is_steady(each) and _holds(longer, each, end - min(_offsets(each))) for each in hypotheses):
        return True
    recurrences = {each.body.args[0].args[0]: each for each in hypotheses if _is_recurrence(each)}
    others = [each for each in hypotheses if each not in recurrences.values()]
    if any(member.args[0] in recurrences for each in others for member in each.members):
        return False
    return (
        _can_be_ordered(recurrences)
        and all(_holds(longer, each, end - _lead(each)) for each in recurrences.values())
        and all(_is_steady(each) and _holds(longer, each, end - min(_offsets(each))) for each in others)
        and all(_is_in_table(at, each) for each in hypotheses)
    )


def _end(at: Exact, family: Term) -> int:
    """The index of the last member that the case has."""
    assert isinstance(family.sort, Family)
    return family.sort.first + at(family).nrows() // at.shape(family)[0] - 1


def _repeated(at: Exact, family: Term) -> en.Value:
    rows = at(family).tolist()
    return en.matrix(rows + rows[-at.shape(family)[0] :] * 2 * MAX_OFFSET)


def _offsets(hypothesis: Onward) -> list[int]:
    return [offset(member.args[1], hypothesis.variable) or 0 for member in hypothesis.members]


def _steps_evenly(hypothesis: Onward) -> bool:
    """Whether each index that varies is the variable plus a small number, of a sequence without end."""
    steps = [offset(member.args[1], hypothesis.variable) for member in hypothesis.members]
    is_shadowed = any(
        part.binds and part.args[-1].args[0] is hypothesis.variable for part in walk(hypothesis.body)
    )
    is_endless = all(member.family.last is None for member in hypothesis.members)
    return (
        bool(steps)
        and is_endless
        and not is_shadowed
        and all(s is not None and abs(s) <= MAX_OFFSET for s in steps)
    )


def _is_steady(hypothesis: Onward) -> bool:
    """Whether its variable stands in indices alone."""
    fixed = rewritten(
        hypothesis.body, lambda part: Member(part.args[0], number(1)) if isinstance(part, Member) else part
    )
    return hypothesis.variable not in fixed.free


def _holds(at: Exact, hypothesis: Onward, last: int) -> bool:
    """From its first value to `last`, and at least once."""
    last = max(last, at.whole(hypothesis.first))
    return all(
        case.truth(hypothesis.body) for case in at.over(hypothesis.variable, hypothesis.first, number(last))
    )


def _is_in_table(at: Exact, hypothesis: Onward) -> bool:
    """Whether the members whose indices do not vary with it are among those that the case has."""
    for member in (part for part in walk(hypothesis.body) if isinstance(part, Member)):
        if member not in hypothesis.members:
            at(member)
    return True


def _is_recurrence(hypothesis: Onward) -> bool:
    """Whether it gives a member by a term that always has a value."""
    if not isinstance(body := hypothesis.body, Equal) or body.args[0] not in hypothesis.members:
        return False
    varying = (each for each in conditions(body) if hypothesis.variable in each.free)
    return all(isinstance(each, AtMost) and hypothesis.assures(each) for each in varying)


def _lead(recurrence: Onward) -> int:
    return offset(recurrence.body.args[0].args[1], recurrence.variable) or 0


def _can_be_ordered(recurrences: dict[Term, Onward]) -> bool:
    """Whether each new member needs only earlier members, and new ones that can be had first."""
    needs: dict[Term, set[Term]] = {}
    for family, recurrence in recurrences.items():
        needs[family] = set()
        for member in (part for part in walk(recurrence.body.args[1]) if part in recurrence.members):
            ahead = (offset(member.args[1], recurrence.variable) or 0) - _lead(recurrence)
            if member.args[0] in recurrences and ahead > 0:
                return False
            if ahead == 0:
                needs[family].add(member.args[0])
    try:
        TopologicalSorter(needs).prepare()
    except CycleError:
        return False
    return True
