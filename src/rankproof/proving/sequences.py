"""Take a hypothesis on all indices or values where a goal needs it, and use induction."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..theory.kernel import Refused
from ..theory.kernel.formulas import limits
from ..theory.operators import (
    Add,
    All,
    AtMost,
    AtPoint,
    Equal,
    Every,
    Exp,
    Fold,
    Layers,
    Member,
    Onward,
    Pow,
    Prod,
    Sum,
    positive,
)
from ..theory.operators.families import offset
from ..theory.terms import SCALAR, Lambda, Size, Symbol, Term, fresh, number, substitute, walk
from .forms import closed_parts, factors, hole_at, opened
from .ranges import peel, plain, tidied
from .sums import at_one, by_induction

if TYPE_CHECKING:
    from .prover import Prover

MAX_STEPS = 4  # of a recurrence that are written out


def by_hypotheses(prover: "Prover", goal: Term, depth: int) -> bool:
    """State what is known of the goal's members and points, and write out the latest member."""
    parts: list[Term] = [part for part in closed_parts(goal) if isinstance(part, Member | AtPoint)]
    for fact in prover.known(stated=True):
        for place in dict.fromkeys(_values(fact, parts)):
            _specialize(prover, fact, place)
    equations = (each for each in prover.known(stated=True) if each.op is Equal)
    key = prover.proof.normal.key
    values = {
        key(each.args[0]): each.args[1] for each in equations if isinstance(each.args[0], Member | AtPoint)
    }
    others = parts + _supposed(prover)
    for part in sorted(parts, key=lambda part: -_height(part, others)):
        if (value := values.get(key(part))) is not None and _is_simpler(part, value, others):
            return prover.by_substitution(goal, [Equal(part, value)], depth)
    return False


def _supposed(prover: "Prover") -> list[Term]:
    """The parts of what a step of an induction starts from."""
    return [
        part
        for each in prover.proof.theorems
        if each.rule == "supposition"
        for part in closed_parts(each.formula)
    ]


def _values(fact: Term, parts: list[Term]) -> Iterator[Term]:
    """For the variable of a hypothesis."""
    if isinstance(fact, Every) and len(fact.variables) == 1:
        yield from (
            part.args[1]
            for part in parts
            if part.args[1].shape == fact.variable.shape and not part.args[1].whole
        )
    if isinstance(fact, All | Onward):
        for own in (each for each in walk(fact.body) if isinstance(each, Member)):
            if (step := offset(own.args[1], fact.variable)) is not None:
                yield from (plain(part.args[1] - step) for part in parts if part.args[0] is own.args[0])


def _specialize(prover: "Prover", fact: Term, value: Term) -> None:
    assert isinstance(fact, All | Onward | Every)
    formula = tidied(fact.body_at(value))
    if formula in prover.known(stated=True) or not all(
        prover.establish(each, 0) for each in limits(fact, value)
    ):
        return
    if prover.defined(fact.body_at(value), 1) and prover.defined(formula, 1):
        prover.proof.specialize(fact, value)
        prover.proof.algebra(formula)
        prover.state(formula)


def _height(part: Term, parts: list[Term]) -> int:
    """By how many steps a member lies above the earliest that can be compared with it."""
    if not isinstance(part, Member):
        return 0
    steps = (offset(part.args[1], other.args[1]) for other in parts if isinstance(other, Member))
    height = max((step for step in steps if step is not None), default=0)
    return max(height, offset(part.args[1], number(part.family.first)) or 0)


def _is_simpler(part: Term, value: Term, parts: list[Term]) -> bool:
    """A recurrence is followed down to the earliest member that the goal has, and no further."""
    if part in set(walk(value)):
        return False
    earlier = (offset(part.args[1], each.args[1]) for each in walk(value) if isinstance(each, Member))
    return not isinstance(part, Member) or not any(earlier) or 0 < _height(part, parts) <= MAX_STEPS


def by_recursion(prover: "Prover", goal: Term, depth: int) -> bool:
    """Induction on a whole number that stands in an index, a limit or an exponent of the goal."""
    places = [part.args[1] for part in walk(goal) if isinstance(part, Member | Fold)]
    places += [part.args[1] for part in walk(goal) if isinstance(part, Pow) and not part.scalar]
    counts = {symbol for place in places for symbol in place.free & goal.free if symbol.whole}
    counts -= {symbol for symbol in counts for part in walk(goal) if Size.of(symbol.name) in part.shape}
    for count in sorted(counts, key=repr) if not prover.proof.range else ():
        for start in map(number, (0, 1, 2)):
            base = tidied(substitute(goal, {count: start}))
            if prover.establish(AtMost(start, count), 0) and prover.samples.allow(base):
                with contextlib.suppress(Refused):
                    if _peeled(prover, base, depth) and _steps(prover, goal, count, start, depth):
                        return True
    return False


