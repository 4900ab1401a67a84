"""Whether a step follows: from no facts if it can, else from definitions and assumptions, else from more."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice

from ..model.evidence import ProofStep
from ..theory.terms import Symbol, substitute
from . import trials
from .findings import Case
from .problems import Problem, claim_of
from .scopes import defined_by
from .selection import is_bound
from .trees import latex
from .trials import Trial

MAX_ATTEMPTS = 2  # of the prover, for one step
MAX_LAST = 70  # operations in a goal and its facts, beyond which it gets no last try


@dataclass(frozen=True)
class Derived:
    used: list[int]  # positions among the question's premises
    proof: list[ProofStep]


class Derivation:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._trials: dict[tuple[int, ...], Trial] = {}
        trees = problem.trees
        self.setting = [at for at, tree in trees.items() if tree.kind != "relation" or is_bound(tree)]
        defined: set[object] = set()
        self.definitions = []
        for at, tree in trees.items():
            if (symbol := defined_by(tree)) and symbol not in defined and at not in self.setting:
                defined.add(symbol)
                self.definitions.append(at)
        self.relations = [at for at in trees if at not in (*self.setting, *self.definitions)]

    def trial(self, *groups: list[int]) -> Trial:
        positions = tuple(sorted(at for group in groups for at in group))
        if positions not in self._trials:
            self._trials[positions] = Trial(self.problem.claim(positions))
        return self._trials[positions]

    @cached_property
    def usable(self) -> list[int] | None:
        """As many of the facts as some case meets together. None if the step is defined at no case."""
        base = [*self.setting, *self.definitions]
        choices = [
            *([*base, *self.relations[:count]] for count in (len(self.relations), 2, 1, 0)),
            self.setting,
            [],
        ]
        return next((each for each in choices if self.trial(each).batch), None)

    @property
    def widest(self) -> Trial | None:
        return None if self.usable is None else self.trial(self.usable)

    def _promising(self) -> Iterator[list[int]]:
        """Sets of facts under which no case fails, the smallest first."""
        usable = self.usable or []
        trees, far = self.problem.trees, self.problem.far
        bounds = [at for at in usable if at in self.setting and trees[at].kind == "relation"]
        setting = [at for at in usable if at in self.setting]
        definitions = [at for at in usable if at in self.definitions and at not in far]
        relations = [at for at in usable if at in self.relations]
        few = [bounds, bounds + definitions, *([*bounds, at] for at in relations[:2]), setting]
        yield from islice((each for each in few if self.trial(each).holds), 1)
        kept = list(usable)
        for at in sorted(set(usable) - set(bounds), key=lambda at: (at not in far, at in relations, -at)):
            if self.trial(fewer := [each for each in kept if each != at]).holds:
                kept = fewer
        yield kept
        yield usable

    def holds_by_hunches(self) -> bool:
        """Whether no case fails if, say, a matrix is still as symmetric as it was in another section."""
        read = self.problem
        facts = [read.facts[at] for at in self.usable or ()]
        if not read.hunches:
            return False
        trial = Trial(claim_of(read.goal, [*facts, *read.hunches]))
        return trial.batch is None or trial.holds

    def counterexample(self, used: list[int]) -> Case | None:
        """It fails under all facts in floating point, unless its repair uses none.

        Few equations have rational solutions, so the exact case may meet only the conditions and `used`.
        """
        facts = list(self.problem.facts)
        own = [at for at in used if at in facts and at not in self.setting]
        if not self.trial(facts if used else self.setting).batch:
            return None
        found = (self.trial(each).counterexample() for each in (facts, self.setting + own, own))
        return next(filter(None, found), None)

    def identity(self) -> Derived | None:
        bare = self.problem.claim([])
        if (theorem := trials.is_identity(bare)) and (not bare.domain or self.trial([]).batch):
            proof = trials.written(bare, theorem)
            if len(proof) == 1:  # its sums and means are then as the author has them
                proof = [replace(proof[0], latex=latex(self.problem.formula))]
            return Derived(list(self.problem.written_out), proof)
        return None

    @property
    def is_defined(self) -> bool:
        """At some case that meets its conditions."""
        return not self.problem.claim([]).domain or self.trial(self.setting).batch is not None

    @property
    def holds(self) -> bool:
        """At the cases that meet its facts."""
        return self.widest is not None and self.widest.holds

    def derived(self, *, is_last_try: bool = False) -> Derived | None:
        if not self.is_defined:
            return None
        if identity := self.identity():
            return identity
        if not self.holds:
            return None
        for positions in islice(_distinct(self._promising()), 1 if is_last_try else MAX_ATTEMPTS):
            size = sum(
                each.nodes for each in (self.problem.goal, *map(self.problem.facts.__getitem__, positions))
            )
            if is_last_try and size > MAX_LAST:
                return None
            if derived := self._proved(positions, is_last_try):
                return replace(derived, used=sorted([*derived.used, *self.problem.written_out]))
        return None

    def _proved(self, positions: list[int], is_last_try: bool) -> Derived | None:
        """A definition is written out in the other relations too, which the prover would not do."""
        facts = {at: self.problem.facts[at] for at in positions}
        trial, written_out = self.trial(positions), list[int]()
        goal = self.problem.goal
        for at in (at for at in positions if at in self.definitions):
            symbol, value = facts[at].args
            others = [facts[each] for each in facts if each != at and each in self.relations]
            if (
                isinstance(symbol, Symbol)
                and not symbol.whole
                and any(symbol in each.free for each in others)
            ):
                facts = {k: substitute(fact, {symbol: value}) for k, fact in facts.items() if k != at}
                goal = substitute(goal, {symbol: value})
                written_out.append(at)
        if written_out:
            trial = Trial(claim_of(goal, facts.values()))
        if not (theorem := trial.proved(is_last_try=is_last_try)):
            return None
        return Derived([*trials.grounds(theorem, facts), *written_out], trials.written(trial.claim, theorem))


def _distinct(choices: Iterator[list[int]]) -> Iterator[list[int]]:
    seen = []
    for each in choices:
        if set(each) not in seen:
            seen.append(set(each))
            yield each
