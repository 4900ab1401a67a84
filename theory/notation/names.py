"""What each letter of a statement stands for: as declared, or else by the usual conventions."""

import re
from collections.abc import Mapping

from ..terms import INTEGER, ONE, SCALAR, Family, Real, Shape, Size, Sort, Symbol, Unreadable, integer, symbol
from .inference import Unknowns
from .tokens import letter_of
from .typed import two_readings
from .usage import WHOLE, Usage, convention

_SIZE_LETTERS = "mnpqrsdkabc"


class Names:
    """The symbols of one reading of a statement. `departures` has the letters that go against convention."""

    def __init__(self, usage: Usage, departures: Mapping[str, str]) -> None:
        self.usage, self.departures = usage, departures
        self.unknowns = Unknowns()
        self.symbols: dict[str, Symbol] = {}
        self.bases: dict[str, str] = {}  # of each symbol that is not declared, its name without scripts
        self.declared: set[str] = set()
        self.least: dict[str, int | None] = {}  # of each whole number
        self.families: set[str] = set()  # x_i is column i of x
        self.raised: set[str] = set()  # the sequences whose index is a superscript
        self.counts: set[str] = set()  # letters that count factors or terms, and so need not be a size

    def declare(self, name: str, sort: Sort) -> None:
        if self.symbols.setdefault(name, Symbol(name, sort)) is not Symbol(name, sort):
            raise Unreadable(f"{name} is declared in two ways")
        self.declared.add(name)

    def kind(self, base: str) -> str:
        if base in self.declared and self.symbols[base].numeric:
            shape = self.symbols[base].shape
            return "scalar" if shape == SCALAR else "vector" if shape[1] == ONE else "matrix"
        if base in self.usage.whole:
            return "scalar"
        if base in self.usage.indexed:
            return "vector" if self.usage.indexed[base] == 1 else "matrix"
        return self.departures.get(base) or convention(base)

    def is_open(self, base: str) -> bool:
        """Whether only a convention says what a letter is."""
        if base in self.declared:
            return base in self.bases  # a function or a sequence whose shape is not written
        return base not in self.usage.whole and base not in self.usage.indexed

    def get(self, name: str, base: str, *, whole: bool = False) -> Symbol:
        """The symbol of this name. A new one takes its kind from `base`, its name without scripts."""
        if name not in self.symbols:
            self.symbols[name], self.bases[name] = self._new(name, base, whole), base
            if self.symbols[name].sort == INTEGER:
                self.least[name] = 1
        return self.symbols[name]

    def _new(self, name: str, base: str, whole: bool) -> Symbol:
        kind, new = self.kind(base), self.unknowns.new
        if whole or name in self.usage.whole:
            return integer(name)
        if base in self.declared and isinstance(self.symbols[base].sort, Real | Family):
            return symbol(name, self.symbols[base].shape)
        if kind == "scalar":
            return integer(name) if letter_of(base) in WHOLE else symbol(name)
        return symbol(name, (new(), new() if kind == "matrix" else ONE))

    def name_sizes(self, shapes: list[Shape]) -> dict[str, Size]:
        """Give each size that is still unknown a letter. An undeclared m, n or d is one of them."""
        unknowns = self.unknowns
        sizes = [unknowns.known(size) for shape in shapes for size in shape]
        still = list(dict.fromkeys(name for size in sizes for name in unknowns.open_in(size)))
        tied = {name for size in sizes for name in size.names}
        loose = [name for name in "mnd" if name in self.least and name not in self.declared | tied]
        if still and loose:
            self._tie(still, loose, shapes)
        still = [name for name in still if name not in unknowns.solved]
        taken = {*self.symbols, *self.usage.letters, *tied}
        pool = [*_SIZE_LETTERS, *(f"n_{{{k}}}" for k in range(1, len(still) + 30))]
        if len(still) == 1:
            pool.insert(0, "n")
        for name, letter in zip(still, (letter for letter in pool if letter not in taken), strict=False):
            unknowns.solve(name, Size.of(letter))
        return unknowns.solved

    def _tie(self, still: list[str], loose: list[str], shapes: list[Shape]) -> None:
        known = [tuple(map(self.unknowns.known, shape)) for shape in shapes]
        order = [pair for pair in (still, still[::-1]) if tuple(map(Size.of, pair)) in known]
        has_members = self.families or any(re.search(r"_\{[ijkl]\}", name) for name in self.bases)
        may_be_sizes = not (self.counts | (self.usage.ends if has_members else set())) & set(loose)
        if may_be_sizes and len(still) == len(loose) == 1:
            self.unknowns.solve(still[0], Size.of(loose[0]))
        elif may_be_sizes and len(order) == 1 and "d" not in loose:
            for name, letter in zip(order[0], "mn", strict=True):
                if letter in loose:
                    self.unknowns.solve(name, Size.of(letter))
        else:
            raise two_readings(
                f"{loose[0]} may or may not be the size of a vector or a matrix. "
                rf"Declare the shapes, or {loose[0]} \in \mathbb{{N}}"
            )
