"""Sums that telescope, split or are indexed anew, brought to one range."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import NamedTuple

from . import trees
from .linearity import summands
from .trees import UNIT, Node, letters, negated, product, total, with_body

MAX_SHIFT = 3  # terms that are taken off one end of a sum
MAX_PIECES = 24


class _End(NamedTuple):
    """A letter plus a number, or a number alone."""

    letter: str
    shift: int

    def plus(self, shift: int) -> "_End":
        return _End(self.letter, self.shift + shift)

    @property
    def node(self) -> Node:
        number = Node("number", str(abs(self.shift)))
        constant = number if self.shift >= 0 else negated(number)
        return trees.as_index(total([trees.name(self.letter), constant])) if self.letter else constant


class _Piece(NamedTuple):
    """The sum of one term. Its least index is that of the sum plus `offset`."""

    term: Node
    variable: Node
    first: _End
    last: _End
    offset: int

    def at(self, value: _End) -> Node:
        """The term whose least index has this value."""
        return trees.replaced(self.term, {self.variable: value.plus(-self.offset).node})


def aligned(formula: Node) -> Node:
    """The same relation. It is changed only where two of its sums differ in a range or an offset."""
    formula = _without_products(formula) if formula.text == "=" else formula
    pieces = {fold: found for fold in _sums(formula) if (found := _pieces(fold))}
    varying = [each for own in pieces.values() for each in own if each.variable.text in letters(each.term)]
    if len({(each.first, each.last, each.offset) for each in varying}) < 2 or len(varying) > MAX_PIECES:
        return formula
    starts = [each.first.shift + each.offset for each in varying if not each.first.letter]
    ends: dict[str, list[int]] = {}
    for piece in varying:
        for end in (piece.last, piece.first.plus(-1))[: 1 + bool(piece.first.letter)]:
            ends.setdefault(end.letter, []).append(end.shift + piece.offset)
    if not starts or any(max(each) - min(each) > MAX_SHIFT for each in (starts, *ends.values())):
        return formula
    start, least = max(starts), {letter: min(shifts) for letter, shifts in ends.items()}
    # An equation needs no more than that the rules for sums are applied alike on both sides.
    may_run_backward = any(each.first.letter for each in varying) or min(least.values()) < start - 2
    if may_run_backward and formula.text != "=":
        return formula
    index = varying[0].variable
    inner = (part for each in varying for part in trees.walk(each.term) if part.kind == "binder")
    taken = {x for fold in pieces for x in letters(fold)}
    if index.text in taken or any(letters(each.parts[0]) & {index.text, *least} for each in inner):
        return formula
    values = {
        fold: total([_summed(each, index, start, least) for each in own]) for fold, own in pieces.items()
    }
    return trees.replaced(formula, values)


def telescoped(fold: Node) -> Node:
    """A sum without the terms that cancel from one index to the next, and with what is left at their ends."""
    pieces = _pieces(fold) if fold[:2] == ("binder", r"\sum") else []
    ends: list[Node] = []
    for lower, upper in permutations(list(pieces), 2):
        index = _End(lower.variable.text, 0)
        (a, is_negative), (b, is_also) = _unsigned(lower.at(index)), _unsigned(upper.at(index))
        is_pair = a == b and is_negative != is_also and upper.offset == lower.offset + 1
        if is_pair and lower in pieces and upper in pieces:
            pieces = [each for each in pieces if each is not lower and each is not upper]
            ends += lower.at(lower.first.plus(lower.offset)), upper.at(upper.last.plus(upper.offset))
    if not ends:
        return fold
    return total([*ends, *([with_body(fold, total([each.term for each in pieces]))] if pieces else [])])


def _unsigned(term: Node) -> tuple[Node, bool]:
    """Without the signs of its factors, and whether they make it negative."""
    if term.kind == "neg":
        inner, is_negative = _unsigned(term.parts[0])
        return inner, not is_negative
    parts, is_negative = list(term.parts), False
    for at in _linear_places(term):
        parts[at], is_own = _unsigned(parts[at])
        is_negative ^= is_own
    return term._replace(parts=tuple(parts)), is_negative


def _linear_places(node: Node) -> Iterable[int]:
    return {"product": range(len(node.parts)), "frac": [0], "neg": [0], "mean": [2]}.get(node.kind, ())


def _without_products(node: Node) -> Node:
    """The logarithm of a product is a sum, and a product of exponentials is the exponential of one."""
    if trees.is_atom(node) and node.text != r"\prod":
        return node
    node = node._replace(parts=tuple(map(_without_products, node.parts)))
    inside = node.parts[-1] if node.parts else node
    if node[:2] == ("binder", r"\prod") and inside[:2] == ("function", r"\exp"):
        return with_body(inside, with_body(node._replace(text=r"\sum"), inside.parts[-1]))
    if node[:2] == ("function", r"\log") and inside[:2] == ("binder", r"\prod"):
        return with_body(inside._replace(text=r"\sum"), with_body(node, inside.parts[-1]))
    if node[:2] == ("binder", r"\sum") and inside[:2] == ("function", r"\log") and _is_ratio(inside.parts[0]):
        above, below = (with_body(inside, each) for each in inside.parts[0].parts)
        return with_body(node, total([above, negated(below)]))
    return node


def _is_ratio(node: Node) -> bool:
    """Of two members of one sequence."""
    return node.kind == "frac" and len({trees.family(each) for each in node.parts}) == 1


def _sums(node: Node) -> Iterator[Node]:
    if node[:2] == ("binder", r"\sum"):
        yield node
    elif node.kind != "binder":
        yield from (fold for part in trees.operands(node) for fold in _sums(part))


def _end(node: Node) -> _End | None:
    form = trees.linear(node) or Counter({"?": 2})
    used = [letter for letter, count in form.items() if letter and count]
    if len(used) > 1 or any(form[x] != 1 or not trees.is_letter(trees.name(x)) for x in used):
        return None
    return _End("".join(used), form[""])


def _pieces(fold: Node) -> list[_Piece]:
    variables, lower, upper, body = fold.parts
    if lower.kind != "relation" or not (first := _end(lower.parts[1])) or not (last := _end(upper)):
        return []
    index = variables.parts[0]
    return [_Piece(term, index, first, last, _offset(term, index)) for term in _terms(body, index)]


def _terms(body: Node, index: Node) -> list[Node]:
    """With means and one bracket of each product multiplied out."""
    if body.kind in ("add", "neg") and (parts := summands(body)) != [body]:
        return [term for part in parts for term in _terms(part, index)]
    for at in _linear_places(body):
        if len(parts := _terms(body.parts[at], index)) > 1 and len({_offset(x, index) for x in parts}) > 1:
            return [body._replace(parts=(*body.parts[:at], part, *body.parts[at + 1 :])) for part in parts]
    return [body]


def _offset(term: Node, index: Node) -> int:
    labels = (part for each in trees.walk(term) if trees.is_symbol(each) for part in each.parts[1:])
    ends = (_end(place) for label in labels for place in trees.places(label))
    return min((end.shift for end in ends if end and end.letter == index.text), default=0)


def _summed(piece: _Piece, index: Node, start: int, least: dict[str, int]) -> Node:
    first, last = piece.first.plus(piece.offset), piece.last.plus(piece.offset)
    if piece.variable.text not in letters(piece.term):
        return product([total([last.node, negated(first.node), UNIT]), piece.term])

    def up_to(end: _End) -> Node:
        """From `start` on."""
        base = _End(end.letter, least[end.letter])
        limits = Node("list", "", (index,)), trees.relation(index, "=", _End("", start).node), base.node
        fold = Node("binder", r"\sum", (*limits, piece.at(_End(index.text, 0))))
        return total([fold, *(piece.at(base.plus(k + 1)) for k in range(end.shift - base.shift))])

    if first.letter:
        return total([up_to(last), negated(up_to(first.plus(-1)))])
    return total([*(piece.at(_End("", k)) for k in range(first.shift, start)), up_to(last)])
