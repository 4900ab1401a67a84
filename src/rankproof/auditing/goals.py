"""What is left to show of a step, and what the ranges that were entered on the way say."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..theory.terms import Unreadable
from . import trees
from .parsing import Habits, expression
from .randomness import COUNTS
from .spelling import SIGNS, outside, split, tokens
from .trees import NOTHING, ZERO, Node, letters, relation


@dataclass(frozen=True)
class Goal:
    formula: Node
    given: tuple[Node, ...] = ()  # what the ranges and events that were entered say
    entered: tuple[Node, ...] = ()  # the binders whose variables are now arbitrary
    averaged: frozenset[str] = frozenset()  # the letters that stand below the means that were entered

    def about(self, left: Node, sign: str, right: Node) -> "Goal":
        return replace(self, formula=relation(left, sign, right))

    def inside(self, fold: Node) -> "Goal":
        if fold.kind == "mean":
            return replace(self, averaged=self.averaged | letters(fold.parts[0]) - COUNTS)
        return replace(self, given=self.given + _conditions(fold), entered=(*self.entered, fold))

    def signs(self, cofactors: Sequence[Node], sign: str = r"\le") -> list["Goal"]:
        """That each factor is a scalar, and is not negative."""
        return [self.about(ZERO, sign, each) for each in cofactors if not _is_plain_number(each)]


def _is_plain_number(node: Node) -> bool:
    return all(part.kind in ("number", "frac") and part != ZERO for part in trees.walk(node))


@dataclass(frozen=True)
class Reduction:
    reason: str
    goals: list[Goal]  # the main one first
    is_faithful: bool = False  # a step that is a slip has it in the main goal


def relations_in(node: Node) -> tuple[Node, ...]:
    """Those that a range or an event is made of, if all of it is read."""
    if node.kind != "raw" or trees.latex(node) != node.text:
        return ()
    found = tokens(node.text)
    signs = [found[at] for at in outside(found, SIGNS)]
    with contextlib.suppress(Unreadable):
        sides = [expression(each, Habits()) for each in split(found, SIGNS)]
        if not any(":" in sign for sign in signs):
            return tuple(relation(a, sign, b) for (a, b), sign in zip(pairwise(sides), signs, strict=True))
    return ()


def _conditions(fold: Node) -> tuple[Node, ...]:
    variables, lower, upper, _ = fold.parts
    index = variables.parts[0]
    if lower.kind == "relation":
        ends = [] if r"\infty" in letters(upper) else [relation(index, r"\le", upper)]
        return relation(lower.parts[1], r"\le", index), *ends
    if fold.text == r"\int" and lower.text.isdigit() and upper.text.isdigit() and _runs_forward(fold):
        low, high = (Node("number", each.text.replace(" ", "")) for each in (lower, upper))
        return relation(low, r"\le", index), relation(index, r"\le", high)
    found = () if fold.text == r"\int" else relations_in(lower)
    return tuple(each for each in found if each.text != "=" or each.parts[0] != index)  # i = 1 only starts it


def _runs_forward(integral: Node) -> bool:
    _, lower, upper, _ = integral.parts
    if lower.text.isdigit() and upper.text.isdigit():
        return int(lower.text) < int(upper.text)
    return upper == NOTHING or upper.text.endswith(r"\infty") or lower.text == r"- \infty"


def body_like(fold: Node, other: Node) -> Node | None:
    """The body of a fold over the same range as another, in the other's variables."""
    if fold.kind != other.kind or fold.kind not in ("binder", "mean"):
        return None
    if fold.kind == "mean" or fold.parts[0] == other.parts[0]:
        return fold.parts[-1] if fold.parts[:-1] == other.parts[:-1] else None
    ours, theirs = fold.parts[0].parts, other.parts[0].parts
    is_captured = any(part in theirs for part in trees.walk(fold))
    if len(ours) != len(theirs) or is_captured or trees.has_unstated_range(fold) or fold.parts[1] == NOTHING:
        return None
    same = trees.renamed(fold, dict(zip(ours, theirs, strict=True)))
    return same.parts[-1] if same.parts[:-1] == other.parts[:-1] else None


def is_fresh(fold: Node, goal: Goal) -> bool:
    """Whether its variables mean nothing else in a goal."""
    if fold.kind != "binder":
        return True
    return not any(letters(fold.parts[0]) & letters(each) for each in (goal.formula, *goal.given))


def is_linear(fold: Node, sign: str) -> bool:
    if fold[:2] == ("binder", r"\int"):
        return sign == "=" or _runs_forward(fold)
    return fold.kind == "mean" or fold[:2] == ("binder", r"\sum")


def is_chance(node: Node) -> bool:
    return node.kind == "call" and node.parts[0].text == r"\mathbb{P}" and len(node.parts) == 2
