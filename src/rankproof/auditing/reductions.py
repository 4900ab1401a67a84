"""Smaller goals from which a step follows: its parts that differ, or the terms of its sums and means.

Each rule is one that a reader takes without comment. All that is left after them goes to the kernel.
"""

import contextlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from itertools import product as pairs_of

from ..theory.terms import Unreadable
from . import linearity, series, trees
from .linearity import IsRandom, Occurrence, factors, occurrences, summands
from .parsing import Habits, expression
from .randomness import outside_means
from .spelling import SIGNS, outside, split, tokens
from .trees import NOTHING, UNIT, ZERO, Node, letters, negated, product, relation, total, with_body

MAX_PAIRS = 3  # of parts that may be equal
MAX_TRIANGLE = 4  # terms
_TURNED = {r"\ge": r"\le", r"\succeq": r"\preceq"}
_EXTREMES = (r"\max", r"\min")
_ARGUMENTS = {r"\operatorname{argmin}": False, r"\operatorname{argmax}": True}


@dataclass(frozen=True)
class Goal:
    formula: Node
    given: tuple[Node, ...] = ()  # what the ranges and events that were entered say
    entered: tuple[Node, ...] = ()  # the binders whose variables are now arbitrary

    def about(self, left: Node, sign: str, right: Node) -> "Goal":
        return replace(self, formula=relation(left, sign, right))

    def inside(self, fold: Node) -> "Goal":
        if fold.kind != "binder":
            return self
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


def reductions(goal: Goal, is_random: IsRandom) -> Iterator[Reduction]:
    """Those that look into a part which the kernel sees as a whole, or sees with effort."""
    if not (plain := _turned(goal)):
        return
    if plain.formula.text == "=":
        yield from _by_ranges(plain)
    bare, signs = _without_common(plain)
    if (formula := _without_towers(bare.formula)) != bare.formula:
        yield Reduction("By the tower property", [replace(bare, formula=formula), *signs])
    for rules in (
        _by_terms(bare, is_random),
        _by_parts(bare),
        _by_extremes(bare),
        _by_bounds(bare, is_random),
    ):
        yield from (replace(each, goals=each.goals + signs) for each in rules)
    if plain.formula.text != "=":
        yield from _by_ranges(plain)


def simplifications(goal: Goal) -> Iterator[Reduction]:
    """Those that only spare the prover work."""
    if not (plain := _turned(goal)):
        return
    bare, signs = _without_common(plain)
    yield from (replace(each, goals=each.goals + signs) for each in _by_triangle(bare))
    if bare != plain:
        yield Reduction("What both sides share is put back", [bare, *signs])


def _turned(goal: Goal) -> Goal | None:
    """With the lesser side on the left. None if the relation is strict, as no rule keeps that."""
    sign, (left, right) = goal.formula.text, goal.formula.parts
    if sign in _TURNED:
        return goal.about(right, _TURNED[sign], left)
    return goal if sign in ("=", *_TURNED.values()) else None


def _apart(ours: list[Node], theirs: list[Node]) -> tuple[list[Node], list[Node], list[Node]]:
    """What only we have, what only they have, and what both have."""
    ours, theirs, shared = list(ours), list(theirs), []
    for part in list(ours):
        if part in theirs:
            ours.remove(part)
            theirs.remove(part)
            shared.append(part)
    return ours, theirs, shared


def _without_common(goal: Goal) -> tuple[Goal, list[Goal]]:
    """Without the summands and the factors of both sides, and with what these factors must meet."""
    sign, (left, right) = goal.formula.text, goal.formula.parts
    ours, theirs, shared = _apart(summands(left), summands(right))
    if shared:
        return _without_common(goal.about(total(ours), sign, total(theirs)))
    if left.kind == right.kind == "neg":
        return _without_common(goal.about(right.parts[0], sign, left.parts[0]))
    ours, theirs, shared = _apart(factors(left), factors(right))
    if sign == "=":  # matrices do not commute
        ours, theirs = _without_ends(factors(left), factors(right))
    if len(ours) == len(factors(left)) or (trees.DOT in (left.text, right.text) and len(ours + theirs) > 2):
        return goal, []
    bare, signs = _without_common(goal.about(product(ours), sign, product(theirs)))
    return bare, signs if sign == "=" else [*signs, *goal.signs(shared)]


def _without_ends(ours: list[Node], theirs: list[Node]) -> tuple[list[Node], list[Node]]:
    while ours and theirs and ours[0] == theirs[0]:
        ours, theirs = ours[1:], theirs[1:]
    while ours and theirs and ours[-1] == theirs[-1]:
        ours, theirs = ours[:-1], theirs[:-1]
    return ours, theirs


# Ranges


