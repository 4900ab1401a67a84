"""Sums, means and integrals are compared term by term."""

from collections.abc import Iterator
from dataclasses import replace

from . import linearity, series, trees
from .goals import Goal, Reduction, body_like, is_fresh, is_linear
from .linearity import IsRandom
from .randomness import outside_means
from .sizes import measure_of
from .trees import NOTHING, UNIT, ZERO, Node, letters, negated, total, with_body


def by_ranges(goal: Goal) -> Iterator[Reduction]:
    if (formula := series.aligned(goal.formula)) != goal.formula:
        yield Reduction("The sums are brought to one range", [replace(goal, formula=formula)], True)


def by_terms(goal: Goal, is_random: IsRandom) -> Iterator[Reduction]:
    """Sums, means and integrals are linear and monotone."""
    sign = goal.formula.text
    folds = [each for each in _linear_parts(goal.formula) if is_linear(each, sign)]
    for fold in {each[:2] + each.parts[:-1]: each for each in folds}.values():
        if is_fresh(fold, goal) and (sides := terms_of(goal.formula, fold, is_random)):
            what = "outcome" if fold.kind == "mean" else "point" if fold.text == r"\int" else "term"
            yield Reduction(f"It holds at each {what}", [goal.inside(fold).about(*sides)], True)


def _linear_parts(formula: Node) -> list[Node]:
    found: list[Node] = []

    def note(part: Node) -> None:
        if part.kind in ("binder", "mean"):
            found.append(part)

    for side in formula.parts:
        linearity.pointwise(side, note)
    return list(dict.fromkeys(found))


def terms_of(formula: Node, fold: Node, is_random: IsRandom) -> tuple[Node, str, Node] | None:
    constants: list[Node] = []
    count = _count_of(fold)

    def inside(part: Node) -> Node | None:
        return body_like(part, fold) if part.text == fold.text else None

    def shared_out(part: Node) -> Node:
        constants.append(part)
        return Node("frac", "", (part, count)) if count else part

    def is_passed(outer: Node) -> bool:
        return letters(outer.parts[0]).isdisjoint(x for part in fold.parts[:-1] for x in letters(part))

    left, right = (linearity.pointwise(side, inside, shared_out, is_passed) for side in formula.parts)
    if fold.kind == "mean":
        is_sound = not any(is_random(atom, fold) for atom in outside_means(formula))
        others = (part for part in outermost_means(formula) if part.parts[:2] != fold.parts[:2])
        is_sound = is_sound and next(others, None) is None  # a conditional mean is itself random
    else:
        is_sound = count is not None or not constants
    return (left, formula.text, right) if is_sound else None


def _count_of(fold: Node) -> Node | None:
    """What the sum or the integral of 1 is, if that is plain."""
    if measure := measure_of(fold):
        return Node("number", str(measure))
    if fold.text != r"\sum" or fold.parts[1].kind != "relation" or r"\infty" in letters(fold):
        return None
    first, last = fold.parts[1].parts[1], fold.parts[2]
    if first not in (ZERO, UNIT) or trees.linear(last) is None:
        return None
    return trees.as_index(total([last, negated(first), UNIT]))


def without_towers(node: Node) -> Node:
    """E[E[x | y]] is E[x]."""
    if node.kind == "mean" and node.parts[:2] == (NOTHING, NOTHING) and node.parts[2].kind == "mean":
        inner = node.parts[2]
        return with_body(node, inner.parts[2]) if r"\sim" not in inner.parts[0].text else node
    if trees.is_atom(node) or node.kind in ("binder", "mean"):
        return node
    return node._replace(parts=tuple(map(without_towers, node.parts)))


def outermost_means(node: Node) -> Iterator[Node]:
    """The outermost."""
    if node.kind == "mean":
        yield node
    else:
        yield from (mean for part in trees.operands(node) for mean in outermost_means(part))
