"""A statement's hypotheses with a symbol for each of the first members of a family, for the recipes."""

from collections.abc import Callable, Iterator, Sequence

from ..theory.operators import All, Equal, Max, Member, Min, Onward, Relation, Unequal, eye
from ..theory.terms import ONE, SCALAR, Family, Shape, Term, number, rewritten, symbol, walk

MEMBERS = 10  # that a case has of each family


def members_of(family: Term) -> list[Term]:
    assert isinstance(family.sort, Family)
    return [symbol(f"{family!r}@{family.sort.first + k}", family.shape) for k in range(MEMBERS)]


def unrolled(facts: Sequence[Term], new: Callable[[Shape], Term]) -> list[Term]:
    """`new` makes a free symbol. What still speaks of a whole family is left to chance."""
    named = (rewritten(each, _named) for fact in facts for each in _instances(fact, new))
    return [each for each in named if not any(isinstance(s.sort, Family) for s in each.free)]


def _named(part: Term) -> Term:
    if not isinstance(part, Member) or (size := part.args[1].as_size()) is None or size.names:
        return part
    place = size.value({}) - part.family.first
    return members_of(part.args[0])[place] if 0 <= place < MEMBERS else part


def _instances(fact: Term, new: Callable[[Shape], Term]) -> Iterator[Term]:
    is_ranged = isinstance(fact, All | Onward) and any(isinstance(part, Member) for part in walk(fact))
    if not isinstance(fact, All | Onward) or not is_ranged or (first := fact.first.constant()) is None:
        yield fact
        return
    for index in map(number, range(int(first), int(first) + MEMBERS)):
        body = fact.body_at(index)
        if isinstance(fact, All) and isinstance(body, Relation):
            body = _slackened(body, Min(number(1), Max(number(0), index - fact.last)), new)
        yield from () if isinstance(body, Unequal) else [body]


def _slackened(relation: Relation, is_beyond: Term, new: Callable[[Shape], Term]) -> Term:
    """Past the end of its range a relation need not hold, so it gets a free slack there."""
    low, high = relation.args
    if isinstance(relation, Equal):
        return Equal(low, high + is_beyond * new(high.shape))
    slack = is_beyond * new(SCALAR) ** 2 * (eye(high.shape[0]) if high.shape[1] != ONE else number(1))
    return relation.rebuilt(low - slack, high) if not low.free else relation.rebuilt(low, high + slack)
