"""The items that commas part in a line of tokens, and what their form shows them to be."""

import re
from itertools import pairwise

from ..terms import Unreadable
from .ellipses import RANGE
from .indices import bound_by
from .phrases import (
    ARGUMENTS,
    EXISTS,
)
from .sets import (
    is_description,
    membership,
)
from .syntax import Node, parse
from .tokens import (
    RELATIONS,
    SEPARATORS,
    Tokens,
    closing,
    is_name,
    joined,
    split,
)
from .typed import two_readings

VERBS = (*RELATIONS, r"\in", r"\notin", r"\subseteq", r"\sim", ":")
_SURELY = (r"\operatorname{a.s.}", r"\operatorname{a.s}", r"\operatorname{almostsurely}")
_RISING, _FALLING = {"<", r"\le", r"\prec", r"\preceq"}, {">", r"\ge", r"\succ", r"\succeq"}
DEFINITION = re.compile(r"(\S+)(?: _ \{ (\S+) \})?(?: \( (\S+(?: , \S+)*) \))? :?= (.+)")


def is_symbol(line: Tokens) -> bool:
    """A letter with at most one script."""
    is_scripted = line[1:2] in (["_"], ["^"]) and closing(line, 2) == len(line) - 1
    is_power = line[1:2] == ["^"] and line[3] != r"\star"
    return bool(line) and is_name(line[0]) and (len(line) == 1 or (is_scripted and not is_power))


def trimmed(line: Tokens) -> Tokens:
    return trimmed(line[:-1]) if line[-1:] in (["."], [","], [";"]) or set(line[-1:]) & set(_SURELY) else line


def has_verb(line: Tokens) -> bool:
    return len(split(line, VERBS)) > 1 or bool(line and (is_description(line[-1]) or line[0] == EXISTS))


def letters_of(span: Tokens) -> list[str]:
    named = split(span, (r"\in",))[0] if RANGE not in span and not is_in_index_set(span) else span
    return bound_by(parse(named))


def items_of(line: Tokens) -> list[Tokens]:
    """What commas part. In `0 < a, b < 1`, they may or may not."""
    items = [item for item in split(line, SEPARATORS) if item]
    stating = [item for item in items if has_verb(item)]
    for item, following in pairwise(stating):
        sides, others = split(item, RELATIONS), split(following, RELATIONS)
        if len(sides) == len(others) == 2 and is_symbol(sides[1]) and is_symbol(others[0]):
            signs = {item[len(sides[0])], following[len(others[0])]}
            is_number = not any(map(is_name, sides[0]))
            if is_number and sides[1] != others[0] and (signs <= _RISING or signs <= _FALLING):
                raise two_readings(
                    f"“{joined(item)}, {joined(following)}” bounds each symbol on one side or on both"
                )
    return items


def without_ranges(items: list[Tokens]) -> tuple[list[Tokens], list[Tokens]]:
    """The other items, and those such as `i, j = 1, …, n`."""
    others: list[Tokens] = []
    ranges: list[Tokens] = []
    for item in items:
        if item[1:3] not in (["=", RANGE], [r"\in", RANGE]) and not is_in_index_set(item):
            others.append(item)
            continue
        while others and len(others[-1]) == 1:
            item = [*others.pop(), ",", *item]
        ranges.append(item)
    return others, ranges


def as_chain(line: Tokens) -> Node:
    tree = parse(line)
    if line[:1] == [EXISTS]:
        return Node("chain", "", tree.parts)
    if len(tree.parts) != 1 or tree.parts[0].kind != "chain":
        raise Unreadable("it states no relation: a statement needs =, ≤, <, ⪯ or the like")
    return tree.parts[0]


def around_verb(line: Tokens) -> tuple[Tokens, str, Tokens]:
    """The subject, the verb and the rest. A clause with no verb or with several has none."""
    subject, *rest = split(line, VERBS)
    return (subject, line[len(subject)], rest[0]) if len(rest) == 1 else (line, "", [])


def is_space(space: Tokens) -> bool:
    """Whether it is a set that `membership` knows by its form, and not one with a name."""
    if not space or space[0].startswith(r"\mathbb") or space[0] == r"\mathbf{R}":
        return True
    if space[0] in (r"\mathcal{S}", r"\mathbf{S}"):
        return "^" in space and "c" not in space
    return not is_name(space[0]) and space[0] not in (r"\partial", r"\operatorname{supp}", *ARGUMENTS)


def is_in_index_set(line: Tokens) -> bool:
    """As i ∈ S and (i, j) ∉ Ω are."""
    places, verb, rest = around_verb(line)
    is_index = bool(places) and set(places) <= {*"ijkl(),"}
    return is_index and (verb == r"\notin" or (verb == r"\in" and not is_space(rest)))


def is_unlimited(span: Tokens) -> bool:
    """As `x` and `x ∈ ℝⁿ` are."""
    names, verb, space = around_verb(span)
    if not verb:
        return not has_verb(span)
    if verb != r"\in" or not is_space(space):
        return False
    member = membership(names, space)
    return not member.relations and not member.whole
