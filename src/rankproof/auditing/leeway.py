"""Which edits a step may get. What stands on one side only mostly shows that context is missing."""

from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from ..refuting.edits import KINDS
from . import kinds, trees
from .linearity import summands
from .operators import TRACE
from .questions import UNDER_A_CONDITION, Question
from .trees import Node

_OF_THE_PEN = ("sign", "coefficient")
_UNEXPLAINED = (*_OF_THE_PEN, "inverse", "function")  # by two symbols being equal, or one being 1
RENAMING = ("symbol", "index")


def strays_of(formula: Node, facts: Sequence[Node]) -> list[Node]:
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


def has_a_twin(stray: Node, formula: Node) -> bool:
    """It stands twice, as what is added and subtracted does. Or its function is taken on both sides."""
    families = (map(trees.family, trees.symbols(side)) for side in formula.parts)
    is_taken_twice = stray.kind == "call" and all(trees.family(stray) in each for each in families)
    return is_taken_twice or trees.walk(formula).count(stray) > 1


def allowed_edits(question: Question, formula: Node, strays: list[Node]) -> Sequence[str]:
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
        return (*RENAMING, "factor") if len(strays) == 1 else RENAMING
    barred: set[str] = set()
    if not is_equation or any(part.kind == "mean" for part in trees.walk(formula)):
        barred.add("term")  # bounds drop terms on purpose, and a cross term may have the mean 0
    if not _has_matrices(formula, question):
        barred.add("order")
    if _has_open_sum(formula):
        barred |= {"factor", "brackets"}
    if not is_equation and _has_loose_constant(formula):
        barred |= {"coefficient", "factor", "power", "inverse", "offset", *RENAMING}
    return [kind for kind in KINDS if kind not in barred]


def undoes_a_property(old: Node, new: Node, kind: str, question: Question) -> bool:
    """Whether an edit only puts back what an orthogonal or a stochastic matrix, or a right angle, removes."""
    beliefs = dict(question.beliefs)

    def is_matrix(part: Node) -> bool:
        return part.kind == "name" and kinds.belief_in(part, beliefs).kind == kinds.MATRIX

    def is_square(part: Node) -> bool:
        return part.kind in ("inner", "product") and any(a == b for a, b in pairwise(part.parts))

    counted = {"factor": is_matrix, "term": lambda part: part.kind == "inner", "symbol": is_square}.get(kind)
    if counted:
        return sum(map(counted, trees.walk(new))) > sum(map(counted, trees.walk(old)))
    return new.text != "=" and any(
        b == Node("neg", "", (a,)) for a, b in zip(old.parts, new.parts, strict=True)
    )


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
