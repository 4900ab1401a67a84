"""What a statement claims, as terms alone."""

from dataclasses import dataclass
from functools import cached_property

from .binding import has_widths, size_names
from .domains import conditions
from .terms import Symbol, Term


@dataclass(frozen=True, eq=False)
class Proposition:
    """Each conclusion holds at all values that meet the hypotheses, wherever that conclusion is defined.

    `ends` has the relation between the two ends of each chain of conclusions. It follows where the whole
    chain is defined, and is also claimed where only the ends are.
    """

    conclusions: tuple[Term, ...]
    hypotheses: tuple[Term, ...]  # with the ranges of whole numbers
    symbols: tuple[Symbol, ...]  # all that a case gives a value, sizes included
    ends: tuple[Term, ...] = ()

    @property
    def claims(self) -> tuple[Term, ...]:
        return self.conclusions + self.ends

    @cached_property
    def domain(self) -> list[Term]:
        """What is taken for granted, so that all that is written is defined."""
        granted = [each for each in conditions(*self.conclusions) if not each.is_owed]
        return list(dict.fromkeys([*conditions(*self.hypotheses), *granted]))

    @cached_property
    def size_names(self) -> set[str]:
        return size_names(*self.conclusions, *self.hypotheses, *self.symbols)

    @cached_property
    def has_widths(self) -> bool:
        """If so, the kernel has no rules for it, and only its instances at fixed depths have cases."""
        return has_widths(*self.conclusions, *self.hypotheses, *self.symbols)

    def alone(self, claim: Term) -> "Proposition":
        return Proposition((claim,), self.hypotheses, self.symbols)

    def assuming(self, *premises: Term) -> "Proposition":
        return Proposition(self.conclusions, self.hypotheses + premises, self.symbols, self.ends)

    def unassumed(self, claim: Term) -> list[Term]:
        """The conditions of the domain that one claim cannot take for granted, as only others need them."""
        own = {*self.hypotheses, *self.alone(claim).domain}
        return [condition for condition in self.domain if condition not in own]

    @cached_property
    def wider(self) -> dict[int, "Proposition"]:
        """Each claim, by its position, that may be defined where the whole is not."""
        return {k: self.alone(claim) for k, claim in enumerate(self.claims) if self.unassumed(claim)}

    @cached_property
    def shared_domain(self) -> list[Term]:
        """The conditions that every claim takes for granted."""
        unassumed = {condition for claim in self.claims for condition in self.unassumed(claim)}
        return [condition for condition in self.domain if condition not in unassumed]

    @cached_property
    def _meaning(self) -> tuple[frozenset[Term], ...]:
        return frozenset(self.claims), frozenset([*self.hypotheses, *self.shared_domain])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Proposition) and self._meaning == other._meaning

    def __hash__(self) -> int:
        return hash(self._meaning)
