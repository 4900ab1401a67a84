"""A claim at a few cases in floating point, and then, if it holds there, before the prover."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..model.evidence import ProofStep, Witness
from ..proving import steps
from ..proving.frugal import EFFORT, Frugal
from ..proving.prover import Prover
from ..proving.samples import Samples
from ..refuting import witnesses
from ..refuting.floats import Floats, TooLarge
from ..refuting.shrinking import shrunk
from ..refuting.space import Space, picked
from ..theory.classical import LIBRARY
from ..theory.exact.enclosures import Unclear, Undefined
from ..theory.kernel import Proof, Refused, Theorem
from ..theory.kernel.certificates import needed
from ..theory.notation import Statement
from ..theory.notation.tokens import letter_of
from ..theory.operators import Equal, Loewner, Relation
from ..theory.terms import Symbol, Term, Unreadable, conditions
from .batches import Batch, at_edge, drawn, sizes_to_try
from .findings import Case
from .sizes import UNNAMED

OF_ANY_SIGN = set("abuvwxyz")
_SAMPLES = 48  # cases that steer the prover
_LAST_EFFORT = 0.12  # relative to that of `check`
_MANY = 16  # cases, among which one that fails can be expected


class Trial:
    def __init__(self, claim: Statement) -> None:
        self.claim, self.goal = claim, claim.conclusions[0]
        self.space = Space(claim)

    @cached_property
    def batch(self) -> Batch | None:
        """None if no case is found that meets the hypotheses."""
        with contextlib.suppress(TooLarge):
            return next(filter(None, (drawn(self.space, sizes) for sizes in sizes_to_try(self.space))), None)
        return None

    @cached_property
    def _edge(self) -> Batch | None:
        return self.batch and at_edge(self.space, self.batch)

    @cached_property
    def _lines(self) -> Batch | None:
        """With all sizes 1, where bounds such as that of Cauchy and Schwarz are attained."""
        choices = self.space.allowed([dict.fromkeys(self.space.integers, 1)])
        return drawn(self.space, choices[0]) if choices and self.space.integers else None

    def batches(self) -> Iterator[Batch]:
        """An inequality is also tried where it may be tight."""
        yield from filter(None, [self.batch])
        if self.batch and self.goal.op is not Equal:
            yield from filter(None, [self._edge])
            yield from filter(None, [self._lines])

    @cached_property
    def holds(self) -> bool:
        """Some case meets the hypotheses, and the goal fails at none."""
        if self.batch is None or self.batch.fails(self.goal).any():
            return False
        return not any(batch.fails(self.goal).any() for batch in self.batches())

    @property
    def fails_plainly(self) -> bool:
        """Authors seldom say that a parameter is positive, small or large. So it must fail at such too."""
        if not self.batch:
            return False
        batches = [self.batch] if self.batch.fails(self.goal).sum() > _MANY else list(self.batches())
        failing = np.concatenate([batch.fails(self.goal) for batch in batches])
        names = (x for x in self.goal.free if x.scalar and x.numeric and not x.whole and "(" not in x.name)
        values = {x: np.concatenate([batch.value(x)[:, 0, 0] for batch in batches]) for x in names}
        positive = [value > 0 for x, value in values.items() if letter_of(x.name) not in OF_ANY_SIGN]
        if not np.all([failing, *filter(np.any, positive)], axis=0).any():
            return False
        ranges = (each for value in values.values() for each in ((value > 0) & (value < 1), value > 1))
        return (
            self.goal.op is Equal
            or failing.sum() < _MANY // 2
            or all((failing & each).any() for each in ranges if each.sum() > _MANY)
        )

    def neutral_scalars(self) -> Iterator[Symbol]:
        """Those with which, if they are 1, the goal fails at no case that still meets the hypotheses."""
        if not (batch := self.batch):
            return
        values = {x: batch.value(x) for x in list(batch.at.values) if isinstance(x, Symbol) and not x.whole}
        for x in (x for x in values if x.numeric and x.scalar and x in self.goal.free):
            at = Floats(np, values | {x: np.ones_like(values[x])}, batch.sizes, batch.at.count)
            is_met = self.space.admitted(at)
            if not (replace(batch, at=at).fails(self.goal) & (is_met | ~is_met.any())).any():
                yield x

    def proved(self, *, is_last_try: bool = False) -> Theorem | None:
        """At the last try, the goal gets all of the prover's methods."""
        if not (batch := self.batch) or not self.holds:
            return None
        rows = np.linspace(0, batch.at.count - 1, min(batch.at.count, _SAMPLES)).astype(int)
        values = {
            x: batch.value(x)[rows] for x in list(batch.at.values) if isinstance(x, Symbol) and not x.whole
        }
        samples = Samples([Floats(np, values, batch.sizes, len(rows))])
        with contextlib.suppress(Refused, Unreadable):
            proof = Proof(self.claim, LIBRARY)
            prover, effort = (Prover, _LAST_EFFORT) if is_last_try else (Frugal, EFFORT)
            if prover(proof, lambda: samples).prove(self.goal, effort):
                return proof.algebra(self.goal)
        return None

    def counterexample(self) -> Case | None:
        """The simplest case that fails, confirmed in exact arithmetic."""
        for batch in self.batches():
            sizes = ((abs(value) + 9 * (value % 1 != 0)).sum((1, 2)) for value in batch.free.values())
            bulk = sum(sizes, np.zeros(batch.at.count))
            for row in sorted(np.flatnonzero(batch.fails(self.goal)), key=bulk.__getitem__)[:4]:
                with contextlib.suppress(Undefined, Unclear):
                    point = picked(batch.sizes, batch.free, bulk, int(row))
                    if found := self.space.confirm(self.space.case(point)):
                        simple = shrunk(self.space, point, found, np.random.default_rng(0))[1]
                        return case_of(witnesses.witness(simple), self.goal)
        return None


def case_of(witness: Witness, goal: Term) -> Case:
    """With the sides in the order in which they are written."""
    sides = witness.shown_left, witness.shown_right
    values = {name.strip("$"): value for name, value in witness.shown.items()}
    values = {name: value for name, value in values.items() if not UNNAMED.fullmatch(name)}
    return Case(values, *(sides[::-1] if isinstance(goal, Relation) and goal.mirrored else sides))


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
