"""One reading of all the clauses, under one choice of what each undeclared letter stands for."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from ..operators import (
    All,
    Applied,
    AtMost,
    Column,
    Convex,
    ConvexSet,
    Count,
    Entry,
    Eye,
    Min,
    Minimizes,
    Nonempty,
    NonIncreasing,
    Order,
    Row,
    SetClass,
    Spectral,
    StronglyConvex,
)
from ..operators.functions import OF_REALS
from ..terms import (
    INTEGER,
    ONE,
    REAL,
    Lambda,
    Map,
    Misfit,
    Operator,
    Real,
    Region,
    Shape,
    Size,
    Subset,
    Symbol,
    Term,
    Unreadable,
    number,
    substitute,
    symbol,
    walk,
)
from . import ambiguities, folds, randomness, sequences
from .clauses import Clauses, Declared, Quantified
from .indices import bound_by
from .inference import Extent
from .reader import Reader
from .syntax import Node, lone_letter, only_factor, spelled, subscript_of
from .typed import two_readings
from .usage import full_name, indices_in

_COUNTERS = set("jklrst")  # as the last value of a sum, these usually count only some of the entries


@dataclass
class Built:
    """What arrives as terms, and so needs no reading."""

    symbols: dict[Symbol, int | None] = field(default_factory=dict)  # with the least value of a whole one
    conclusions: list[Term] = field(default_factory=list)
    hypotheses: list[Term] = field(default_factory=list)
    laws: dict[Symbol, Term] = field(default_factory=dict)


class Reading:
    """Its terms have every size resolved, but do not yet say what varies with what."""

    def __init__(self, found: Clauses, built: Built, reader: Reader) -> None:
        self.found, self.reader, self.names = found, reader, reader.names
        self._declare_all(built)
        laws = [*built.laws.items(), *(randomness.named_law(reader, each) for each in found.laws)]
        reader.of_laws = {symbol for _, law in laws for symbol in law.free}
        conclusions = [[each] for each in built.conclusions]
        conclusions += [reader.chain(chain, claimed=True) for chain in found.conclusions]
        claimed = {symbol for chain in conclusions for link in chain for symbol in link.free}
        for index, first in reader.endless.items():  # ∀t takes in the first member
            if repr(index) in found.universal - self.names.declared:
                self.names.least[repr(index)] = min(first, 1)
        hypotheses = [[each] for each in self._classes()]
        hypotheses += [[each] for each in built.hypotheses]
        hypotheses += [chain for each in found.relations for chain in self._quantified(each, claimed)]
        self._widen_counts([link for chain in hypotheses for link in chain])
        for subject in map(reader.term, found.orthogonal):
            if subject.scalar or not self.names.unknowns.same(*subject.shape):
                raise two_readings("only a square matrix is orthogonal in one sense. Write the equation")

        written = [link for chain in (*conclusions, *hypotheses) for link in chain]
        laws += randomness.any_laws(reader, found.random, {x for x, _ in laws}, written)
        terms = [term for chain in (*conclusions, *hypotheses, *map(list, laws)) for term in chain]
        sizes = self._sizes(terms, [term for chain in hypotheses for term in chain])

        self.conclusions, self.hypotheses = conclusions, hypotheses
        self.laws, self.symbols = dict(laws), list(self.names.symbols.values())
        self.resize(sizes)
        if len(self.laws) < len(laws):
            raise Unreadable("a random symbol has two laws")

    def resize(self, sizes: Mapping[str, Size]) -> None:
        def resized(term: Term) -> Term:
            return substitute(term, {}, sizes)

        self.conclusions = [list(map(resized, chain)) for chain in self.conclusions]
        self.hypotheses = [list(map(resized, chain)) for chain in self.hypotheses]
        self.laws = {Symbol(x.name, x.sort.resized(sizes)): resized(law) for x, law in self.laws.items()}
        self.symbols = [Symbol(x.name, x.sort.resized(sizes)) for x in self.symbols]

    # Declarations

    def _declare_all(self, built: Built) -> None:
        names, new = self.names, self.names.unknowns.new
        for given, least in built.symbols.items():
            names.declare(given.name, given.sort)
            if given.whole:
                names.least[given.name] = least
        self._declare_sets()
        self._declare_functions()
        for name in sorted(names.usage.families):
            names.declare(name, Real((new(), new())))
            names.families.add(name)
        for node, least in self.found.integers:
            names.declare(name := _name(node), INTEGER)
            known = [value for value in (least, names.least.get(name)) if value is not None]
            names.least[name] = max(known, default=None)
        sequences.refuse_loose_widths(self.reader, self.found)
        members = sequences.single_members(names.usage, self.found)
        for each in sorted(self.found.shapes, key=lambda each: bool(each.ranges)):
            if each not in members and not sequences.declare(self.reader, each):
                self._declare(each)
        sequences.declare_unsaid(self.reader, self.found)
        sequences.refuse_whole_members(self.reader, self.found)
        for each in members:
            if not sequences.declare_member(self.reader, each):
                self._declare(each)
        for random in self.found.random:
            randomness.declare(self.reader, random)

    def _shape(self, sizes: Sequence[Node]) -> Shape:
        rows, columns, *_ = *map(self.reader.size, sizes), ONE, ONE
        return rows, columns

    def _declare_sets(self) -> None:
        """One that has only a class is of vectors."""
        names, new = self.names, self.names.unknowns.new
        for node, sort, sizes in sorted(self.found.sets, key=lambda each: each[2] is None):
            if sizes is not None:
                names.declare(_name(node), sort(self._shape(sizes)))
            elif _name(node) not in names.declared:
                names.declare(_name(node), sort((new(), ONE)))
        chains = [each.chain.parts for each in self.found.relations]
        grounds = {spelled(parts[2]) for parts in chains if len(parts) == 3 and parts[1].text == r"\in"}
        for node, kind, _ in self.found.classes:
            if (issubclass(kind, SetClass) or spelled(node) in grounds) and _name(node) not in names.declared:
                names.declare(_name(node), Region((new(), ONE)))

    def _is_set(self, node: Node) -> bool:
        symbol = self.names.symbols.get(spelled(node))
        return symbol is not None and isinstance(symbol.sort, Region | Subset)

    def _declare_functions(self) -> None:
        """One that has only a class takes a vector, or else a real if it does not rise."""
        names = self.names
        for node, argument, result in self.found.maps:
            names.declare(_function_name(node), Map(Real(self._shape(argument)), Real(self._shape(result))))
        for _, _, constants in self.found.classes:
            for letter in filter(None, map(lone_letter, constants)):
                if letter not in {spelled(node) for node, _ in self.found.integers}:
                    names.declare(letter, REAL)
        described = [(node, kind) for node, kind, _ in self.found.classes if not self._is_set(node)]
        self.reader.falling = {spelled(node) for node, kind in described if kind is NonIncreasing}
        for node, kind in sorted(
            [*described, *((node, Convex) for _, node, _ in self.found.minimizers)],
            key=lambda pair: pair[1] is not NonIncreasing,
        ):
            if (name := _function_name(node)) in self.found.definitions:
                raise Unreadable(f"{name} is defined by a formula, so a class cannot be assumed of it")
            if name not in names.declared:
                is_real = kind is NonIncreasing or names.departures.get(name) == "of reals"
                names.declare(name, OF_REALS if is_real else Map(Real((names.unknowns.new(), ONE)), REAL))
                names.bases[name] = name

    def _classes(self) -> list[Term]:
        reader, symbols = self.reader, self.names.symbols
        facts = [self._class(*each) for each in self.found.classes]
        for point, node, sizes in self.found.minimizers:
            function = symbols[_function_name(node)]
            facts.append(reader.make(Minimizes, function, reader.term(point)))
            if sizes is not None:
                reader.make(Applied, function, symbol("u", self._shape(sizes)))
        return facts + [Convex(each.args[0]) for each in facts if isinstance(each, StronglyConvex)]

    def _class(self, node: Node, kind: type[Operator], constants: Sequence[Node]) -> Term:
        reader, subject = self.reader, self.names.symbols[_name(node)]
        if kind is Nonempty and isinstance(subject.sort, Subset):
            return reader.make(AtMost, number(1), reader.make(Count, subject))
        kind = ConvexSet if kind is Convex and self._is_set(node) else kind
        return reader.make(kind, subject, *map(reader.term, constants))

    def _declare(self, declared: Declared) -> None:
        names, factor, name = self.names, only_factor(declared.subject), _name(declared.subject)
        sizes, shape = declared.sizes, self._shape(declared.sizes)
        if name in ("I", r"\mathbf{I}") and shape[0] == shape[1] != ONE:
            raise two_readings("I is the identity or any matrix. Write I_n undeclared, or rename it")
        base, below = (factor.parts[0].text, subscript_of(factor)) if factor else ("", None)
        places = [lone_letter(place) for place in indices_in(below, 2)] if below else []
        bound = {letter for each in declared.ranges for letter in bound_by(each)}
        is_label = below is not None and spelled(below) in ("0", "*", r"\star")
        if bound & set(places) or (places and base in names.usage.indexed and not is_label):
            self._declare_members(base, [place or "" for place in places], shape, declared)
        elif declared.ranges:
            raise Unreadable(f"{name} does not run over the index of its “for all”")
        elif sizes or name not in names.least:
            names.declare(name, Real(shape))

    def _declare_members(
        self, base: str, places: list[str], shape: tuple[Size, Size], declared: Declared
    ) -> None:
        """Scalars x_i are the entries of a vector, and vectors x_i the columns of a matrix."""
        names, new, is_scalar = self.names, self.names.unknowns.new, not declared.sizes
        if shape[1] != ONE or (not is_scalar and len(places) > 1):
            raise Unreadable(
                f"{_name(declared.subject)} is a family of matrices, so declare it with its range"
            )
        if base in names.declared:
            whole = names.symbols[base]
            if not is_scalar and (
                base not in names.families or not names.unknowns.same(whole.shape[0], shape[0])
            ):
                raise Unreadable(f"{base} is declared in two ways")
            if is_scalar:
                return
        elif is_scalar:
            names.declare(base, Real((new(), new() if places[1:] else ONE)))
        else:
            names.declare(base, Real((shape[0], new())))
            names.families.add(base)
        axes = {letter: axis + (not is_scalar) for axis, letter in enumerate(places)}
        if not folds.cover(self.reader, names.symbols[base], axes, declared.ranges) and not is_scalar:
            raise Unreadable(f"a family is numbered from 1 to a size, and that of {base} is not")

    # Hypotheses

    def _quantified(self, relation: Quantified, claimed: set[Symbol]) -> list[list[Term]]:
        """An undeclared index holds for all its values, unless the formula has it and it is not i or j."""
        reader, names = self.reader, self.names
        reader.ranges.clear()
        links = folds.for_all(reader, relation.ranges, lambda: reader.chain(relation.chain))
        if running := sequences.unsaid_ranges(reader, self.found, links, claimed):
            reader.ranges.clear()
            links = folds.for_all(reader, [*relation.ranges, *running], lambda: reader.chain(relation.chain))
        free = {symbol for link in links for symbol in link.free}
        indices = [
            index
            for index in reader.ranges
            if isinstance(index, Symbol)
            and index in free
            and reader.ranges[index]
            and index.name not in names.declared
            and index.name in {*"ijl", *names.usage.bound}
            and (index.name in "ij" or index not in claimed)
        ]
        ambiguities.refuse_chosen_indices(links, set(indices) & claimed)
        for index in reversed(indices):
            ends = number(reader.starts.get(index, 1)), reader.last_value(index)
            links = [reader.make(All, *ends, Lambda(index, link)) for link in links]
        return [[link] for link in links] if any(link.binds for link in links) else [links]

    def _widen_counts(self, hypotheses: list[Term]) -> None:
        """An undeclared whole number counts from 1, unless a hypothesis such as t ≥ 0 lets it be less."""
        names = self.names
        for low, high in (each.args for each in hypotheses if isinstance(each, Order)):
            is_assumed = isinstance(high, Symbol) and high.whole and high.name not in names.declared
            if is_assumed and (bound := low.constant()) is not None and bound <= 0:
                names.least[repr(high)] = 0 if bound == 0 else None

    # Sizes

    def _sizes(self, terms: list[Term], hypotheses: list[Term]) -> dict[str, Size]:
        unknowns = self.names.unknowns
        if not unknowns.settle():
            raise Misfit("the sizes of its blocks or Kronecker products do not fit", [])
        self._tie_identities(terms)
        self._tie_limits(terms, hypotheses)
        ambiguities.refuse_loose_constants(terms, unknowns)
        parts = list(walk(*terms, *self.names.symbols.values()))
        sizes = self.names.name_sizes(
            [(term.sort.argument if isinstance(term.sort, Map) else term).shape for term in parts]
            + [term.shape for term in parts]
        )
        return sizes | {"?": ONE}  # so that every size that stands as a number is rewritten too

    def _tie_identities(self, terms: list[Term]) -> None:
        """The identity behind δ_ij is as large as what its indices index elsewhere."""
        unknowns = self.names.unknowns
        indexed = [part for part in walk(*terms) if isinstance(part, Entry | Row | Column)]
        extents: dict[Term, list[Size]] = {}
        for part in indexed:
            sizes = part.args[0].shape[1:] if isinstance(part, Column) else part.args[0].shape
            for index, size in zip(part.args[1:], sizes, strict=False):
                extents.setdefault(index, []).append(size)
        for entry in (part for part in indexed if isinstance(part, Entry) and isinstance(part.args[0], Eye)):
            for size in (size for index in entry.args[1:] if index.free for size in extents[index]):
                if unknowns.open_in(entry.args[0].shape[0]):
                    unknowns.same(entry.args[0].shape[0], size)

    def _tie_limits(self, terms: list[Term], hypotheses: list[Term]) -> None:
        """The last value of a sum is the size of what it runs over, if nothing says that it may be less."""
        unknowns, usage = self.names.unknowns, self.names.usage
        above = {each.args[0]: each.args[1] for each in hypotheses if isinstance(each, Order)}
        candidates: dict[Size, dict[str, None]] = {}
        for last, extent in self.reader.limits:
            for _ in range(len(above)):
                last = (
                    above[last]
                    if last in above and isinstance(above[last], Symbol) and above[last].whole
                    else last
                )
            is_spectral = isinstance(extent, Min)  # a sum of singular values
            size = unknowns.known((extent.args[1] if is_spectral else extent).parameter)
            is_size = isinstance(last, Symbol) and last.name not in usage.bound and last not in above
            if is_size and unknowns.open_in(size) and (not is_spectral or repr(last) == "n"):
                candidates.setdefault(size, {})[repr(last)] = None
        for size, letters in candidates.items():
            likely = [letter for letter in letters if letter not in _COUNTERS] or list(letters)
            if not unknowns.open_in(size):
                continue
            if len(likely) > 1 or (likely[0] in _COUNTERS and self._is_used_whole(size, terms)):
                raise two_readings(
                    f"the last index {likely[0]} may be the size of what it indexes, or less. "
                    "Declare the shapes"
                )
            unknowns.same(size, Size.of(likely[0]))

    def _is_used_whole(self, size: Size, terms: list[Term]) -> bool:
        """Whether a symbol of this size stands anywhere but under an index."""
        known = self.names.unknowns.known
        for part in walk(*terms):
            for position, arg in enumerate(part.args):
                is_indexed = position == 0 and isinstance(part, Entry | Row | Column | Spectral)
                if isinstance(arg, Symbol) and size in map(known, arg.shape) and not is_indexed:
                    return True
                if isinstance(arg, Extent) and known(arg.as_size()) == size and not isinstance(part, All):
                    return True
        return False


def _function_name(node: Node) -> str:
    if not (letter := lone_letter(node)):
        raise Unreadable(f"a function is named by one letter, and not “{spelled(node)}”")
    return letter


def _name(node: Node) -> str:
    factor = only_factor(node)
    if factor is None or factor.parts[0].kind != "name" or full_name(factor)[1]:
        raise Unreadable(f"only a symbol can be declared, not “{spelled(node)}”")
    return full_name(factor)[0]