def by_potential(prover: "Prover", goal: Term, depth: int) -> bool:
    """a_K ≤ q_0 / K, as K a_K + q_K ≤ q_0 by induction, and no q_K is negative."""
    value, bound = goal.args
    parts = list(closed_parts(bound))
    starts = [part for part in parts if isinstance(part, Member) and not part.args[1].free]
    counts = {part.args[1] for part in closed_parts(value) if isinstance(part, Member)} & bound.free
    if len(counts) != 1 or not starts or prover.proof.range or any(isinstance(part, Fold) for part in parts):
        return False
    (count,) = counts
    initial = at_one(prover, bound, count)
    final = opened(initial, {each: Member(each.args[0], count) for each in starts})
    steps = [Equal(count * bound, initial), positive(final), AtMost(count * value + final, initial)]
    if not all(prover.samples.allow(each) and prover.defined(each, 2) for each in steps):
        return False
    is_shown = all(prover.establish(each, 2) for each in steps[:2]) and by_recursion(prover, steps[2], depth)
    return is_shown and bool(prover.proof.arithmetic(goal, [*steps, AtMost(number(1), count)]))


def _steps(prover: "Prover", goal: Term, count: Symbol, start: Term, depth: int) -> bool:
    index = fresh(count, goal)  # the count itself may also number a family
    inner = prover.within(plain(start + 1), count, "k", Lambda(index, substitute(goal, {count: index})))
    step = substitute(goal, {count: inner.proof.range[0]})
    before = tidied(substitute(goal, {count: inner.proof.range[0] - 1}))
    if inner.defined(before, 1):
        inner.state(before)
    is_shown = inner.defined(step, depth - 1) and (
        _by_contraction(inner, step, before, depth) or _peeled(inner, step, depth)
    )
    return is_shown and bool(prover.proof.recur(inner.proof))


def _peeled(prover: "Prover", goal: Term, depth: int) -> bool:
    """Prove a case of an induction, with the last term of each sum or product apart."""
    if not prover.defined(goal, depth - 1):
        return False
    equations = []
    for fold in (part for part in closed_parts(goal) if isinstance(part, Sum | Prod | Layers)):
        is_running = bool(prover.proof.range) and prover.proof.range[0] in fold.last.free
        if (is_running or not fold.last.free) and (equation := peel(prover, fold)):
            equations.append(_with_factor_out(prover, equation) if is_running else equation)
    for power in (part for part in closed_parts(goal) if isinstance(part, Pow)):
        base, exponent = power.args
        if prover.proof.range and prover.proof.range[0] in exponent.free:
            equation = Equal(power, base * base ** plain(exponent - 1))
            equations += [equation] if prover.establish(equation, 2) else []
    prover.samples.believe(goal)
    return prover.by_substitution(goal, equations, depth) if equations else prover.establish(goal, depth)


def _with_factor_out(prover: "Prover", peeling: Term) -> Term:
    """In Σ_t A^{k−t} g_t, the earlier terms are A times the sum of one step before."""
    (fold, value), index = peeling.args, prover.proof.range[0]
    rest = value.args[0] if value.op is Add else None
    if not isinstance(rest, Sum) or index not in rest.body.free:
        return peeling
    before = rest.rebuilt(*rest.args[:2], substitute(rest.function, {index: index - 1}))
    for part in walk(rest.body):
        if isinstance(part, Pow) and index in part.args[1].free:
            factor = part.args[0]
        elif isinstance(part, Layers) and part.last is index:
            factor = part.body_at(index)
        else:
            continue
        if prover.defined(before, 2) and by_induction(prover, shorter := Equal(rest, factor * before), 3):
            hole = hole_at(0, rest.shape)
            prover.proof.replace(Equal(fold, hole + value.args[1]), [(hole, Equal(*shorter.args[::-1]))])
            return Equal(fold, factor * before + value.args[1])
    return peeling


def _by_contraction(prover: "Prover", goal: Term, before: Term, depth: int) -> bool:
    """a_k ≤ ρᵏ b from a_{k−1} ≤ ρᵏ⁻¹ b, as a_k ≤ ρ a_{k−1}."""
    index = prover.proof.range[0]
    powers = [
        part
        for part in closed_parts(goal)
        if isinstance(part, Pow | Exp) and part.scalar and index in part.args[-1].free
    ]
    if goal.op is not AtMost or len(powers) != 1 or powers[0] not in factors(goal.args[1])[0]:
        return False
    power, earlier = powers[0], substitute(powers[0], {index: index - 1})
    growth = prover.words.term(prover.words.poly(power.args[-1] - earlier.args[-1]), SCALAR)
    rate = (
        power.args[0] if growth is number(1) and power.op is Pow else power.rebuilt(*power.args[:-1], growth)
    )
    steps = [
        AtMost(goal.args[0], rate * before.args[0]),
        positive(rate),
        Equal(power, rate * earlier),
    ]
    is_ready = all(map(prover.samples.allow, steps)) and all(prover.establish(each, depth) for each in steps)
    return is_ready and bool(prover.proof.arithmetic(goal, [before, *steps]))
