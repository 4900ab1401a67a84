"""Whether a step that fails is a slip. A counterexample alone mostly shows that context is missing."""

import contextlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ..refuting.edits import KINDS, Edit, changed, edits
from ..refuting.floats import TooLarge
from ..refuting.vocabulary import ShapeOf
from ..theory.operators import Add, Equal
from ..theory.terms import Shape, Term, Unreadable, walk
from . import kinds, trees
from .clauses import linked
from .deriving import Derivation, Derived
from .findings import Source
from .parsing import side
from .problems import Problem, problem
from .questions import Question
from .spelling import tokens
from .trees import Node
from .trials import CLEAR, Trial, fails, margins

MAX_EDITS = 150  # that are screened, the likeliest first
LEAST_PRIOR = 0.1
MAX_PROVED = 4  # of those that pass
MAX_REPAIRS = 3
_SMALL = tuple(kind for kind in KINDS if kind != "term")  # authors drop terms from bounds on purpose
_SCALING = ("coefficient", "factor", "power", "inverse", "offset", "symbol", "index")
_RENAMING = ("symbol", "index")


@dataclass(frozen=True)
class Candidate:
    formula: str
    tree: Node
    edit: Edit


@dataclass(frozen=True)
class Repair:
    candidate: Candidate
    derived: Derived


def _strays(formula: Node, facts: Sequence[Node]) -> list[Node]:
    """The symbols of one side that neither the other side nor a fact has."""
    left, right = (set(trees.symbols(each)) for each in formula.parts)
    explained = {x for fact in facts for x in trees.symbols(fact)}
    maps = frozenset(fact.parts[0] for fact in facts if fact.kind in ("class", "minimizes"))
    explained |= {x for x in left ^ right if kinds.mapped(x, maps)}
    explained |= {x for each in left ^ right if kinds.mapped(each, maps) for x in trees.symbols(each)}
    return [x for x in trees.symbols(formula) if x in (left ^ right) - explained and not kinds.is_constant(x)]


def _candidates(question: Question, allowed: Sequence[str], shape_of: ShapeOf | None) -> Iterator[Candidate]:
    pieces = question.left, question.sign, question.right
    text, starts = " ".join(pieces), (0, len(question.left) + 1, len(question.left) + len(question.sign) + 2)
    given = [trees.latex(each.formula) for each in question.premises if each.formula.kind == "relation"]
    seen: set[Node] = set()
    for edit in edits(text, given[:4], kinds=allowed, least=LEAST_PRIOR, shape_of=shape_of)[:MAX_EDITS]:
        left, sign, right = (
            changed(piece, [each for each in edit.changes if 0 <= each.start - start <= len(piece)], start)
            for piece, start in zip(pieces, starts, strict=True)
        )
        with contextlib.suppress(Unreadable):
            tree = linked(side(left, question.habits), tokens(sign)[0], side(right, question.habits))
            if tree not in seen and _outline(tree.parts[0]) != _outline(tree.parts[1]):
                seen.add(tree)
                yield Candidate(f"{left} {sign} {right}", tree, edit)


def _outline(node: Node) -> object:
    """The same for terms that differ only in the order of their summands, or in how a square is written."""
    if node.kind == "product" and len(node.parts) == 2 and node.parts[0] == node.parts[1]:
        return _outline(Node("power", "", (node.parts[0], trees.TWO)))
    parts = list(map(_outline, node.parts))
    return node.kind, node.text, sorted(parts, key=repr) if node.kind == "add" else parts


def _shapes_in(read: Problem, question: Question) -> ShapeOf:
    def shape_of(text: str) -> Shape | None:
        with contextlib.suppress(Unreadable):
            return read.lowering.reread(side(text, question.habits)).shape
        return None

    return shape_of


def _tightness(trial: Trial, read: Problem, candidate: Candidate) -> float:
    """At what share of the step's counterexamples the edited one is an equation. 0 if it fails anywhere."""
    try:
        new = read.reread(candidate.tree)
        if not new.free <= set(trial.claim.symbols) or _cancels(trial.goal, new):
            return 0.0
        tight = failing = 0
        for batch in trial.batches():
            margin, wrong = margins(batch, new), fails(batch, trial.goal)
            wrong |= candidate.edit.kind == "direction"  # the two are equations at the same cases
            if fails(batch, new).any() or 2 * np.isnan(margin[wrong]).sum() > wrong.sum():
                return 0.0
            bulk = sum(abs(batch.at.full(batch.at(each))).sum((1, 2)) for each in new.args)
            tight += int((wrong & (abs(margin) < CLEAR) & ((bulk > CLEAR) | (new.op is Equal))).sum())
            failing += int(wrong.sum())
    except (Unreadable, TooLarge):
        return 0.0
    return tight / max(failing, 1)


