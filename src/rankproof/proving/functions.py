"""What the classes of a goal's functions give at its points, and the proof that adds such inequalities up."""

import contextlib
import itertools
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ..theory.classical import sets
from ..theory.classical.functions import TIGHT
from ..theory.kernel import Refused
from ..theory.kernel.formulas import instantiation
from ..theory.operators import (
    AtMost,
    AtPoint,
    Below,
    Equal,
    FunctionClass,
    Member,
    Minimizes,
    Projection,
    Slope,
    Smooth,
    positive,
    zero,
)
from ..theory.terms import (
    ONE,
    REAL,
    SCALAR,
    Map,
    Proposition,
    Term,
    Unreadable,
    conditions,
    number,
    substitute,
    walk,
)
from .forms import closed_parts, difference, hole_at, is_scalar_relation, opened
from .matching import Instance
from .words import Poly

if TYPE_CHECKING:
    from .facts import Fact
    from .prover import Prover

MAX_POINTS = 5


def is_concerned(goal: Term) -> bool:
    """Whether it speaks of a function, a sequence or a projection."""
    return any(isinstance(part, AtPoint | Member | Projection) for part in walk(goal))


def points_of(prover: "Prover", *terms: Term) -> dict[Term, list[Term]]:
    """For each function of a vector or a real, where the terms take it, and its stationary points."""
    places = [part for part in closed_parts(*terms) if isinstance(part, AtPoint) and not part.is_curve]
    if prover.proof.supposed:  # a step of an induction says nothing new of x_0
        places = [part for part in places if not _is_fixed_member(part.args[1])]
    flat = [each.args[0] for each in _vanishing(prover)]
    found: dict[Term, dict[object, Term]] = {}
    for function, point in (each.args for each in (*places, *_minimizers(prover), *flat)):
        if point.shape[1] == ONE:
            found.setdefault(function, {}).setdefault(prover.proof.normal.key(point), point)
    return {function: list(points.values())[:MAX_POINTS] for function, points in found.items()}


def _is_fixed_member(point: Term) -> bool:
    return isinstance(point, Member) and not point.args[1].free


def _minimizers(prover: "Prover") -> list[Term]:
    return [each for each in prover.known() if isinstance(each, Minimizes)]


def instances(prover: "Prover", function: Term, points: Sequence[Term]) -> Iterator[Instance]:
    """Each lemma about a function of these classes, at each point or each ordered pair of points."""
    classes = {
        each.op: each
        for each in prover.known()
        if isinstance(each, FunctionClass) and each.args[0] is function
    }
    for name in (name for name in prover.proof.lemmas if name not in sets.THEOREMS):
        lemma = prover.proof.lemmas[name]
        if (constants := _constants(lemma, function, classes)) is None:
            continue
        (own,) = (s for s in lemma.symbols if isinstance(s.sort, Map))
        assert isinstance(own.sort, Map)
        others = {s for s in lemma.symbols if not s.whole and s.name not in constants}
        places = sorted((s for s in others if s.sort == own.sort.argument), key=repr)
        weights = sorted((s for s in others if s.sort == REAL), key=repr)
        if len(places) + len(weights) < len(others) or len(weights) not in (0, len(places)):
            continue
        sizes = dict.fromkeys(lemma.size_names, points[0].shape[0])
        for chosen in itertools.permutations(points, len(places)):
            parts = shares(prover, chosen, points) if weights else []
            values = constants | {
                s.name: v for s, v in zip(places + weights, (*chosen, *parts), strict=False)
            }
            with contextlib.suppress(Refused, Unreadable):
                at = instantiation(lemma, values, sizes)
                premises = tuple(map(at, (*lemma.hypotheses, *lemma.domain)))
                if all(prover.proof.theorem(each) for each in premises if not is_scalar_relation(each)):
                    yield Instance(at(lemma.conclusions[0]), premises, (name, 0, values, sizes))


def shares(prover: "Prover", ends: Sequence[Term], points: Sequence[Term]) -> list[Term]:
    """The factors with which another of the points is a combination of these, if one is."""
    words = prover.words
    letters = [(words.letter(end),) for end in ends]
    for poly in (words.poly(point) for point in points if point not in ends):
        if {word for word, _ in poly} == set(letters):
            owns: list[Poly] = [
                {((), own): c for (word, own), c in poly.items() if word == each} for each in letters
            ]
            return [words.term(own, SCALAR) for own in owns]
    return []


def _constants(
    lemma: Proposition, function: Term, classes: Mapping[type[Term], Term]
) -> dict[str, Term] | None:
    """The values that a lemma's function and the constants of its classes take, if it applies."""
    own = [s for s in lemma.symbols if isinstance(s.sort, Map)]
    wanted = [each for each in lemma.hypotheses if isinstance(each, FunctionClass)]
    if len(own) != 1 or not all(each.op in classes for each in wanted):
        return None
    pairs = (pair for each in wanted for pair in zip(each.args, classes[each.op].args, strict=True))
    return {own[0].name: function} | {repr(ours): theirs for ours, theirs in pairs}


