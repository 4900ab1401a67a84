"""A step and its facts as terms, ready for the searches."""

import contextlib
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..theory.notation import Statement
from ..theory.notation.tokens import letter_of
from ..theory.operators import AtMost, Equal
from ..theory.terms import ONE, Proposition, Symbol, Term, Unreadable, integer, number
from ..theory.terms.binding import size_names
from . import kinds, linearity, series, trees
from .lowering import Lowering
from .questions import Question
from .randomness import PARAMETERS
from .scopes import defined_by
from .selection import is_bound
from .trees import Node, letters, replaced

_SYMMETRIC = {*"DGHKMPS", r"\Sigma", r"\Lambda", r"\Gamma", r"\Pi", r"\Omega"}
_WEAK = {"<": r"\le", ">": r"\ge", r"\prec": r"\preceq", r"\succ": r"\succeq"}


def claim_of(goal: Term, facts: Iterable[Term]) -> Statement:
    terms = [goal, *facts]
    sizes = sorted(size_names(*terms))
    free = {symbol for term in terms for symbol in term.free} | set(map(integer, sizes))
    symbols: list[Symbol] = sorted(free, key=lambda symbol: (not symbol.whole, symbol.name))
    ranges = [AtMost(number(int(symbol.name in sizes)), symbol) for symbol in symbols if symbol.whole]
    return Statement.of(Proposition((goal,), tuple(dict.fromkeys([*ranges, *terms[1:]])), tuple(symbols)))


@dataclass(frozen=True)
class Problem:
    """Facts are known by their positions among the question's premises."""

    formula: Node
    goal: Term
    facts: dict[int, Term]
    trees: dict[int, Node]  # of the facts, as they were read
    written_out: dict[int, Node]  # the definitions that are put into the step and its facts beforehand
    far: frozenset[int]  # the definitions of other sections
    hunches: list[Term]  # no proof may use them
    lowering: Lowering

    def claim(self, positions: Iterable[int]) -> Statement:
        return claim_of(self.goal, [self.facts[position] for position in positions])

    def reread(self, formula: Node) -> Term:
        """Another step about the same symbols. Raises `Unreadable` for any other."""
        return self.lowering.reread(_unfolded(formula, self.written_out.values()))


def problem(formula: Node, question: Question, within: Node | None = None) -> Problem:
    """Raises `Unreadable` if the formula does not fit its shapes. A fact that does not is left out.

    A formula to which a step was reduced is read `within` that, and so its symbols stay what they are there.
    """
    listed = [(at, each) for at, each in enumerate(question.premises) if each.formula.kind != "law"]
    premises = {at: each.formula for at, each in listed if not each.is_hunch}
    maps = frozenset(each.parts[0] for each in premises.values() if each.kind in ("class", "minimizes"))
    hidden = _hidden_definitions(formula, premises, maps)
    hidden |= _centred(_unfolded(formula, hidden.values()), premises)
    goal = _unfolded(formula, hidden.values())
    wanted = {
        position: _lifted(_unfolded(_as_definition(premise), hidden.values()), goal)
        for position, premise in premises.items()
        if position not in hidden
    }
    wanted |= {at: each.formula for at, each in listed if each.is_hunch}
    formulas = [within or goal, goal, *wanted.values(), *(premises[at] for at in hidden)]
    lowering = Lowering(formulas, maps, question)
    if within:
        lowering.kinds = lowering.chosen_kinds(within)
    terms = {-1: lowering.read(goal)}
    for position, premise in wanted.items():
        with contextlib.suppress(Unreadable):
            terms[position] = lowering.read(premise)
    facts = dict(zip(terms, lowering.close(terms.values()), strict=True))
    hunches = [facts.pop(at) for at, each in listed if each.is_hunch and at in facts]
    hunches += _usually_symmetric(facts[-1], dict(question.beliefs))
    term, far = facts.pop(-1), frozenset(at for at, each in listed if not each.is_near)
    return Problem(goal, term, facts, {at: wanted[at] for at in facts}, hidden, far, hunches, lowering)


def _usually_symmetric(goal: Term, beliefs: kinds.Beliefs) -> list[Term]:
    """Covariances, Hessians and the like, unless their theorem says only what shape they have."""
    square = sorted((x for x in goal.free if x.numeric and x.shape[0] == x.shape[1] != ONE), key=repr)
    named = (x for x in square if letter_of(x.name) in _SYMMETRIC or x.name.startswith(r"\nabla"))
    return [Equal(x, x.T) for x in named if x.name not in beliefs or math.isfinite(beliefs[x.name].weight)]


def _unfolded(formula: Node, definitions: Iterable[Node]) -> Node:
    for definition in definitions:
        formula = replaced(formula, {definition.parts[0]: definition.parts[1]})
    return formula