def _relations(node: Node) -> tuple[Node, ...]:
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
    found = () if fold.text == r"\int" else _relations(lower)
    return tuple(each for each in found if each.text != "=" or each.parts[0] != index)  # i = 1 only starts it


def _runs_forward(integral: Node) -> bool:
    _, lower, upper, _ = integral.parts
    if lower.text.isdigit() and upper.text.isdigit():
        return int(lower.text) < int(upper.text)
    return upper == NOTHING or upper.text.endswith(r"\infty") or lower.text == r"- \infty"


def _body_like(fold: Node, other: Node) -> Node | None:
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


def _is_fresh(fold: Node, goal: Goal) -> bool:
    """Whether its variables mean nothing else in a goal."""
    if fold.kind != "binder":
        return True
    return not any(letters(fold.parts[0]) & letters(each) for each in (goal.formula, *goal.given))


def _is_linear(fold: Node, sign: str) -> bool:
    if fold[:2] == ("binder", r"\int"):
        return sign == "=" or _runs_forward(fold)
    return fold.kind == "mean" or fold[:2] == ("binder", r"\sum")


def _linear_parts(formula: Node) -> list[Node]:
    found: list[Node] = []

    def note(part: Node) -> None:
        if part.kind in ("binder", "mean"):
            found.append(part)

    for side in formula.parts:
        linearity.pointwise(side, note)
    return list(dict.fromkeys(found))


# Rules


def _by_ranges(goal: Goal) -> Iterator[Reduction]:
    if (formula := series.aligned(goal.formula)) != goal.formula:
        yield Reduction("The sums are brought to one range", [replace(goal, formula=formula)], True)


def _by_terms(goal: Goal, is_random: IsRandom) -> Iterator[Reduction]:
    """Sums, means and integrals are linear and monotone."""
    sign = goal.formula.text
    folds = [each for each in _linear_parts(goal.formula) if _is_linear(each, sign)]
    for fold in {each[:2] + each.parts[:-1]: each for each in folds}.values():
        if _is_fresh(fold, goal) and (sides := _terms_of(goal.formula, fold, is_random)):
            what = "outcome" if fold.kind == "mean" else "point" if fold.text == r"\int" else "term"
            yield Reduction(f"It holds at each {what}", [goal.inside(fold).about(*sides)], True)


def _terms_of(formula: Node, fold: Node, is_random: IsRandom) -> tuple[Node, str, Node] | None:
    constants: list[Node] = []
    is_counted = fold.text == r"\sum" and fold.parts[1].kind == "relation"
    is_counted = (
        is_counted and fold.parts[1].parts[1] in (ZERO, UNIT) and trees.linear(fold.parts[2]) is not None
    )
    is_counted = is_counted and r"\infty" not in letters(fold)

    def inside(part: Node) -> Node | None:
        return _body_like(part, fold) if part.text == fold.text else None

    def shared_out(part: Node) -> Node:
        constants.append(part)
        if not is_counted:
            return part
        count = total([fold.parts[2], negated(fold.parts[1].parts[1]), UNIT])
        return Node("frac", "", (part, trees.as_index(count)))

    def is_passed(outer: Node) -> bool:
        return letters(outer.parts[0]).isdisjoint(x for part in fold.parts[:-1] for x in letters(part))

    left, right = (linearity.pointwise(side, inside, shared_out, is_passed) for side in formula.parts)
    if fold.kind == "mean":
        is_sound = not any(is_random(atom, fold) for atom in outside_means(formula))
        others = (part for part in _means(formula) if part.parts[:2] != fold.parts[:2])
        is_sound = is_sound and next(others, None) is None  # a conditional mean is itself random
    else:
        is_sound = is_counted or not constants
    return (left, formula.text, right) if is_sound else None


def _without_towers(node: Node) -> Node:
    """E[E[x | y]] is E[x]."""
    if node.kind == "mean" and node.parts[:2] == (NOTHING, NOTHING) and node.parts[2].kind == "mean":
        inner = node.parts[2]
        return with_body(node, inner.parts[2]) if r"\sim" not in inner.parts[0].text else node
    if trees.is_atom(node) or node.kind in ("binder", "mean"):
        return node
    return node._replace(parts=tuple(map(_without_towers, node.parts)))


def _means(node: Node) -> Iterator[Node]:
    """The outermost."""
    if node.kind == "mean":
        yield node
    else:
        yield from (mean for part in trees.operands(node) for mean in _means(part))


def _wholes(node: Node) -> Iterator[Node]:
    """The outermost parts that algebra does not look into, or not always."""
    is_odd_norm = node.kind == "norm" and node.text not in ("", "2", "F")
    if node.kind in ("call", "binder", "mean") or is_odd_norm:
        yield node
    else:
        yield from (each for part in trees.operands(node) for each in _wholes(part))


