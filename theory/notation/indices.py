"""Which letters a big operator or a “for all” may bind, as far as that shows before anything is read."""

from collections.abc import Iterator

from .phrases import ARGUMENTS, EXISTS, SPACE
from .syntax import Node, letters_in, lone_letter, only_factor, scripts_of, spelled, subscript_of

BIG_OPERATORS = (r"\sum", r"\prod", r"\max", r"\min", r"\sup", r"\inf", *ARGUMENTS, EXISTS)
PAIRS = {("i", "j"), ("j", "k"), ("k", "l")}  # in i < j or i ≠ j, both letters may be indices


def is_big(node: Node) -> bool:
    return node.kind == "factor" and node.parts[0].text in BIG_OPERATORS and subscript_of(node) is not None


def declared_in(below: Node) -> dict[str, Node]:
    """The real variables below an optimum, each with its space."""
    spaces = {}
    for item in (each for each in below.parts if each.kind == "chain"):
        if (space := only_factor(item.parts[-1])) and space.parts[0].text == SPACE:
            spaces[spelled(item.parts[0])] = space.parts[0]
    return spaces


def is_optimum(node: Node) -> bool:
    """Whether it is a big operator over real symbols."""
    return is_big(node) and bool(declared_in(subscript_of(node) or node))


def bound_by(subscript: Node) -> list[str]:
    """The indices in "i", "i, j = 1", "1 ≤ i < j ≤ n" and "i ∈ [n]"; and both letters of "i < j"."""
    terms: list[Node] = []
    if subscript.kind == "every":
        return bound_by(subscript.parts[0])
    if spaces := declared_in(subscript):
        return list(spaces)
    first = subscript.parts[0]
    if first.kind == "chain" and first.parts[1].text == r"\subseteq":
        return letters_in(first.parts[0])
    for item in subscript.parts:
        if (
            item.kind == "chain"
            and item.parts[1].text in (r"\in", r"\notin")
            and not lone_letter(item.parts[0])
        ):
            return letters_in(item.parts[0])  # a pair
        operands = item.parts[::2] if item.kind == "chain" else (item,)
        if len(operands) > 2 and item.parts[1].text == "=":
            operands = operands[:1]
        elif len(operands) > 2:
            is_pair = (lone_letter(operands[0]), lone_letter(operands[1])) in PAIRS
            operands = operands[:-1] if is_pair else operands[1:-1]
        elif len(operands) == 2 and item.parts[1].text in ("=", r"\in", r"\notin"):
            operands = operands[:1]
        elif len(operands) == 2:
            lone = [operand for operand in operands if lone_letter(operand)]
            operands = tuple([each for each in lone if lone_letter(each) in ("i", "j", "k", "l")] or lone[:1])
        terms += operands
    return list(dict.fromkeys(filter(None, map(lone_letter, terms))))


def free_letters(node: Node, bound: frozenset[str] = frozenset()) -> Iterator[str]:
    """The letters that stand somewhere outside the reach of every operator that may bind them."""
    if node.kind == "name" and node.text not in bound:
        yield node.text
    for part in node.parts:
        if node.kind == "product" and is_big(part) and (below := subscript_of(part)):
            bound |= set(bound_by(below))
            limits = (name for _, limit in scripts_of(part) if limit for name in letters_in(limit))
            yield from (name for name in limits if name not in bound)
        else:
            yield from free_letters(part, bound)
