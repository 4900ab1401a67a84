"""A definition at another index or argument, and a cited result at the points that a step has."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Set
from functools import lru_cache

from . import kinds, trees
from .trees import Node, letters, name, replaced

INDICES = set("ijklrst") | {r"\ell", r"\tau"}
MAX_VARIABLES, MAX_VALUES = 3, 6  # of a cited result, and the values that are tried for each


@lru_cache(maxsize=1 << 12)
def variables_of(left: Node, right: Node) -> frozenset[str]:
    """The indices and arguments that both sides have. A definition is meant for all their values."""
    found: set[str] = set()
    while left.kind in ("below", "above", "call", "gradient"):
        for part in left.parts[1:]:
            if left.kind == "call" and part.kind == "name":
                found.add(part.text)
            elif trees.linear(part):
                found |= letters(part) & INDICES
        left = left.parts[0]
    return letters(right) & found


@lru_cache(maxsize=1 << 12)
def value_at(definition: Node, symbol: Node) -> Node | None:
    """What a definition such as x_{t+1} = … or f(x) = … makes of x_s or of f(y)."""
    left, right = definition.parts
    values: dict[Node, Node] = {}
    variables = variables_of(left, right)
    if not variables or not _matches(left, symbol, variables, values):
        return None
    bound = {each for part in trees.walk(right) if part.kind == "binder" for each in letters(part.parts[0])}
    is_captured = any(bound & letters(new) for old, new in values.items() if old != new)
    has_entries = any(old != new and _has_entries(right, old, bound) for old, new in values.items())
    return None if is_captured or has_entries else replaced(right, values)


def _has_entries(value: Node, argument: Node, bound: set[str]) -> bool:
    """In f(x) = Σ x_i², x_i is a part of x. In f(x) = Σ K(x − x_i) it is none."""
    labels = (x.parts[1] for x in trees.walk(value) if x.kind == "below" and x.parts[0] == argument)
    return any(letters(x) & (bound | set("ij")) or (x.kind == "number" and x != trees.ZERO) for x in labels)


def at_indices(bound: Node, present: Iterable[Node]) -> Iterator[Node]:
    """A condition such as η_t > 0, for the other members that a step has."""
    (member,) = (x for x in trees.symbols(bound) if not kinds.is_constant(x))
    variables = set(letters(member) & INDICES) - {trees.stem(member).text}
    for other in present if member.kind == "below" and variables else ():
        if _matches(member, other, variables, {}):
            yield replaced(bound, {member: other})


def depends_unseen(inner: Node, outer: Node) -> bool:
    """Whether a definition hides how a function depends on its argument, as y = 2x does for f(x) = xy."""
    (symbol, value), (function, body) = inner.parts, outer.parts
    if function.kind != "call" or symbol not in trees.symbols(body) or symbol in function.parts:
        return False
    arguments = {x.text for x in function.parts[1:] if x.kind == "name"}
    return bool(arguments & (letters(value) - letters(symbol)))


def _matches(pattern: Node, node: Node, variables: Set[str], values: dict[Node, Node]) -> bool:
    if pattern.kind == "name" and pattern.text in variables:
        return node.kind not in ("raw", "list") and values.setdefault(pattern, node) == node
    form = trees.linear(pattern) if pattern.kind == "add" else None
    if form and len(own := letters(pattern)) == 1 and own <= variables and trees.linear(node):
        shift = Node("number", str(abs(form[""])))
        value = trees.as_index(Node("add", "", (node, Node("neg", "", (shift,)) if form[""] > 0 else shift)))
        is_index = form[min(own)] == 1 and value.kind != "neg"
        return is_index and values.setdefault(name(min(own)), value) == value
    if pattern[:2] != node[:2] or len(pattern.parts) != len(node.parts):
        return False
    is_moved = pattern.kind in ("below", "above") and pattern.parts[1] != node.parts[1]
    if is_moved and not (trees.linear(node.parts[1]) and letters(node.parts[1]) <= INDICES | set("TKNnm")):
        return False  # x_{\max} and x^* are no members of a sequence
    return all(_matches(a, b, variables, values) for a, b in zip(pattern.parts, node.parts, strict=True))


def at_points(result: Node, present: Mapping[Node, None]) -> Iterator[Node]:
    """A result with other vectors or indices for its letters, such that it speaks only of what is present."""
    own = trees.symbols(result)
    if all(symbol in present or kinds.is_constant(symbol) for symbol in own):
        return
    points = [
        symbol for symbol in present if _is_point(symbol) and (symbol.kind == "name" or symbol not in own)
    ]
    points = points[:MAX_VALUES]
    indices = sorted({letter for symbol in present for letter in letters(symbol) & INDICES})
    choices = {symbol: points for symbol in own if symbol.kind == "name" and _is_point(symbol)}
    choices |= {name(letter): list(map(name, indices)) for letter in sorted(letters(result) & INDICES)}
    if not 0 < len(choices) <= MAX_VARIABLES:
        return
    calls = sorted(own, key=lambda symbol: symbol.kind != "call")
    for chosen in itertools.product(*choices.values()):
        values = dict(zip(choices, chosen, strict=True))
        if len(set(chosen)) < len(chosen):
            continue
        missing = (x for x in calls if x.kind != "name" and replaced(x, values) not in present)
        if next(missing, None) is None and (instance := replaced(result, values)) != result:
            yield instance


def _is_point(symbol: Node) -> bool:
    letter = trees.stem(symbol)
    return symbol.kind in ("name", "below", "above") and kinds.usual(letter.text).kind == kinds.VECTOR