def _by_parts(goal: Goal) -> Iterator[Reduction]:
    """Two values of one function are equal if their arguments are, and so are two binders."""
    left, right = (list(dict.fromkeys(_wholes(side))) for side in goal.formula.parts)
    pairs = pairs_of((x for x in left if x not in right), (x for x in right if x not in left))
    found = ((ours, theirs, inner) for ours, theirs in pairs for inner in _equalities(ours, theirs, goal))
    for ours, theirs, inner in islice(found, MAX_PAIRS):
        rest = trees.replaced(goal.formula, {theirs: ours})
        is_all = rest.parts[0] == rest.parts[1]
        is_faithful = is_all and len(inner) == 1 and ours.text not in _ARGUMENTS and not _is_chance(ours)
        goals = inner if is_all else [*inner, replace(goal, formula=rest)]
        yield Reduction("Equal parts take each other's place", goals, is_faithful)


def _equalities(ours: Node, theirs: Node, goal: Goal) -> Iterator[list[Goal]]:
    """The ways to show that two parts are equal."""
    if ours.kind in ("call", "norm"):
        if ours[:2] != theirs[:2] or len(ours.parts) != len(theirs.parts):
            return
        differing = [(a, b) for a, b in zip(ours.parts, theirs.parts, strict=True) if a != b]
        is_alike = ours.kind == "norm" or ours.parts[0] == theirs.parts[0]
        if is_alike and all(_may_be_equal(a, b) for a, b in differing):
            yield [goal.about(a, "=", b) for a, b in differing]
    elif (body := _body_like(theirs, ours)) and _is_fresh(ours, goal):
        if ours.text in _ARGUMENTS and theirs.text in _ARGUMENTS:
            is_turned = _ARGUMENTS[ours.text] != _ARGUMENTS[theirs.text]
            yield from _same_optimum(ours, negated(body) if is_turned else body, goal)
        elif ours.text == theirs.text and (not _is_linear(ours, "=") or _are_alike(ours.parts[-1], body)):
            yield [goal.inside(ours).about(ours.parts[-1], "=", body)]


def _are_alike(a: Node, b: Node) -> bool:
    ours, theirs = set(trees.symbols(a)), set(trees.symbols(b))
    return 2 * len(ours & theirs) > len(ours | theirs)


