"""A claim at a few cases in floating point, and then, if it holds there, before the prover."""

import contextlib
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..model.evidence import ProofStep
from ..proving import steps
from ..proving.samples import Samples
from ..refuting import newton, witnesses
from ..refuting.draws import Values, generic
from ..refuting.floats import Floats, TooLarge
from ..refuting.margins import is_strict, violation
from ..refuting.space import NOISE, Sizes, Space, picked
from ..theory.classical import LIBRARY
from ..theory.exact.enclosures import Unclear, Undefined
from ..theory.kernel import Proof, Refused, Theorem
from ..theory.kernel.certificates import needed
from ..theory.notation import Statement
from ..theory.notation.tokens import letter_of
from ..theory.operators import Equal, Loewner, Relation
from ..theory.terms import Symbol, Term, Unreadable, conditions
from .findings import Case
from .frugal import EFFORT, Frugal

CASES = 192
CLEAR = 1e-6  # a relative violation that is no rounding
_SIZES = ((3, 2), (3, 3), (2, 3), (1, 3), (3, 1), (4, 2))  # for the whole numbers, in turns
_OF_ANY_SIGN = set("abuvwxyz")
_SHOWN = 24  # cases


@dataclass(frozen=True)
class Batch:
    """Cases that meet the hypotheses."""

    sizes: Sizes
    free: Values
    at: Floats


