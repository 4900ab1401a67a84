"""Whether a step follows: from no facts if it can, else from definitions and assumptions, else from more."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..model.evidence import ProofStep
from . import trials
from .findings import Case
from .problems import Claim, Problem
from .scopes import defined_by
from .selection import is_bound
from .trials import Trial

MAX_ATTEMPTS = 2  # of the prover, for one step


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
        usable = set(self.usable or ())
        setting, definitions, relations = (
            [at for at in group if at in usable] for group in (self.setting, self.definitions, self.relations)
        )
        smaller = [setting, setting + definitions]
        smaller += [[*setting, *own, at] for at in relations[:3] for own in ([], definitions)]
        smaller.sort(key=lambda positions: bool(self.problem.far.intersection(positions)))
        seen: list[Trial] = []
        for positions in (*smaller, sorted(usable)):
            if (trial := self.trial(positions)) not in seen and trial.holds:
                seen.append(trial)
                yield positions

    def holds_by_hunches(self) -> bool:
        """Whether no case fails if, say, a matrix is still as symmetric as it was in another section."""
        read = self.problem
        facts = [read.facts[at] for at in self.usable or ()]
        if not read.hunches:
            return False
        trial = Trial(Claim(read.goal, [*facts, *read.hunches]))
        return trial.batch is None or trial.holds

    def counterexample(self) -> Case | None:
        """It meets all the facts."""
        return self.trial(list(self.problem.facts)).counterexample()

    def identity(self) -> Derived | None:
        bare = self.problem.claim([])
        if (theorem := trials.is_identity(bare)) and (not bare.domain or self.trial([]).batch):
            return Derived(list(self.problem.written_out), trials.written(bare, theorem))
        return None

    def derived(self) -> Derived | None:
        if self.problem.claim([]).domain and not self.trial(self.setting).batch:
            return None  # it is defined at no case that meets its conditions
        if identity := self.identity():
            return identity
        if not self.widest or not self.widest.holds:
            return None
        for _, positions in zip(range(MAX_ATTEMPTS), self._promising(), strict=False):
            trial = self.trial(positions)
            if theorem := trial.proved():
                used = trials.grounds(theorem, {at: self.problem.facts[at] for at in positions})
                return Derived(
                    sorted([*used, *self.problem.written_out]), trials.written(trial.claim, theorem)
                )
        return None
