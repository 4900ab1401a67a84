"""Whether a step that fails is a slip. A counterexample alone mostly shows that context is missing."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from ..refuting.edits import Edit
from ..refuting.floats import TooLarge
from ..refuting.vocabulary import ShapeOf
from ..theory.operators import Add, Equal
from ..theory.terms import ONE, Shape, Term, Unreadable, walk
from . import kinds, trees
from .batches import CLEAR, TIGHT
from .candidates import Candidate, candidates_of, likeliest, lost_factors
from .deriving import Derivation, Derived
from .findings import Source
from .leeway import RENAMING, allowed_edits, has_a_twin, strays_of
from .linearity import summands
from .parsing import side
from .problems import Problem, problem
from .questions import UNDER_A_CONDITION, Question, Stance
from .reasoning import Reasoning
from .selection import is_bound
from .trees import Node
from .trials import Trial

SPREAD = 3  # no edit is looked for beside one that is this many times as likely
MAX_PROVED = 4  # of those that pass
MAX_REPAIRS = 3
_SETTLED = 0.4  # what is left of the chance of a slip in a side that the step before arrived at


@dataclass(frozen=True)
class Repair:
    candidate: Candidate
    derived: Derived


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


def _tightness(trial: Trial, read: Problem, candidate: Candidate, strays: list[Node]) -> float:
    """At what share of the step's counterexamples the edited one is an equation. 0 if it fails anywhere."""
    try:
        new = read.reread(candidate.core)
        if not new.free <= set(trial.claim.symbols):
            return 0.0
        tight = failing = 0
        for batch in trial.batches():
            if batch.fails(new).any():
                return 0.0
            margin, wrong = batch.margins(new), batch.fails(trial.goal)
            wrong |= candidate.edit.kind == "direction"  # the two are equations at the same cases
            if 2 * np.isnan(margin[wrong]).sum() > wrong.sum():
                return 0.0
            tight += int(
                (wrong & (abs(margin) < TIGHT) & ((batch.bulk(new) > CLEAR) | (new.op is Equal))).sum()
            )
            failing += int(wrong.sum())
    except (Unreadable, TooLarge):
        return 0.0
    left, right = candidate.tree.parts
    is_inserted = strays and new.op is Equal and candidate.edit.kind == "sign"  # added and subtracted
    is_trivial = (_cancels(trial.goal, new) and not is_inserted) or _outline(left) == _outline(right)
    if new.op is not Equal and candidate.edit.kind in RENAMING:  # it may only make one side the other
        is_trivial |= not (abs(next(trial.batches()).margins(new)) > TIGHT).any()
        is_trivial |= bool(_shared_terms(candidate.core) - _shared_terms(read.formula))
    is_trivial |= _differ_in_signs(*read.formula.parts)
    return 0.0 if is_trivial else tight / max(failing, 1)


def _differ_in_signs(left: Node, right: Node) -> bool:
    """As ‖u − v‖ and ‖u + v‖ do, which are equal for many a reason."""

    def unsigned(node: Node) -> Node:
        if node.kind == "neg":
            return unsigned(node.parts[0])
        return node._replace(parts=tuple(map(unsigned, node.parts)))

    is_magnitude = left.kind in ("norm", "abs", "mean") or left.parts[1:] == (trees.TWO,)
    return is_magnitude and unsigned(left) == unsigned(right)


def _shared_terms(formula: Node) -> set[Node]:
    left, right = formula.parts
    return set(summands(left)) & set(summands(right))


def _cancels(old: Term, new: Term) -> bool:
    """Whether the edit makes a part such as x − x."""
    sums = (part for part in set(walk(new)) - set(walk(old)) if part.op is Add)
    return any(-a in part.args for part in sums for a in part.args)


def repairs(reasoning: Reasoning) -> list[Repair]:
    """The small edits after which the step follows, and is an equation at a case at which it now fails."""
    if found := _repairs_in(reasoning.whole, reasoning, 0):
        return found
    goal, depth = reasoning.core(reasoning.formula)
    read = reasoning.whole.problem
    with contextlib.suppress(Unreadable):
        if depth and (read.lowering.has_opaque_part or strays_of(read.formula, [])):
            return _repairs_in(reasoning.derivation(goal), reasoning, depth)
    return []