def _cancels(old: Term, new: Term) -> bool:
    """Whether the edit makes a part such as x − x."""
    sums = (part for part in set(walk(new)) - set(walk(old)) if part.op is Add)
    return any(-a in part.args for part in sums for a in part.args)


def repairs(question: Question, derivation: Derivation) -> list[Repair]:
    """The small edits after which the step follows, and is an equation at a case at which it now fails."""
    trial, read = derivation.widest, derivation.problem
    if trial is None or not trial.fails_plainly:
        return []
    strays = _strays(read.formula, [read.trees[at] for at in derivation.usable or ()])
    allowed = _allowed_edits(strays, is_equation=trial.goal.op is Equal)
    if not allowed and len(strays) == 1 and strays[0] in question.strangers:
        allowed = ("symbol",)
    if trial.goal.op is not Equal and any(trees.stem(x).text in "cC" for x in trees.symbols(read.formula)):
        allowed = [kind for kind in allowed if kind not in _SCALING]  # such a constant changes as it goes
    if any(part.kind == "mean" for part in trees.walk(read.formula)):
        allowed = [kind for kind in allowed if kind != "term"]  # a cross term may have the mean 0
    candidates = _candidates(question, allowed, _shapes_in(read, question)) if allowed else ()
    scored = [(each.edit.prior * _tightness(trial, read, each), each) for each in candidates]
    passed = [each for score, each in sorted(scored, key=lambda pair: -pair[0]) if score]
    if not passed or derivation.holds_by_hunches():
        return []
    found = _proved(question, list(islice(_distinct(passed, trial, read), MAX_PROVED)))
    return [each for each in found if not strays or not _uses_earlier_steps(question, each)]


def _distinct(candidates: list[Candidate], trial: Trial, read: Problem) -> Iterator[Candidate]:
    """Of edits that give the sides the same values, such as 2⟨a, b⟩ and ⟨2a, b⟩, the first."""
    at, seen = next(trial.batches()).at, list[np.ndarray]()
    for candidate in candidates:
        with np.errstate(all="ignore"):
            values = np.array([at.full(at(each)).sum((1, 2)) for each in read.reread(candidate.tree).args])
        if not any(np.allclose(values, other, equal_nan=True) for other in seen):
            seen.append(values)
            yield candidate


def _allowed_edits(strays: list[Node], *, is_equation: bool) -> Sequence[str]:
    """A stray symbol mostly means that context is missing. In an equation it may itself be the slip."""
    if not strays:
        return KINDS if is_equation else _SMALL
    if not is_equation or len(strays) > 2 or len(set(map(trees.stem, strays))) > 1:
        return ()
    return (*_RENAMING, "factor") if len(strays) == 1 else _RENAMING


def _uses_earlier_steps(question: Question, repair: Repair) -> bool:
    """Such a step may hold for every index, and not only for the one that a repair puts in."""
    return any(question.premises[at].source is Source.EARLIER for at in repair.derived.used)


def reshapings(question: Question) -> list[Repair]:
    """For an equation whose shapes do not fit."""
    if question.sign != "=":
        return []
    return _proved(question, list(_candidates(question, ("transpose", "order"), None))[:30])


def _proved(question: Question, candidates: list[Candidate]) -> list[Repair]:
    found: list[Repair] = []
    for candidate in candidates:
        with contextlib.suppress(Unreadable):
            derived = Derivation(problem(candidate.tree, question)).derived()
            if derived and _is_convincing(question, candidate, derived):
                found.append(Repair(candidate, derived))
        if len(found) == MAX_REPAIRS:
            break
    return found


def _is_convincing(question: Question, candidate: Candidate, derived: Derived) -> bool:
    used = [question.premises[at] for at in derived.used]
    if candidate.tree in [each.formula for each in question.premises]:  # a variant of an earlier formula
        return False
    return all(each.is_near for each in used) and not _strays(candidate.tree, [each.formula for each in used])
