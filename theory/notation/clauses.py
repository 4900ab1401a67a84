"""A formula and its hypotheses, sorted by kind: declarations, laws, defined functions and relations."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from ..operators import FunctionClass, SetClass
from ..terms import Region, Subset
from .drawn import Drawn, Random
from .syntax import Node

Ranges = tuple[Node, ...]  # each as it would stand below a sum


@dataclass(frozen=True)
class Quantified:
    chain: Node
    ranges: Ranges = ()


@dataclass(frozen=True)
class Declared:
    subject: Node
    sizes: tuple[Node, ...] = ()
    ranges: Ranges = ()


@dataclass(frozen=True)
class Definition:
    subscript: str | None
    parameters: tuple[str, ...]
    body: Node
    latex: str
    ranges: Ranges = ()  # of the subscript, outside which it says nothing

    @property
    def letters(self) -> tuple[str, ...]:
        return (self.subscript, *self.parameters) if self.subscript else self.parameters


@dataclass
class Clauses:
    """All that a statement says, parsed but not yet read."""

    conclusions: list[Node] = field(default_factory=list)
    relations: list[Quantified] = field(default_factory=list)
    shapes: list[Declared] = field(default_factory=list)
    integers: list[tuple[Node, int | None]] = field(default_factory=list)  # and the least value
    laws: list[Drawn] = field(default_factory=list)
    random: list[Random] = field(default_factory=list)
    sets: list[tuple[Node, type[Region | Subset], tuple[Node, ...] | None]] = field(default_factory=list)
    maps: list[tuple[Node, tuple[Node, ...], tuple[Node, ...]]] = field(
        default_factory=list
    )  # and their sizes
    classes: list[tuple[Node, type[FunctionClass | SetClass], tuple[Node, ...]]] = field(default_factory=list)
    minimizers: list[tuple[Node, Node, tuple[Node, ...] | None]] = field(
        default_factory=list
    )  # point, function
    universal: set[str] = field(default_factory=set)  # the letters after a ∀ of the formula that has no range
    orthogonal: list[Node] = field(default_factory=list)
    definitions: dict[str, Definition] = field(default_factory=dict)

    def trees(self) -> Iterator[Node]:
        yield from self.conclusions
        for relation in self.relations:
            yield from (relation.chain, *relation.ranges)
        for _, _, constants in self.classes:
            yield from constants
        yield from (point for point, _, _ in self.minimizers)
        for law in self.laws:
            yield from (law.subject, *law.parameters)
        yield from (each.subject for each in self.random)
        for definition in self.definitions.values():
            yield from (definition.body, *definition.ranges)

    def ranges(self) -> Iterator[Node]:
        for each in (*self.relations, *self.shapes, *self.laws, *self.random, *self.definitions.values()):
            yield from (span for span in each.ranges if span.kind != "every")  # type: ignore[attr-defined]
