"""The parts in which a term is linear, and what stands beside them."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from . import trees
from .operators import TRACE
from .trees import UNIT, ZERO, Node, letters, negated, product, with_body

IsRandom = Callable[[Node, Node], bool]  # whether a symbol varies under a mean


class Occurrence(NamedTuple):
    node: Node
    is_negated: bool = False
    cofactors: tuple[Node, ...] = ()


def summands(node: Node) -> list[Node]:
    """Each with its sign."""
    if node.kind == "add":
        return [each for part in node.parts for each in summands(part)]
    if node.kind == "neg":
        return list(map(negated, summands(node.parts[0])))
    return [] if node == ZERO else [node]


def factors(node: Node) -> list[Node]:
    """A divisor comes first, as its reciprocal. A product with a dot is only taken apart at the top."""
    if node.kind == "product":
        return list(node.parts) if node.text else [each for part in node.parts for each in _undotted(part)]
    if node.kind == "frac" and node.parts[0] != UNIT:
        return [Node("frac", "", (UNIT, node.parts[1])), *_undotted(node.parts[0])]
    return [] if node == UNIT else [node]


def _undotted(node: Node) -> list[Node]:
    return [node] if node.text == trees.DOT else factors(node)


def occurrences(node: Node) -> Iterator[Occurrence]:
    """All the parts that a term has as summands and as factors, at any depth."""
    yield Occurrence(node)
    if node.kind in ("add", "neg"):
        for each in (each for part in node.parts for each in occurrences(part)):
            yield each._replace(is_negated=each.is_negated ^ (node.kind == "neg"))
    elif len(parts := factors(node)) > 1:
        for at, part in enumerate(parts):
            others = *parts[:at], *parts[at + 1 :]
            yield from (each._replace(cofactors=each.cofactors + others) for each in occurrences(part))


def pointwise(
    node: Node,
    inside: Callable[[Node], Node | None],
    constant: Callable[[Node], Node] = lambda node: node,
    is_passed: Callable[[Node], bool] = lambda fold: False,
) -> Node:
    """With what is `inside` some folds in their place, where the term is linear in them.

    Each summand without such a fold goes through `constant`. Other sums are looked into if `is_passed`.
    """
    if body := inside(node):
        return body
    if node.kind in ("add", "neg"):
        return node._replace(parts=tuple(pointwise(x, inside, constant, is_passed) for x in node.parts))
    for at in [3] if node[:2] == ("binder", r"\sum") and is_passed(node) else _linear_places(node):
        if pointwise(node.parts[at], inside, is_passed=is_passed) != node.parts[at]:
            part = pointwise(node.parts[at], inside, constant, is_passed)
            return node._replace(parts=(*node.parts[:at], part, *node.parts[at + 1 :]))
    return node if node == ZERO else constant(node)


def _linear_places(node: Node) -> range:
    if node.kind in ("frac", "transpose") or node[:2] == ("function", TRACE):
        return range(1)
    return range(len(node.parts) if node.kind in ("product", "inner", "hadamard") else 0)


def distributed(fold: Node, is_random: IsRandom) -> Node | None:
    """A sum or a mean that stays opaque is still linear. None if that takes nothing out of it."""
    body = fold.parts[-1]

    def varies(part: Node) -> bool:
        if fold.kind == "binder":
            return bool(letters(part) & letters(fold.parts[0]))
        return any(is_random(atom, fold) for atom in trees.atoms(part))

    if body.kind in ("add", "neg", "transpose"):
        return body._replace(parts=tuple(with_body(fold, part) for part in body.parts))
    if body.kind == "frac" and not varies(body.parts[1]):
        return body._replace(parts=(with_body(fold, body.parts[0]), body.parts[1]))
    inside = [at for at, part in enumerate(body.parts) if varies(part)] if body.kind == "product" else []
    if not inside or inside[-1] - inside[0] + 1 == len(body.parts):
        return None
    first, last = inside[0], inside[-1] + 1
    middle = with_body(fold, product(body.parts[first:last]))
    return product([*body.parts[:first], middle, *body.parts[last:]])
