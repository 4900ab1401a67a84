"""Notions that stand for something simpler, wherever they are: dual norms and counts."""

import re
from collections.abc import Iterator
from dataclasses import replace

from . import kinds, trees
from .goals import Goal, Reduction, relations_in
from .linearity import factors
from .operators import raw
from .spelling import split, tokens
from .trees import Node, letters, name, product

_DUALS = {"": "", "2": "2", "1": r"\infty", r"\infty": "1", "F": "F"}


def by_notions(goal: Goal) -> Iterator[Reduction]:
    parts = list(dict.fromkeys(trees.walk(goal.formula)))
    for reason, values in (
        ("The largest inner product over a ball is the dual norm", {x: _dual_norm(x) for x in parts}),
        ("Equal terms are counted", {x: _counted(x) for x in parts}),
    ):
        if found := {old: new for old, new in values.items() if new}:
            yield Reduction(reason, [replace(goal, formula=_rewritten(goal.formula, found))], True)


def _rewritten(node: Node, values: dict[Node, Node]) -> Node:
    """Under binders too, since each value has the letters of what it replaces."""
    return values.get(node) or node._replace(parts=tuple(_rewritten(each, values) for each in node.parts))


def _dual_norm(node: Node) -> Node | None:
    """The supremum of ⟨w, v⟩ over ‖w‖ ≤ B is B‖v‖, in the dual norm."""
    if node[:2] != ("binder", r"\max") or len(node.parts[0].parts) != 1 or node.parts[1].kind != "raw":
        return None
    (point,), body = node.parts[0].parts, node.parts[-1]
    *named, condition = split(tokens(node.parts[1].text), (":",))
    ball = relations_in(raw(condition))
    if named not in ([], [(point.text,)]) or len(ball) != 1 or ball[0].text != r"\le":
        return None
    norm, radius = ball[0].parts
    if (
        norm.kind != "norm"
        or norm.parts != (point,)
        or norm.text not in _DUALS
        or point.text in letters(radius)
    ):
        return None
    if (kinds.usual(point.text).kind == kinds.MATRIX) != (norm.text == "F"):
        return None
    if not (other := _partner(body.parts[0] if body.kind == "abs" else body, point)):
        return None
    return product([radius, Node("norm", _DUALS[norm.text], (other,))])


def _partner(body: Node, point: Node) -> Node | None:
    """The cv of c⟨w, v⟩ and of c wᵀv."""
    parts = factors(body)
    if parts and parts[-1].kind == "inner":
        scales, pair = parts[:-1], parts[-1].parts
    elif len(parts) > 1 and parts[-2].kind == "transpose":
        scales, pair = parts[:-2], (parts[-2].parts[0], parts[-1])
    else:
        return None
    others = [*scales, *(each for each in pair if each != point)]
    is_linear = point in pair and len(others) == len(scales) + 1
    if not is_linear or any(point.text in letters(each) for each in others):
        return None
    return product(others) if all(each.kind in ("number", "frac") for each in scales) else None


def _counted(node: Node) -> Node | None:
    """A sum over a set S, of a term without the index, is |S| times that."""
    if node[:2] != ("binder", r"\sum") or not letters(node.parts[0]).isdisjoint(letters(node.parts[-1])):
        return None
    found = re.fullmatch(r"(\S+) \\in (\S+)", " ".join(tokens(node.parts[1].text)))
    if not found or not kinds.is_cardinality(size := Node("abs", "", (name(found[2]),))):
        return None
    return product([size, node.parts[-1]])
