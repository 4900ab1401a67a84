"""Whether a step that fails is a slip. A counterexample alone mostly shows that context is missing."""

import contextlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice, pairwise

import numpy as np

from ..refuting.edits import KINDS, Edit, changed, edits
from ..refuting.floats import TooLarge
from ..refuting.vocabulary import ShapeOf
from ..theory.operators import Add, Equal
from ..theory.terms import ONE, Shape, Term, Unreadable, walk
from . import kinds, trees
from .batches import CLEAR, TIGHT
from .clauses import linked
from .deriving import Derivation, Derived
from .findings import Source
from .letters import operands
from .linearity import summands
from .operators import TRACE
from .parsing import side
from .problems import Problem, problem
from .questions import UNDER_A_CONDITION, Question, Stance
from .reasoning import Reasoning
from .selection import is_bound
from .spelling import tokens
from .trees import Node
from .trials import Trial

MAX_EDITS = 200  # that are screened, the likeliest first
MAX_TOKENS = 16_000  # in all of them, so that a long step gets fewer
MAX_REPEATED = 12  # of them, edits at several places
LEAST_PRIOR = {True: 0.1, False: 0.19}  # for an equation, and for an inequality
LEAST_FOR_A_FACTOR = 0.02
SPREAD = 3  # no edit is looked for beside one that is this many times as likely
MAX_PROVED = 4  # of those that pass
MAX_REPAIRS = 3
_SETTLED = 0.4  # what is left of the chance of a slip in a side that the step before arrived at
_OF_THE_PEN = ("sign", "coefficient")
_UNEXPLAINED = (*_OF_THE_PEN, "inverse", "function")  # by two symbols being equal, or one being 1
_RENAMING = ("symbol", "index")


@dataclass(frozen=True)
class Candidate:
    formula: str
    tree: Node
    edit: Edit
    core: Node  # the part of it that is screened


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
    explained |= {x for each in formula.parts for x in _cancelling(each)}
    found = [
        x for x in trees.symbols(formula) if x in (left ^ right) - explained and not kinds.is_constant(x)
    ]
    if formula.text != "=":
        return found
    # In f(x_t) = f(x_s), it is the arguments that stray.
    applied = {trees.family(x) for x in left} & {trees.family(x) for x in right}
    return [x for x in found if x.kind != "call" or trees.family(x) not in applied or not _has_any(x, found)]


def _has_any(call: Node, symbols: list[Node]) -> bool:
    return any(each in symbols for each in trees.symbols(call)[1:])


def _cancelling(side: Node) -> Iterator[Node]:
    """The symbols of a summand that is also subtracted, and of the terms of two sums."""
    terms = summands(side)
    yield from (x for term in terms if trees.negated(term) in terms for x in trees.symbols(term))
    folds = [set(trees.symbols(x)) for x in trees.walk(side) if x[:2] == ("binder", r"\sum")]
    if len({x.parts[:3] for x in trees.walk(side) if x[:2] == ("binder", r"\sum")}) == 1:
        yield from (x for a, b in combinations(folds, 2) if a == b for x in a)


def _edits(question: Question, allowed: Sequence[str], shape_of: ShapeOf | None, least: float) -> list[Edit]:
    facts = [each.formula for each in question.premises if not each.is_hunch]
    given = [trees.latex(constant) for fact in facts if fact.kind == "class" for constant in fact.parts[1:]]
    given += [trees.latex(fact) for fact in facts if fact.kind == "relation" and not is_bound(fact)][:3]
    text = f"{question.left} {question.sign} {question.right}"
    return edits(text, given, kinds=allowed, least=least, shape_of=shape_of)