def _hidden_definitions(goal: Node, premises: Mapping[int, Node], maps: frozenset[Node]) -> dict[int, Node]:
    """Those of symbols that one side has inside a sum, a mean or an unknown function, and the other lacks."""
    found: dict[int, Node] = {}
    for position, premise in premises.items():
        if (symbol := defined_by(premise)) is not None:
            left, right = (symbol in trees.symbols(side) for side in goal.parts)
            others = (each for each in premises.values() if not defined_by(each) and not is_bound(each))
            is_spoken_of = any(symbol in trees.symbols(each) for each in others)
            if left != right and not is_spoken_of and symbol in _hidden(goal, maps):
                found[position] = premise
                goal = _unfolded(goal, [premise])
    return found


def _centred(goal: Node, premises: Mapping[int, Node]) -> dict[int, Node]:
    """By E[g] = v, the g in a mean is g − E[g] + v. With that in its place, algebra can do the rest."""
    found: dict[int, Node] = {}
    for position, premise in premises.items():
        if premise[:2] != ("relation", "=") or premise.parts[0].kind != "mean":
            continue
        mean, value = premise.parts
        symbol = mean.parts[-1]
        own = [x for x in trees.walk(goal) if x.kind == "mean" and symbol in trees.atoms(x)]
        is_alike = all(x.parts[:2] == mean.parts[:2] for x in own) and any(x != mean for x in own)
        if trees.is_symbol(symbol) and is_alike and symbol not in trees.symbols(value):
            found[position] = trees.relation(symbol, "=", trees.total([symbol, trees.negated(mean), value]))
    return found


def _as_definition(fact: Node) -> Node:
    """E[xxᵀ] = Σ gives Σ its value."""
    is_turned = (
        fact[:2] == ("relation", "=") and fact.parts[0].kind == "mean" and fact.parts[1].kind == "name"
    )
    return fact._replace(parts=fact.parts[::-1]) if is_turned else fact


def _hidden(node: Node, maps: frozenset[Node]) -> Iterator[Node]:
    if node.kind in ("binder", "mean"):
        yield from trees.symbols(node.parts[-1])
    elif node.kind == "call" and not kinds.mapped(node, maps):
        yield from (symbol for argument in node.parts[1:] for symbol in trees.symbols(argument))
    elif node.kind == "call" or not trees.is_atom(node):
        yield from (symbol for part in node.parts for symbol in _hidden(part, maps))


def _folds(node: Node) -> list[Node]:
    """The outermost sums and means."""
    if node.kind == "mean" or (node.kind == "binder" and node.text == r"\sum"):
        return [node]
    return [fold for part in trees.operands(node) for fold in _folds(part)]


def _lifted(fact: Node, goal: Node) -> Node:
    """A fact about one term of a sum is summed, and one about what a mean averages is averaged."""
    if fact.kind != "relation" or fact.text == r"\ne":
        return fact
    for fold in _folds(goal):
        shared = set(trees.atoms(fold)) & set(trees.atoms(fact))
        if fold.kind == "binder":
            index = letters(fold.parts[0]) - letters(goal)
            if not index & letters(fact):
                continue
            if is_bound(fact):
                return Node("binder", r"\forall", (*fold.parts[:3], fact))
        elif (
            is_bound(fact)
            or not _varying(shared)
            or any(own.parts[:2] == fold.parts[:2] for own in _folds(fact))
        ):
            continue
        sign, (left, right) = _WEAK.get(fact.text, fact.text), (_averaged(x, fold) for x in fact.parts)
        gap = trees.with_body(fold, trees.total([left, trees.negated(right)]))
        if (shorter := series.telescoped(gap)) != gap:
            return trees.relation(shorter, sign, trees.ZERO)
        return trees.relation(trees.with_body(fold, left), sign, trees.with_body(fold, right))
    return fact


def _averaged(side: Node, fold: Node) -> Node:
    """Under a mean over all, one over a part is idle. That is the tower property."""
    inner = [each for each in _folds(side) if each.kind == "mean"]
    if fold.kind != "mean" or fold.parts[:2] != (trees.NOTHING, trees.NOTHING) or not inner:
        return side
    cofactors = (x for each in linearity.occurrences(side) if each.node in inner for x in each.cofactors)
    if any(trees.stem(atom).text not in PARAMETERS for each in cofactors for atom in trees.atoms(each)):
        return side
    return linearity.pointwise(side, lambda part: part.parts[-1] if part in inner else None)


def _varying(symbols: Iterable[Node]) -> Sequence[Node]:
    return [x for x in symbols if x.kind != "name" or kinds.usual(x.text).kind != kinds.SCALAR]