def _repairs_in(derivation: Derivation, reasoning: Reasoning, depth: int) -> list[Repair]:
    """Edits are screened in the part of the step that so many reductions leave."""
    question, trial, read = reasoning.question, derivation.widest, derivation.problem
    strays = strays_of(read.formula, [read.trees[at] for at in derivation.usable or ()])
    allowed = allowed_edits(question, reasoning.whole.problem.formula, strays)
    may_cancel = "sign" not in allowed and all(has_a_twin(x, read.formula) for x in strays)
    allowed = (*allowed, "sign") if may_cancel and (strays or read.formula.text == "=") else allowed
    if trial is None or not allowed or not trial.fails_plainly:
        return []

    def screened(chosen: list[Edit]) -> list[tuple[float, Candidate]]:
        scored: list[tuple[float, Candidate]] = []
        for candidate in candidates_of(question, chosen):
            if scored and SPREAD * candidate.edit.prior < max(score for score, _ in scored):
                break
            core = replace(candidate, core=reasoning.core(candidate.tree, depth)[0].formula)
            if tightness := _tightness(trial, read, core, strays):
                is_settled = question.follows_on and 0 in candidate.edit.sides
                scored.append((candidate.edit.prior * tightness * (_SETTLED if is_settled else 1), core))
        return scored

    shape_of = _shapes_in(read, question)
    scored = screened(likeliest(question, allowed, shape_of))
    if not scored and "factor" in allowed:
        scored = screened(lost_factors(question, trial, shape_of))
    if not scored or derivation.holds_by_hunches():
        return []
    passed = [candidate for _, candidate in sorted(scored, key=lambda pair: -pair[0])]
    found = _proved(question, list(islice(_distinct(passed, trial, read), MAX_PROVED)))
    if question.stance is Stance.HEDGED:
        found = [each for each in found if _is_identity(question, each.derived)]
    elif may_cancel:
        found = [x for x in found if x.candidate.edit.kind != "sign" or _is_identity(question, x.derived)]
    found.sort(key=lambda each: bool(each.derived.used))  # an identity is the likeliest
    if any(each.candidate.edit.kind == "sign" for each in found) and reasoning.holds_by_reflection():
        return []
    if found and question.stance in UNDER_A_CONDITION and reasoning.holds_without_a_term():
        return []
    is_loose = bool(strays) or trial.goal.op is not Equal
    return [each for each in found if not (is_loose and _renames_by_earlier_steps(question, each))]


def _is_identity(question: Question, derived: Derived) -> bool:
    """Whether it needs no more than short conditions."""
    return all(is_bound(question.premises[at].formula) for at in derived.used)


def _distinct(candidates: list[Candidate], trial: Trial, read: Problem) -> Iterator[Candidate]:
    """Of edits that give the sides the same values, such as 2⟨a, b⟩ and ⟨2a, b⟩, the first."""
    at, seen = next(trial.batches()).at, list[np.ndarray]()
    for candidate in candidates:
        with np.errstate(all="ignore"):
            values = np.array([at.full(at(each)).sum((1, 2)) for each in read.reread(candidate.core).args])
        if not any(np.allclose(values, other, equal_nan=True) for other in seen):
            seen.append(values)
            yield candidate


def _renames_by_earlier_steps(question: Question, repair: Repair) -> bool:
    """Such a step may hold for every index or point, and not only for the one that a repair puts in."""
    sources = {question.premises[at].source for at in repair.derived.used}
    return repair.candidate.edit.kind in RENAMING and Source.EARLIER in sources


def reshapings(question: Question) -> list[Repair]:
    """For a step whose shapes do not fit."""
    single = [edit for edit in likeliest(question, ("transpose", "order"), None) if len(edit.changes) == 1]
    found = _proved(question, list(islice(candidates_of(question, single), 30)))
    return [each for each in found if not _may_have_rows(question, each.candidate)]


def _may_have_rows(question: Question, candidate: Candidate) -> bool:
    """Whether a repair takes a matrix for a column. It may as well be a row, and need no transpose."""
    lowering, beliefs = problem(candidate.tree, question).lowering, dict(question.beliefs)
    transposed = (part.parts[0] for part in trees.walk(candidate.tree) if part.kind == "transpose")
    return any(
        kinds.belief_in(x, beliefs).kind == kinds.MATRIX and ONE in lowering.reread(x).shape
        for x in filter(trees.is_symbol, transposed)
        if x in trees.atoms(candidate.tree)
    )


def _proved(question: Question, candidates: list[Candidate]) -> list[Repair]:
    found: list[Repair] = []
    for candidate in candidates:
        with contextlib.suppress(Unreadable):
            reasoning = Reasoning(candidate.tree, question)
            derived = reasoning.derived()
            if derived and not reasoning.unmet(derived) and _is_convincing(question, candidate, derived):
                found.append(Repair(candidate, derived))
        if len(found) == MAX_REPAIRS:
            break
    return found


def _is_convincing(question: Question, candidate: Candidate, derived: Derived) -> bool:
    used = [question.premises[at] for at in derived.used]
    if candidate.tree in [each.formula for each in question.premises]:  # a variant of an earlier formula
        return False
    may_be_a_variant = candidate.edit.kind in ("factor", "term", *RENAMING)
    if any(not each.is_near and (may_be_a_variant or len(trees.symbols(each.formula)) < 4) for each in used):
        return False  # the letters of another section may have other values here
    strays = set(strays_of(candidate.tree, [each.formula for each in used if not is_bound(each.formula)]))
    if _is_identity(question, derived):  # it may drop a term, but compares no unrelated ones
        is_unrelated = all(strays & set(trees.symbols(side)) for side in candidate.tree.parts)
        return candidate.tree.text == "=" or not is_unrelated
    return not strays_of(candidate.tree, [each.formula for each in used])