class Trial:
    def __init__(self, claim: Statement) -> None:
        self.claim, self.goal = claim, claim.conclusions[0]
        self.space = Space(claim)

    def _choices(self) -> list[Sizes]:
        names = self.space.integers
        choices = [{name: pair[k % 2] for k, name in enumerate(names)} for pair in _SIZES]
        choices = list({tuple(each.values()): each for each in choices}.values())
        return self.space.allowed(choices) or self.space.sizes(np.random.default_rng(0), 12)[:1]

    @np.errstate(all="ignore")
    def _drawn(self, sizes: Sizes, count: int) -> Batch | None:
        """Half of the cases are generic. The others are small whole numbers, at which sides often tie."""
        space, rng = self.space, np.random.default_rng(0)
        free = generic(space.plan.free, sizes, count, rng)
        for term, value in free.items():
            if term.scalar:  # parameters are mostly meant to be positive
                value[::2] = abs(value[::2])
            value[count // 2 :] = np.clip(np.round(1.3 * value[count // 2 :]), -2, 3)
        if space.plan.equations and free:
            free = newton.settled(space, sizes, free, space.plan.equations)
        at = space.at(sizes, free)
        kept = space.admitted(at) & np.isfinite(at.full(violation(at, self.goal))[:, 0, 0])
        if not kept.any():
            return None
        failing = kept & (at.full(violation(at, self.goal))[:, 0, 0] > CLEAR)
        kept &= (
            (np.cumsum(kept) <= CASES // 2)
            | (np.cumsum(kept[::-1]) <= CASES // 2)[::-1]
            | (failing & (np.cumsum(failing) <= 8))
        )
        values = {s: at.full(value)[kept] for s, value in at.values.items() if isinstance(s, Symbol)}
        free = {term: value[kept] for term, value in free.items()}
        return Batch(sizes, free, Floats(np, values, sizes, int(kept.sum())))

    @cached_property
    def batch(self) -> Batch | None:
        """Where some hypotheses are met only by chance, many cases are drawn."""
        count = CASES * (8 if len(self.space.plan.tested) > 1 and not self.space.plan.equations else 1)
        with contextlib.suppress(TooLarge):
            return next(filter(None, (self._drawn(sizes, count) for sizes in self._choices()[:2])), None)
        return None

    @cached_property
    def lines(self) -> Batch | None:
        """With all sizes 1, where bounds such as that of Cauchy and Schwarz are attained."""
        choices = self.space.allowed([dict.fromkeys(self.space.integers, 1)])
        return self._drawn(choices[0], CASES) if choices and self.space.integers else None

    def batches(self) -> Iterator[Batch]:
        yield from filter(None, [self.batch])
        if self.goal.op is not Equal and self.lines:
            yield self.lines

    @property
    def fails_plainly(self) -> bool:
        """Authors seldom say that a parameter is positive, or is small or large. So it must fail at such too."""
        if not self.batch:
            return False
        at = self.batch.at
        names = (x for x in self.goal.free if x.scalar and x.numeric and not x.whole and "(" not in x.name)
        values = {x: at.full(at(x))[:, 0, 0] for x in names}
        positive = [value > 0 for x, value in values.items() if letter_of(x.name) not in _OF_ANY_SIGN]
        failing = np.all([self.failures, *positive], axis=0)
        if self.goal.op is Equal or not failing.any():
            return bool(failing.any())
        ranges = (each for value in values.values() for each in ((value > 0) & (value < 1), value > 1))
        return all((self.failures & each).any() for each in ranges if each.sum() > _SHOWN // 2)

    @cached_property
    def failures(self) -> np.ndarray:
        return fails(self.batch, self.goal) if self.batch else np.zeros(0, dtype=bool)

    @property
    def holds(self) -> bool:
        """Some case meets the hypotheses, and the goal fails at none."""
        return self.batch is not None and not self.failures.any()

    def proved(self) -> Theorem | None:
        if not self.batch or not self.holds:
            return None
        batch = self.batch
        rows = np.linspace(0, batch.at.count - 1, min(batch.at.count, 2 * _SHOWN)).astype(int)
        values = {
            s: value[rows] for s, value in batch.at.values.items() if isinstance(s, Symbol) and not s.whole
        }
        samples = Samples([Floats(np, values, batch.sizes, len(rows))])
        with contextlib.suppress(Refused, Unreadable):
            proof = Proof(self.claim, LIBRARY)
            if Frugal(proof, lambda: samples).prove(self.goal, EFFORT):
                return proof.algebra(self.goal)
        return None

    def counterexample(self) -> Case | None:
        """The simplest case that fails, confirmed in exact arithmetic."""
        for batch in self.batches():
            failing = np.flatnonzero(fails(batch, self.goal))
            bulk = sum((abs(value) + 9 * (value % 1 != 0)).sum((1, 2)) for value in batch.free.values())
            for row in sorted(failing, key=lambda row: bulk[row] if batch.free else 0)[:4]:
                with contextlib.suppress(Undefined, Unclear):
                    point = picked(batch.sizes, batch.free, np.zeros(batch.at.count), row)
                    if found := self.space.confirm(self.space.case(point)):
                        shown = witnesses.witness(found)
                        sides = shown.shown_left, shown.shown_right
                        is_mirrored = isinstance(self.goal, Relation) and self.goal.mirrored
                        values = {name.strip("$"): value for name, value in shown.shown.items()}
                        return Case(values, *(sides[::-1] if is_mirrored else sides))
        return None


@np.errstate(all="ignore")
def margins(batch: Batch, formula: Term) -> np.ndarray:
    """By how much it fails at each case. Where both sides are all but zero, they count as equal."""
    at = batch.at
    margin = at.full(violation(at, formula))[:, 0, 0]
    if not isinstance(formula, Relation) or formula.strict:
        return margin
    bulk = at.full(sum(at.length(at(each)) for each in formula.args))[:, 0, 0]
    return np.where(bulk < CLEAR, 0.0, margin)


def fails(batch: Batch, formula: Term) -> np.ndarray:
    margin = margins(batch, formula)
    return margin > (-NOISE if is_strict(formula) else CLEAR)


def is_identity(claim: Statement) -> Theorem | None:
    """By the kernel's normal form alone."""
    with contextlib.suppress(Refused):
        proof = Proof(claim, LIBRARY)
        return proof.theorem(claim.conclusions[0]) and proof.algebra(claim.conclusions[0])
    return None


def grounds(theorem: Theorem, facts: dict[int, Term]) -> list[int]:
    """The positions of the facts on which a theorem rests."""
    proof, kept = theorem.proof, needed([theorem])
    formulas = {each.formula for each in kept}
    symmetric = {symbol for formula in formulas for symbol in formula.free} & proof.normal.symmetric
    taken = {each.formula for each in kept if each.rule in ("hypothesis", "domain")}
    return [
        position
        for position, fact in facts.items()
        if fact in taken or _makes_symmetric(fact, symmetric) or _lends_domain(fact, taken, theorem, facts)
    ]


def _makes_symmetric(fact: Term, symbols: set[Symbol]) -> bool:
    """The normal form uses such a fact without a step."""
    if isinstance(fact, Loewner):
        return bool(symbols & set(fact.args))
    return isinstance(fact, Equal) and any(set(fact.args) == {symbol, symbol.T} for symbol in symbols)


def _lends_domain(fact: Term, taken: set[Term], theorem: Theorem, facts: dict[int, Term]) -> bool:
    """Whether the proof takes for granted a condition that only this fact's being defined gives."""
    given = conditions(theorem.formula, *(each for each in facts.values() if each in taken))
    return any(condition in taken and condition not in given for condition in conditions(fact))


def written(claim: Statement, theorem: Theorem) -> list[ProofStep]:
    return steps.steps(claim, [theorem], {})
