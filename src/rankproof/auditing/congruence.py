"""Parts that are equal since what stands in them is, as g(a + b − b) and g(a), or two argmins."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from itertools import product as pairs_of

from . import trees
from .goals import Goal, Reduction, body_like, is_chance, is_fresh, is_linear
from .linearity import factors, summands
from .trees import Node, letters, negated, product, total

MAX_PAIRS = 3  # of parts that may be equal
_ARGUMENTS = {r"\operatorname{argmin}": False, r"\operatorname{argmax}": True}


def by_parts(goal: Goal) -> Iterator[Reduction]:
    """Two values of one function are equal if their arguments are, and so are two binders."""
    left, right = (list(dict.fromkeys(_wholes(side))) for side in goal.formula.parts)
    pairs = pairs_of((x for x in left if x not in right), (x for x in right if x not in left))
    found = ((ours, theirs, inner) for ours, theirs in pairs for inner in _equalities(ours, theirs, goal))
    for ours, theirs, inner in islice(found, MAX_PAIRS):
        rest = trees.replaced(goal.formula, {theirs: ours})
        is_all = rest.parts[0] == rest.parts[1]
        is_faithful = is_all and len(inner) == 1 and ours.text not in _ARGUMENTS and not is_chance(ours)
        goals = inner if is_all else [*inner, replace(goal, formula=rest)]
        yield Reduction("Equal parts take each other's place", goals, is_faithful)


def _wholes(node: Node) -> Iterator[Node]:
    """The outermost parts that algebra does not look into, or not always."""
    is_odd_norm = node.kind == "norm" and node.text not in ("", "2", "F")
    if node.kind in ("call", "binder", "mean") or is_odd_norm:
        yield node
    else:
        yield from (each for part in trees.operands(node) for each in _wholes(part))


def _equalities(ours: Node, theirs: Node, goal: Goal) -> Iterator[list[Goal]]:
    """The ways to show that two parts are equal."""
    if ours.kind in ("call", "norm"):
        if ours[:2] != theirs[:2] or len(ours.parts) != len(theirs.parts):
            return
        differing = [(a, b) for a, b in zip(ours.parts, theirs.parts, strict=True) if a != b]
        is_alike = ours.kind == "norm" or ours.parts[0] == theirs.parts[0]
        if is_alike and all(_may_be_equal(a, b) for a, b in differing):
            yield [goal.about(a, "=", b) for a, b in differing]
    elif (body := body_like(theirs, ours)) and is_fresh(ours, goal):
        if ours.text in _ARGUMENTS and theirs.text in _ARGUMENTS:
            is_turned = _ARGUMENTS[ours.text] != _ARGUMENTS[theirs.text]
            yield from _same_optimum(ours, negated(body) if is_turned else body, goal)
        elif ours.text == theirs.text and (not is_linear(ours, "=") or _are_alike(ours.parts[-1], body)):
            yield [goal.inside(ours).about(ours.parts[-1], "=", body)]


def _are_alike(a: Node, b: Node) -> bool:
    ours, theirs = set(trees.symbols(a)), set(trees.symbols(b))
    return 2 * len(ours & theirs) > len(ours | theirs)


def _may_be_equal(a: Node, b: Node) -> bool:
    """Two symbols are only equal by a fact, which says so of their functions' values too."""
    return not (trees.is_atom(a) and trees.is_atom(b) and "call" not in (a.kind, b.kind)) and not (
        {a.kind, b.kind} & {"raw", "list", "relation"}
    )


def _same_optimum(fold: Node, other: Node, goal: Goal) -> Iterator[list[Goal]]:
    """Two objectives differ by a constant, or else in positive factors."""
    variables = fold.parts[0].parts
    moved = {x: trees.name(rf"\check{{{x.text}}}") for x in variables}
    if not letters(goal.formula).isdisjoint(x.text for x in moved.values()):
        return

    def change(body: Node) -> Node:
        return total([body, negated(trees.renamed(body, moved))])

    def varying(body: Node, scales: list[Node]) -> Node:
        terms = [each for each in summands(body) if letters(each) & letters(fold.parts[0])]
        if len(terms) != 1:
            return total(terms)
        if terms[0].kind == "neg":
            return negated(varying(terms[0].parts[0], scales))
        parts = factors(terms[0])
        while len(parts) > 1 and not letters(parts[0]) & letters(fold.parts[0]):
            if parts[0].kind not in ("number", "frac"):
                break
            scales.append(parts.pop(0))
        return product(parts) if scales else terms[0]

    inner = replace(goal, entered=(*goal.entered, fold))
    yield [inner.about(change(fold.parts[-1]), "=", change(other))]
    ours: list[Node] = []
    theirs: list[Node] = []
    sides = varying(fold.parts[-1], ours), "=", varying(other, theirs)
    if ours or theirs:
        yield [inner.about(*sides), *goal.signs(ours, "<"), *goal.signs(theirs, "<")]
