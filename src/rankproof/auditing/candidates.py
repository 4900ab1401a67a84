"""The small edits of a step that an author might write, each as a formula."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from ..refuting.edits import Edit, changed, edits
from ..refuting.vocabulary import ShapeOf
from ..theory.terms import Unreadable
from . import trees
from .clauses import linked
from .leeway import RENAMING, undoes_a_property
from .letters import operands
from .parsing import side
from .questions import Question
from .selection import is_bound
from .spelling import tokens
from .trees import Node
from .trials import Trial

MAX_EDITS = 200  # that are screened, the likeliest first
MAX_TOKENS = 16_000  # in all of them, so that a long step gets fewer
MAX_REPEATED = 12  # of them, edits at several places
LEAST_PRIOR = {True: 0.1, False: 0.19}  # for an equation, and for an inequality
LEAST_FOR_A_FACTOR = 0.02


@dataclass(frozen=True)
class Candidate:
    formula: str
    tree: Node
    edit: Edit
    core: Node  # the part of it that is screened


def _edits(question: Question, allowed: Sequence[str], shape_of: ShapeOf | None, least: float) -> list[Edit]:
    facts = [each.formula for each in question.premises if not each.is_hunch]
    given = [trees.latex(constant) for fact in facts if fact.kind == "class" for constant in fact.parts[1:]]
    given += [trees.latex(fact) for fact in facts if fact.kind == "relation" and not is_bound(fact)][:3]
    text = f"{question.left} {question.sign} {question.right}"
    return edits(text, given, kinds=allowed, least=least, shape_of=shape_of)


def likeliest(question: Question, allowed: Sequence[str], shape_of: ShapeOf | None) -> list[Edit]:
    found = _edits(question, allowed, shape_of, LEAST_PRIOR[question.sign == "="])
    spared = {edit.changes for edit in [edit for edit in found if len(edit.changes) > 1][MAX_REPEATED:]}
    count = min(MAX_EDITS, MAX_TOKENS // len(tokens(question.left) + tokens(question.right)))
    return [edit for edit in found if edit.changes not in spared][:count]


def lost_factors(question: Question, trial: Trial, shape_of: ShapeOf) -> list[Edit]:
    """A step that holds where a scalar is 1 may lack that as a factor, at however unlikely a place."""
    names = [_bare(symbol.name) for symbol in trial.neutral_scalars()]
    ways = {way for x in names for way in (f"scale{x}", rf"scale\frac1{x}")}
    found = _edits(question, ["factor"], shape_of, LEAST_FOR_A_FACTOR) if names else []
    return [edit for edit in found if len(edit.changes) == 1 and _bare(edit.how) in ways][:MAX_EDITS]


def _bare(text: str) -> str:
    return re.sub(r"[\s{}]", "", text)


def candidates_of(question: Question, chosen: list[Edit]) -> Iterator[Candidate]:
    pieces = question.left, question.sign, question.right
    starts = 0, len(question.left) + 1, len(question.left) + len(question.sign) + 2
    seen: set[Node] = set()
    habits = question.habits
    written = linked(side(question.left, habits), question.sign, side(question.right, habits))
    heads = {trees.family(part.parts[0]) for part in trees.walk(written) if part.kind == "call"}
    bare = {trees.family(each) for each in operands(written)} - heads
    habits = habits._replace(factors=tuple(sorted({*habits.factors, *bare})))  # one may come before a bracket
    for edit in chosen:
        left, sign, right = (
            changed(piece, [each for each in edit.changes if 0 <= each.start - start <= len(piece)], start)
            for piece, start in zip(pieces, starts, strict=True)
        )
        with contextlib.suppress(Unreadable):
            tree = linked(side(left, habits), tokens(sign)[0], side(right, habits))
            is_idle = tree.parts[0] == tree.parts[1] or _is_idle(written, tree, edit.kind)
            if tree not in seen and not is_idle and not undoes_a_property(written, tree, edit.kind, question):
                seen.add(tree)
                yield Candidate(f"{left} {sign} {right}", tree, edit, tree)


def _is_idle(old: Node, new: Node, kind: str) -> bool:
    """Whether an edit leaves what no author writes, drops a sum, mean or minimax, or changes a norm."""

    def count(is_such: Callable[[Node], bool]) -> int:
        return sum(map(is_such, trees.walk(new))) - sum(map(is_such, trees.walk(old)))

    return (
        count(lambda part: part.kind == "add" and trees.ZERO in part.parts) > 0
        or count(lambda part: part.kind == "product" and trees.UNIT in part.parts) > 0
        or count(lambda part: part.kind == "binder") < 0
        or count(lambda part: part.kind == "mean") < 0
        or (kind in RENAMING and count(lambda part: part.kind == "call") < 0)
        or count(_is_minimax) < 0
        or count(_lacks_its_index) > 0
        or count(lambda part: part.kind == "norm" and part.text in ("*", "1", r"\infty")) > 0
        or any(trees.letters(a) and not trees.letters(b) for a, b in zip(old.parts, new.parts, strict=True))
    )


def _lacks_its_index(node: Node) -> bool:
    return node.kind == "binder" and trees.letters(node.parts[0]).isdisjoint(trees.letters(node.parts[3]))


def _is_minimax(node: Node) -> bool:
    folds = {part.text for part in trees.walk(node) if part.kind == "binder"}
    return node.kind == "binder" and folds >= {r"\max", r"\min"}