def _likeliest(question: Question, allowed: Sequence[str], shape_of: ShapeOf | None) -> list[Edit]:
    found = _edits(question, allowed, shape_of, LEAST_PRIOR[question.sign == "="])
    spared = {edit.changes for edit in [edit for edit in found if len(edit.changes) > 1][MAX_REPEATED:]}
    count = min(MAX_EDITS, MAX_TOKENS // len(tokens(question.left) + tokens(question.right)))
    return [edit for edit in found if edit.changes not in spared][:count]


def _lost_factors(question: Question, trial: Trial, shape_of: ShapeOf) -> list[Edit]:
    """A step that holds where a scalar is 1 may lack that as a factor, at however unlikely a place."""
    names = [_bare(symbol.name) for symbol in trial.neutral_scalars()]
    ways = {way for x in names for way in (f"scale{x}", rf"scale\frac1{x}")}
    found = _edits(question, ["factor"], shape_of, LEAST_FOR_A_FACTOR) if names else []
    return [edit for edit in found if len(edit.changes) == 1 and _bare(edit.how) in ways][:MAX_EDITS]


def _bare(text: str) -> str:
    return re.sub(r"[\s{}]", "", text)


def _candidates(question: Question, chosen: list[Edit]) -> Iterator[Candidate]:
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
            if tree not in seen and not is_idle:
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
        or (kind in _RENAMING and count(lambda part: part.kind == "call") < 0)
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
    if new.op is not Equal and candidate.edit.kind in _RENAMING:  # it may only make one side the other
        is_trivial |= not (abs(next(trial.batches()).margins(new)) > TIGHT).any()
        is_trivial |= bool(_shared_terms(candidate.core) - _shared_terms(read.formula))
    is_trivial |= _differ_in_signs(*read.formula.parts)
    return 0.0 if is_trivial else tight / max(failing, 1)


def _differ_in_signs(left: Node, right: Node) -> bool:
    """As ‖u − v‖ and ‖u + v‖ do, which are equal for many a reason."""

    def unsigned(node: Node) -> Node:
        return (
            unsigned(node.parts[0])
            if node.kind == "neg"
            else node._replace(parts=tuple(map(unsigned, node.parts)))
        )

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
        if depth and (read.lowering.has_opaque_part or _strays(read.formula, [])):
            return _repairs_in(reasoning.derivation(goal), reasoning, depth)
    return []


def _repairs_in(derivation: Derivation, reasoning: Reasoning, depth: int) -> list[Repair]:
    """Edits are screened in the part of the step that so many reductions leave."""
    question, trial, read = reasoning.question, derivation.widest, derivation.problem
    strays = _strays(read.formula, [read.trees[at] for at in derivation.usable or ()])
    allowed = _allowed_edits(question, reasoning.whole.problem.formula, strays)
    may_cancel = "sign" not in allowed and all(_has_a_twin(x, read.formula) for x in strays)
    allowed = (*allowed, "sign") if may_cancel and (strays or read.formula.text == "=") else allowed
    if trial is None or not allowed or not trial.fails_plainly:
        return []

    def screened(chosen: list[Edit]) -> list[tuple[float, Candidate]]:
        scored: list[tuple[float, Candidate]] = []
        for candidate in _candidates(question, chosen):
            if scored and SPREAD * candidate.edit.prior < max(score for score, _ in scored):
                break
            core = replace(candidate, core=reasoning.core(candidate.tree, depth)[0].formula)
            if tightness := _tightness(trial, read, core, strays):
                is_settled = question.follows_on and 0 in candidate.edit.sides
                scored.append((candidate.edit.prior * tightness * (_SETTLED if is_settled else 1), core))
        return scored

    shape_of = _shapes_in(read, question)
    scored = screened(_likeliest(question, allowed, shape_of))
    if not scored and "factor" in allowed:
        scored = screened(_lost_factors(question, trial, shape_of))
    if not scored or derivation.holds_by_hunches():
        return []
    passed = [candidate for _, candidate in sorted(scored, key=lambda pair: -pair[0])]
    found = _proved(question, list(islice(_distinct(passed, trial, read), MAX_PROVED)))
    found = [
        each
        for each in found
        if _is_identity(question, each.derived)
        or not (question.stance is Stance.HEDGED or (may_cancel and each.candidate.edit.kind == "sign"))
    ]
    found.sort(key=lambda each: bool(each.derived.used))  # an identity is the likeliest
    if any(each.candidate.edit.kind == "sign" for each in found) and reasoning.holds_by_reflection():
        return []
    if found and question.stance in UNDER_A_CONDITION and reasoning.holds_without_a_term():
        return []
    is_loose = bool(strays) or trial.goal.op is not Equal
    return [each for each in found if not (is_loose and _renames_by_earlier_steps(question, each))]


def _has_a_twin(stray: Node, formula: Node) -> bool:
    """It stands twice, as what is added and subtracted does. Or its function is taken on both sides."""
    if stray.kind == "call" and all(
        trees.family(stray) in map(trees.family, trees.symbols(x)) for x in formula.parts
    ):
        return True
    return trees.walk(formula).count(stray) > 1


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


def _allowed_edits(question: Question, formula: Node, strays: list[Node]) -> Sequence[str]:
    """A stray symbol mostly means that context is missing. In an equation it may itself be the slip."""
    is_equation = formula.text == "="
    if question.stance in UNDER_A_CONDITION:
        return () if strays else _OF_THE_PEN
    if question.has_hint:
        return _UNEXPLAINED if is_equation and not strays else ()
    if strays and not is_equation:
        return ("symbol",) if len(strays) == 1 and strays[0] in question.strangers else ()
    if len(strays) > 2 or len(set(map(trees.stem, strays))) > 1:
        return ()
    if strays and not set(strays) & set(question.strangers):  # the manuscript means something by them
        return ("index", "factor") if len(strays) == 1 else ("index",)
    if strays:
        return (*_RENAMING, "factor") if len(strays) == 1 else _RENAMING
    barred: set[str] = set()
    if not is_equation or any(part.kind == "mean" for part in trees.walk(formula)):
        barred.add("term")  # bounds drop terms on purpose, and a cross term may have the mean 0
    if not _has_matrices(formula, question):
        barred.add("order")
    if _has_open_sum(formula):
        barred |= {"factor", "brackets"}
    if not is_equation and _has_loose_constant(formula):
        barred |= {"coefficient", "factor", "power", "inverse", "offset", *_RENAMING}
    return [kind for kind in KINDS if kind not in barred]


def _has_matrices(formula: Node, question: Question) -> bool:
    """Capitals may as well be numbers, unless something shows that they are not."""
    found = {part.text if part.kind in ("function", "name") else part.kind for part in trees.walk(formula)}
    is_declared = any(each.kind == kinds.MATRIX and each.weight >= kinds.USED for _, each in question.beliefs)
    return is_declared or bool(found & {"transpose", "pinv", "norm", "inner", "I", TRACE, r"\det"})


def _has_open_sum(formula: Node) -> bool:
    """As in Σ f(x_s) − f(x*), whose sum may be meant to reach on."""
    pairs = (pair for part in trees.walk(formula) if part.kind == "add" for pair in pairwise(part.parts))
    return any(
        r"\sum" in (a.text, a.parts[-1].text if a.parts else "") and r"\sum" not in trees.latex(b)
        for a, b in pairs
    )


def _has_loose_constant(formula: Node) -> bool:
    """A factor c or C, which may change from one line to the next."""
    products = (part.parts for part in trees.walk(formula) if part.kind in ("product", "frac"))
    return any(trees.is_symbol(x) and trees.stem(x).text in ("c", "C") for parts in products for x in parts)


def _renames_by_earlier_steps(question: Question, repair: Repair) -> bool:
    """Such a step may hold for every index or point, and not only for the one that a repair puts in."""
    sources = {question.premises[at].source for at in repair.derived.used}
    return repair.candidate.edit.kind in _RENAMING and Source.EARLIER in sources


def reshapings(question: Question) -> list[Repair]:
    """For a step whose shapes do not fit."""
    single = [edit for edit in _likeliest(question, ("transpose", "order"), None) if len(edit.changes) == 1]
    found = _proved(question, list(islice(_candidates(question, single), 30)))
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
    may_be_a_variant = candidate.edit.kind in ("factor", "term", *_RENAMING)
    if any(not each.is_near and (may_be_a_variant or len(trees.symbols(each.formula)) < 4) for each in used):
        return False  # the letters of another section may have other values here
    strays = set(_strays(candidate.tree, [each.formula for each in used if not is_bound(each.formula)]))
    if _is_identity(question, derived):  # it may drop a term, but compares no unrelated ones
        return candidate.tree.text == "=" or not all(
            strays & set(trees.symbols(x)) for x in candidate.tree.parts
        )
    return not _strays(candidate.tree, [each.formula for each in used])