def _may_be_equal(a: Node, b: Node) -> bool:
    """Two symbols are only equal by a fact, which says so of their functions' values too."""
    return not (trees.is_atom(a) and trees.is_atom(b) and "call" not in (a.kind, b.kind)) and not (
        {a.kind, b.kind} & {"raw", "list"}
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


def _signed(goal: Goal) -> list[Occurrence]:
    """Those of the lesser side less the greater."""
    left, right = goal.formula.parts
    return list(occurrences(total([left, Node("neg", "", (right,))])))


def _put(goal: Goal, occurrence: Occurrence, value: Node) -> Goal | None:
    """With a value in the place of a part, which must stand there alone."""
    if sum(part == occurrence.node for part in trees.walk(goal.formula)) != 1:
        return None
    return replace(goal, formula=trees.replaced(goal.formula, {occurrence.node: value}))


def _by_extremes(goal: Goal) -> Iterator[Reduction]:
    """A largest value is below a bound if each value is, and is above each value."""
    found = [each for each in _signed(goal) if each.node.kind == "binder" and each.node.text in _EXTREMES]
    sign, (left, right) = goal.formula.text, goal.formula.parts
    if sign == "=" and len(found) == 2 and found[0].node.text in _EXTREMES:
        halves = [goal.about(left, r"\le", right), goal.about(right, r"\le", left)]
        yield Reduction("Neither side is above the other", halves)
    if sign != r"\le":
        return
    bounded = [each for each in found if each.is_negated == (each.node.text == r"\min")]
    inner: Goal | None = goal
    if bounded and _is_fresh(fold := bounded[0].node, goal):
        inner = _put(goal.inside(fold), bounded[0], fold.parts[-1])
    signs: list[Goal] = []
    for each in (each for each in found if each not in bounded):
        if any(part.text in _EXTREMES for x in each.cofactors for part in trees.walk(x)):
            return
        if inner and (value := _attained(each.node, inner)) and (simpler := _put(inner, each, value)):
            inner, signs = simpler, signs + inner.signs(each.cofactors)
    if inner and inner != goal:
        yield Reduction("An extreme is compared with its values", [inner, *signs])


def _attained(extreme: Node, goal: Goal) -> Node | None:
    """One of its values: at a variable that runs over the same range, or one that the goal has elsewhere."""
    for fold in reversed(goal.entered):
        if fold.text != r"\int" and (body := _body_like(extreme, fold)):
            return body
    (variable, *others), body = extreme.parts[0].parts, extreme.parts[-1]
    if others or not trees.has_unstated_range(extreme) or re.fullmatch("[ijk]", variable.text):
        return None
    parts = set(trees.walk(goal.formula))
    taken = {variable.text, *(x for fold in goal.entered for x in letters(fold.parts[0]))}
    points = (x for x in trees.symbols(goal.formula) if x.kind != "call" and taken.isdisjoint(letters(x)))
    values = (trees.replaced(body, {variable: point}) for point in points)
    return next((x for x in values if x in parts and variable.text not in letters(x) and x != body), None)


def _is_chance(node: Node) -> bool:
    return node.kind == "call" and node.parts[0].text == r"\mathbb{P}" and len(node.parts) == 2


def _by_bounds(goal: Goal, is_random: IsRandom) -> Iterator[Reduction]:
    sign, (left, right) = goal.formula.text, goal.formula.parts
    if _is_chance(left) and len(event := _relations(left.parts[1])) == 1:
        yield from _by_events(goal, event[0], is_random)
    if sign != r"\le":
        return
    is_root = left.kind == "power" and left.parts[1:] == right.parts[1:] == (
        Node("frac", "", (UNIT, trees.TWO)),
    )
    is_rising = left.kind == "function" and left.text in (r"\log", r"\exp")
    if left[:2] == right[:2] and (is_root or is_rising):
        yield Reduction("The function is increasing", [goal.about(left.parts[0], sign, right.parts[0])])
    for each in _signed(goal):
        if (bound := _jensen(each, goal)) and (simpler := _put(goal, each, bound[0])):
            reason = "By Jensen's inequality" if bound[0].kind == "mean" else "By the triangle inequality"
            yield Reduction(reason, [simpler, *bound[1:], *goal.signs(each.cofactors)])  # type: ignore[list-item]


def _by_events(goal: Goal, event: Node, is_random: IsRandom) -> Iterator[Reduction]:
    sign, bound = goal.formula.text, goal.formula.parts[1]
    on_it = replace(goal, given=(*goal.given, event))
    if _is_chance(bound) and len(other := _relations(bound.parts[1])) == 1:
        goals = [replace(on_it, formula=other[0])]
        if sign == "=":
            goals.append(replace(goal, formula=event, given=goal.given + other))
        yield Reduction("One event implies the other", goals)
    mean = next((each for each in _means(bound) if each.parts[:2] == (NOTHING, NOTHING)), None)
    if sign == r"\le" and mean and (sides := _terms_of(relation(UNIT, sign, bound), mean, is_random)):
        yield Reduction("By Markov's inequality", [on_it.about(*sides), goal.about(ZERO, *sides[1:])])


def _jensen(occurrence: Occurrence, goal: Goal) -> tuple[Node, *tuple[Goal, ...]] | None:
    """The fold of a function for that function of the fold, if that is a bound, and what it needs."""
    node = occurrence.node
    if node.kind not in ("abs", "norm", "function", "power") or not (parts := factors(node.parts[0])):
        return None
    *scales, fold = parts
    is_norm = node.kind == "abs" or (node.kind == "norm" and node.text in ("", "1", "2", "F", r"\infty"))
    if (
        not _is_linear(fold, r"\le")
        or (fold.kind != "mean" and not is_norm)
        or (scales and fold.kind == "mean")
    ):
        return None
    if any(letters(each) & letters(fold.parts[0]) for each in scales):
        return None
    value = node._replace(parts=(product([*scales, fold.parts[-1]]), *node.parts[1:]))
    exponent = node.parts[1] if node.kind == "power" else None
    if not occurrence.is_negated:
        return (with_body(fold, value),) if is_norm or node.text == r"\exp" or exponent == trees.TWO else None
    if exponent == Node("frac", "", (UNIT, trees.TWO)):
        return with_body(fold, value), goal.about(ZERO, r"\le", fold.parts[-1])
    is_defined = node.text == r"\log" and value in trees.walk(goal.formula)
    return (with_body(fold, value),) if is_defined else None


def _by_triangle(goal: Goal) -> Iterator[Reduction]:
    """‖x‖ ≤ a‖y‖ + b‖z‖, as x is ±ay ± bz."""
    sign, (left, right) = goal.formula.text, goal.formula.parts
    terms = [factors(each) for each in summands(right)]
    if sign != r"\le" or left.kind not in ("norm", "abs") or not 1 < len(terms) <= MAX_TRIANGLE:
        return
    if left.text == "0" or not all(each and each[-1][:2] == left[:2] for each in terms):
        return
    vectors = [product([*each[:-1], each[-1].parts[0]]) for each in terms]
    signs = [sign for each in terms for sign in goal.signs(each[:-1])]
    for flips in pairs_of((False, True), repeat=len(terms)):
        parts = [negated(each) if flip else each for each, flip in zip(vectors, flips, strict=True)]
        yield Reduction("By the triangle inequality", [goal.about(left.parts[0], "=", total(parts)), *signs])