def stationary(prover: "Prover", depth: int) -> list[Term]:
    """The equations ∇f(x) = 0 that are known, with those of Fermat's rule."""
    for function, point in (each.args for each in _minimizers(prover)):
        for instance in instances(prover, function, [point]) if point.shape[1] == ONE else ():
            if instance.formula.op is Equal:
                prover.cite(instance, depth - 1)
    return _vanishing(prover)


def _vanishing(prover: "Prover") -> list[Term]:
    equations = (each for each in prover.known() if each.op is Equal and isinstance(each.args[0], Slope))
    return [
        each for each in equations if each.args[1] is zero(each.args[1].shape) and each.args[0].args[0].scalar
    ]


def facts(prover: "Prover", found: Sequence[Instance], depth: int) -> Iterator["Fact"]:
    """The inequalities among the instances, with 0 for each gradient that vanishes."""
    flat = [Equal(*each.args[::-1]) for each in stationary(prover, depth)]
    pairs = [(hole_at(k, each.args[0].shape), each) for k, each in enumerate(flat)]

    def realize(instance: Instance, context: Term) -> object:
        is_cited = prover.cite(instance, depth - 1)
        return is_cited and (context is instance.formula or prover.proof.replace(context, pairs))

    for instance in found:
        if instance.formula.op is AtMost:
            context = opened(instance.formula, {each.args[1]: hole for hole, each in pairs})
            formula = substitute(context, {hole: each.args[0] for hole, each in pairs})
            yield formula, partial(realize, instance, context)


def at_points(prover: "Prover", goal: Term, depth: int) -> Iterator["Fact"]:
    for function, points in points_of(prover, goal, *_given(prover)).items():
        yield from facts(prover, list(instances(prover, function, points)), depth)


def _given(prover: "Prover") -> list[Term]:
    stated = prover.known(stated=True)
    return [each for each in stated if each.op in (AtMost, Below, Equal) and is_scalar_relation(each)]


def by_interpolation(prover: "Prover", goal: Term, depth: int) -> bool:
    """The goal as a sum of squares and of known inequalities, with weights that may have parameters."""
    from .multipliers import certified  # sympy and the solver are slow to load

    flat = [each for each in stationary(prover, depth) if each.args[0] in set(closed_parts(goal))]
    if flat:
        return prover.by_substitution(goal, flat, depth)
    given = [
        each for each in _given(prover) if any(not part.scalar or is_concerned(part) for part in walk(each))
    ]
    if not any(isinstance(part, Projection) for part in walk(goal)):
        given = [each for each in given if not any(isinstance(part, Projection) for part in walk(each))]
    known: dict[Term, Callable[[], object]] = {AtMost(*each.args): bool for each in given}
    known |= {AtMost(*each.args[::-1]): bool for each in given if each.op is Equal}
    tried: list[list[Term]] = []
    for cited in _stages(prover, points_of(prover, goal, *given)):
        for each in (each for each in cited if not is_concerned(each.formula)):  # such as μ ≤ L
            if each.formula not in prover.known(stated=True) and prover.cite(each, depth - 1):
                prover.state(each.formula)
        offered = known | dict(facts(prover, [each for each in cited if is_concerned(each.formula)], depth))
        if list(offered) in tried:
            continue
        tried.append(list(offered))
        distinct = {prover.proof.key(each): each for each in offered}
        gaps = {difference(*each.args[::-1]): each for each in distinct.values()}
        for parts in certified(prover, difference(*goal.args[::-1]), list(gaps)):
            signs = [positive(weight) for weight, _, _ in parts]
            if all(prover.establish(each, 1) for each in (*conditions(*(q for _, q, _ in parts)), *signs)):
                for formula in (gaps[middle] for _, _, middle in parts if middle in gaps):
                    offered[formula]()
                return bool(prover.proof.squares(goal, parts))
    return False


def _stages(prover: "Prover", points: dict[Term, list[Term]]) -> Iterator[list[Instance]]:
    """The usual inequalities give the plainest proofs. The tight ones, and then more points, give more."""
    found = [each for function, own in points.items() for each in instances(prover, function, own)]
    yield [each for each in found if each.arguments[0] not in TIGHT]
    yield found
    for function, constant in (each.args for each in prover.known() if isinstance(each, Smooth)):
        if 0 < len(own := points.get(function, [])) <= 2:
            least = {each.args[1] for each in _minimizers(prover)}
            steps = [x - number(1) / constant * Slope(function, x) for x in own if x not in least]
            yield found + list(instances(prover, function, own + steps))
