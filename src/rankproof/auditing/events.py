"""The events of probabilities, each in one form."""

import re

from ..theory.notation.tokens import is_name
from . import trees
from .goals import is_chance, relations_in
from .operators import raw
from .parsing import limits
from .spelling import tokens
from .trees import Node, relation

_TURNED = {">": "<", r"\ge": r"\le"}
_OPPOSITE = {"<": r"\le", r"\le": "<"}
_SUCH_THAT = r"(?::|,|\\operatorname\{(?:s\.?t\.?|suchthat|with)\})"


def _plain(event: Node) -> Node:
    left, right = event.parts
    return relation(right, _TURNED[event.text], left) if event.text in _TURNED else event


def event_of(chance: Node) -> Node | None:
    """One relation, with its lesser side on the left."""
    if not is_chance(chance):
        return None
    inside = chance.parts[1]
    is_plain = inside.kind == "relation" and not any(map(is_chance, trees.walk(inside)))
    return _plain(inside) if is_plain else None


def chance_of(event: Node, like: Node) -> Node:
    """Under the law of another probability."""
    return like._replace(parts=(like.parts[0], _plain(event)))


def opposite(event: Node) -> Node | None:
    left, right = event.parts
    return relation(right, _OPPOSITE[event.text], left) if event.text in _OPPOSITE else None


def as_union(chance: Node) -> Node | None:
    """Σ_i P(t < g_i), for the event that some g_i is above t, or that the largest is."""
    event = event_of(chance)
    if event and event.text in _OPPOSITE and event.parts[1][:2] == ("binder", r"\max"):
        bound, largest = event.parts
        if _is_finite(largest) and trees.letters(bound).isdisjoint(trees.letters(largest.parts[0])):
            term = chance_of(relation(bound, event.text, largest.parts[-1]), chance)
            return trees.with_body(largest._replace(text=r"\sum"), term)
    if not is_chance(chance) or chance.parts[1].kind != "raw":
        return None
    found = re.fullmatch(
        rf"\\exists (\S+ \\in [^:,]+?) {_SUCH_THAT} (.+)", " ".join(tokens(chance.parts[1].text))
    )
    if not found or not is_name(found[1].split()[0]):
        return None
    below, inside = (tuple(each.split()) for each in found.groups())
    has_words = any(token.startswith(r"\operatorname") for token in inside)
    if has_words or len(events := relations_in(raw(inside))) != 1:
        return None
    variables, lower, upper = limits(below, ())
    return Node("binder", r"\sum", (Node("list", "", variables), lower, upper, chance_of(events[0], chance)))


def _is_finite(extreme: Node) -> bool:
    """A supremum that is not attained may reach a bound which no value does."""
    return extreme.parts[1].kind == "relation" and r"\infty" not in trees.letters(extreme.parts[2])
