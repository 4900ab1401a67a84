"""A formula with its hypotheses: the one object that is typeset, searched and proved."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

from . import ambiguities
from .clauses import Clauses, Quantified, clauses
from .dependence import unfolded
from .domains import conditions
from .names import Names, Usage, full_name, letters_in, only_factor, scripts_of, spelled
from .reading import Function, IsFamily, Reader
from .sizes import ONE, SCALAR, Size
from .syntax import Node
from .terms import (
    ShapeError,
    Term,
    Unreadable,
    integer,
    make,
    number,
    rewritten,
    size_term,
    substitute,
    walk,
)
from .typeset import latex, relation_sign, space, written_sides

MAX_HYPOTHESES = 40
MAX_SYMBOLS = 40
MAX_FIXED_SIZE = 64


class Statement:
    r"""A formula that is claimed for all sizes and values that meet its hypotheses, wherever it is defined.

    Args:
        formula: LaTeX, or a sympy relation. It is data, and is never run.
        given: The hypotheses, in either form: shapes, relations, definitions and laws.
        functions: Further functions, by name, each a Python function of floats or arrays, or a `Function`.

    >>> statement = Statement(r"\|AB\|_F \le \|A\|_2 \|B\|_F")
    >>> statement.given
    ('A \\in \\mathbb{R}^{m \\times n}', 'B \\in \\mathbb{R}^{n \\times p}')
    """

    latex: str  # the formula as it was read
    given: tuple[str, ...]  # its declarations and hypotheses as they were read, in LaTeX
    notes: tuple[str, ...]  # the conventions that the reading used, as prose with $math$
    conclusions: tuple[Term, ...]  # the links of the formula
    hypotheses: tuple[Term, ...]  # with the ranges of whole numbers, and without laws
    laws: Mapping[Term, Term]  # of each random symbol
    symbols: tuple[Term, ...]  # all that a case gives a value, sizes included

    def __init__(
        self, formula: Any, given: Iterable[Any] | str = (), *, functions: Mapping[str, Any] | None = None
    ) -> None:
        lines = [given] if isinstance(given, str) else list(given)
        if len(lines) > MAX_HYPOTHESES:
            raise Unreadable(f"it has {len(lines)} hypotheses, and the limit is {MAX_HYPOTHESES}")
        if not all(isinstance(part, str) for part in (formula, *lines)):
            from .from_sympy import as_latex

            formula, lines = as_latex(formula, lines)
        self._source: tuple[str, list[str]] = formula, lines
        self.functions = {
            name: function if isinstance(function, Function) else Function(name, function)
            for name, function in (functions or {}).items()
        }
        try:
            self._read(clauses(formula, lines))
        except ShapeError as error:
            raise Unreadable(_misfit(error)) from None
        except RecursionError:
            raise Unreadable("it is nested too deeply") from None

    def replace(self, changes: Mapping[str, str]) -> "Statement":
        """A near miss: each piece of LaTeX is replaced in the formula, or else in the hypotheses."""
        formula, lines = self._source
        for old, new in changes.items():
            if old in formula:
                formula = formula.replace(old, new)
            elif any(old in line for line in lines):
                lines = [line.replace(old, new) for line in lines]
            else:
                raise Unreadable(f"“{old}” is not in the statement")
        return Statement(formula, lines, functions=self.functions)

    def assuming(self, premises: Iterable[Any]) -> "Statement":
        """The same formula, with more hypotheses."""
        return Statement(self.latex, [*self.given, *premises], functions=self.functions)

    @property
    def in_full(self) -> str:
        """The formula with its hypotheses, in LaTeX."""
        return self.latex + r" \quad \text{for } " * bool(self.given) + r";\ ".join(self.given)

    @property
    def conditions(self) -> str:
        """The hypotheses and the conventions of the reading, as prose with mathematics between dollars."""
        return " ".join(
            [", ".join(f"${line}$" for line in self.given) + "." * bool(self.given), *self.notes]
        ).strip()

    @property
    def domain(self) -> list[Term]:
        """What must hold for all that is written to be defined."""
        written = conditions(*self.hypotheses, *self.conclusions, *self.laws.values())
        return [condition for condition in written if condition.free.isdisjoint(self.laws)]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Statement) and self._meaning == other._meaning

    def __hash__(self) -> int:
        return hash(self._meaning)

    @property
    def _meaning(self) -> tuple[frozenset[Term], ...]:
        return frozenset(self.conclusions), frozenset(self.hypotheses), frozenset(self.laws.values())

    def __repr__(self) -> str:
        return f"Statement({self.latex!r}, given={list(self.given)!r})"

    def _repr_latex_(self) -> str:
        return f"$$ {self.in_full} $$"

    def _read(self, found: Clauses) -> None:
        usage = Usage(found)
        while True:
            try:
                return self._choose(found, usage)
            except IsFamily as family:
                if family.args[0] in usage.families:
                    raise Unreadable(f"{family.args[0]} may be a vector or many. Declare its shape") from None
                usage.families.add(family.args[0])

    def _choose(self, found: Clauses, usage: Usage) -> None:
        """Take the reading that departs least from the conventions, and ask if there are two."""
        first_error = None
        declared = {spelled(node) for node, _ in (*found.shapes, *found.integers)}
        for lenient in (False, True):
            fits: list[tuple[int, dict[str, str], _Reading]] = []
            for cost, departures in usage.readings(declared):
                if fits and cost > fits[0][0]:
                    break
                try:
                    reader = Reader(Names(usage, departures), found.definitions, self.functions, lenient)
                    if lenient and "scalar" in departures.values():
                        continue
                    fits.append((cost, departures, _Reading(found, reader)))
                except ShapeError as error:
                    first_error = first_error if departures and first_error else error
            if len(fits) > 1:
                name = min(fits[0][1].keys() ^ fits[1][1].keys())
                raise Unreadable(f"it has two readings, as {name} may be a scalar or not. Declare its shape")
            if fits:
                return self._take(fits[0][2], found)
        raise first_error or Unreadable("no shapes fit")

    def _take(self, reading: "_Reading", found: Clauses) -> None:
        shown = [
            term for chain in (*reading.conclusions, *reading.hypotheses) for term in chain
        ] + reading.laws
        sizes = list(dict.fromkeys(size for term in walk(*shown, *reading.symbols) for size in term.shape))
        size_names = sorted({name for size in sizes for name in size.names})
        free = frozenset().union(*(term.free for term in shown))
        symbols = [s for s in reading.symbols if s in free and s.name not in size_names]
        symbols += [s for s in sorted(free, key=repr) if s not in symbols and s.name not in size_names]
        if clash := [t.args[0].name for t in walk(*shown) if t.binds and t.args[0].name in size_names]:
            raise Unreadable(f"{clash[0]} is both a size and an index")
        if len(symbols) + len(size_names) > MAX_SYMBOLS:
            raise Unreadable(f"it has more than {MAX_SYMBOLS} symbols")
        if any(size.value(dict.fromkeys(size.names, 1)) > MAX_FIXED_SIZE for size in sizes):
            raise Unreadable(f"it has a size above {MAX_FIXED_SIZE}: name the size, as in ℝⁿ")
        least = {s: reading.least.get(s.name, 1) for s in symbols if s.data[1] == "integer"}
        ranges = [make("<=", number(1), integer(name)) for name in size_names]
        ranges += [make("<=", number(low), s) for s, low in least.items() if low is not None]
        ranges += [make("<=", number(1), size_term(size)) for size in sizes if size.parts[-1][1] < 0]

        spaces: dict[str, list[str]] = {}
        for s in symbols:
            whole = {1: r"\mathbb{N}", 0: r"\mathbb{N}_0", None: r"\mathbb{Z}"}[least.get(s)]
            kinds = {"integer": rf"\in {whole}", "function": r"\text{ non-increasing}"}
            spaces.setdefault(kinds.get(s.data[1], rf"\in {space(s.shape)}"), []).append(s.name)
        self.latex = r", \quad ".join(map(_chained, reading.conclusions))
        self.given = (
            *(f"{', '.join(names)} {kind}" for kind, names in spaces.items()),
            *(definition.latex for definition in found.definitions.values()),
            *map(_chained, reading.hypotheses),
            *map(latex, reading.laws),
        )
        self.laws = {law.args[0]: _plain(law) for law in reading.laws}
        if len(self.laws) < len(reading.laws):
            raise Unreadable("a random symbol has two laws")
        hypotheses = [_plain(term) for chain in reading.hypotheses for term in chain]
        conclusions = [_plain(term) for chain in reading.conclusions for term in chain]
        ambiguities.refuse_hidden_arguments(found)
        ambiguities.refuse_idle_indices(hypotheses, conclusions)
        self.hypotheses, self.conclusions, self.laws = unfolded(
            [*ranges, *hypotheses], conclusions, self.laws
        )
        self.notes = (*reading.notes, *dict.fromkeys(ambiguities.notes(self.hypotheses, self.conclusions)))
        used = frozenset().union(
            *(term.free for term in (*self.hypotheses, *self.conclusions, *self.laws.values()))
        )
        self.symbols = (*map(integer, size_names), *(s for s in symbols if s in used and s not in self.laws))


class _Reading:
    """One reading of all the clauses, with every size resolved."""

    def __init__(self, found: Clauses, reader: Reader) -> None:
        self._reader, names = reader, reader.names
        for name in found.falling:
            names.declare(name, SCALAR, "function")
        for name in sorted(names.usage.families):
            names.declare(name, (names.unknowns.new(), names.unknowns.new()))
            names.families.add(name)
        for node, least in found.integers:
            names.declare(_name(node), SCALAR, "integer")
            names.least[_name(node)] = least
        for node, shape in found.shapes:
            self._declare(node, [reader.size(size) for size in shape])
        laws = [self._law(*law) for law in found.laws]
        conclusions = [reader.chain(chain) for chain in found.conclusions]
        claimed = {free.name for chain in conclusions for term in chain for free in term.free}
        hypotheses = [chain for each in found.relations for chain in self._quantified(each, claimed)]

        unknowns = names.unknowns
        if not unknowns.settle():
            raise ShapeError(
                "the sizes of its blocks or Kronecker products do not fit. Declare the shapes", []
            )
        for last, size in sorted(
            reader.limits, key=lambda pair: repr(pair[0]) not in ("m", "n", "d", "N", "T")
        ):
            spectral = size.op == "min"  # a sum of singular values
            size = size.args[1] if spectral else size
            is_size = last.op == "symbol" and last.name not in names.usage.bound
            if is_size and unknowns.open_in(size.data) and (not spectral or last.name == "n"):
                unknowns.same(size.data, Size.of(last.name))
        terms = [term for chain in (*conclusions, *hypotheses) for term in chain] + laws
        ambiguities.refuse_loose_constants(terms, unknowns)
        sizes = names.name_sizes([term.shape for term in walk(*terms, *names.symbols.values())])
        sizes = sizes | {"?": ONE}  # so that every size that stands as a number is rewritten too
        self.conclusions = [[substitute(term, {}, sizes) for term in chain] for chain in conclusions]
        self.hypotheses = [[substitute(term, {}, sizes) for term in chain] for chain in hypotheses]
        self.laws = [substitute(law, {}, sizes) for law in laws]
        self.symbols = [substitute(each, {}, sizes) for each in names.symbols.values()]
        self.least, self.notes = names.least, tuple(reader.notes)

    def _declare(self, node: Node, sizes: list[Size]) -> None:
        names, factor = self._reader.names, only_factor(node)
        shape = (*sizes, ONE, ONE)[0], (*sizes, ONE, ONE)[1]
        if spelled(node) in ("I", r"\mathbf{I}") and shape[0] == shape[1] != ONE:
            raise ambiguities.two_readings(
                "I is the identity or any matrix. Write I_n undeclared, or rename it"
            )
        if factor and len(factor.parts) > 1 and (base := factor.parts[0].text) in names.usage.indexed:
            if shape[1] != ONE:
                raise Unreadable(f"{_name(node)} is a family of matrices, which is not in the language")
            if base not in names.declared and names.usage.indexed[base] == 1:
                count = names.unknowns.new()
                names.declare(base, (shape[0], count) if sizes else (count, ONE))
                names.families |= {base} if sizes else set()
        elif sizes or _name(node) not in names.least:
            names.declare(_name(node), shape)

    def _law(self, drawn: Node, name: str, parameters: Node) -> Term:
        reader, names, factor = self._reader, self._reader.names, only_factor(drawn)
        below = dict(scripts_of(factor)).get("_") if factor else None
        given = [reader.term(part) for part in parameters.parts]
        indices = letters_in(below) if below and spelled(drawn) not in names.declared else []
        if factor and indices and set(indices) <= set("ijkl"):
            owner = factor.parts[0]
            if owner.kind == "name" and owner.text not in names.declared:
                names.usage.indexed.setdefault(owner.text, len(indices))
            x = reader.term(Node("factor", "", (owner,)))
            if any(free.name in indices for parameter in given for free in parameter.free):
                raise Unreadable("a law's parameters cannot vary with the entry")
        else:
            x = reader.term(drawn)
        if x.op != "symbol" or x.data[1] != "real" or len(given) != (1 if name == "bernoulli" else 2):
            raise Unreadable(f"“{spelled(drawn)}” is not a real symbol, or its law lacks a parameter")
        names.random.add(x.name)
        if name == "bernoulli" or (name == "normal" and given[1].scalar and indices):
            reader.make("max", number(0), *given)
            return make("law", x, *given, data="bernoulli" if name == "bernoulli" else "normal entries")
        mean = reader.shaped([x, given[0]])[1]
        reader.make("=", x, mean)
        reader.make("=", given[1], reader.make("mul", x, x.T))
        if x.shape[1] != ONE:
            raise ShapeError("a mean and a covariance are of a vector", [x])
        return make("law", x, mean, given[1], data=name)

    def _quantified(self, relation: Quantified, claimed: set[str]) -> list[list[Term]]:
        """An undeclared index holds for all its values, unless the formula has it and it is not i or j."""
        reader, names = self._reader, self._reader.names
        reader.ranges.clear()
        limits = {}
        for each in relation.ranges:
            signs = [sign.text for sign in each.parts[1::2]] if each.kind == "chain" else []
            name = spelled(each.parts[2] if signs == [r"\le"] * 2 else each)
            if name not in set("ijklmnt") or (name in names.declared and not signs):
                raise Unreadable("a hypothesis can hold for all values of an index, but not of a real symbol")
            limits[name] = [reader.index(end) for end in each.parts[::4]] if signs else []
            names.get(name, name, whole=True)
        links = reader.chain(relation.chain)
        indices = [
            index for index in reader.ranges if index.op == "symbol" and index.name not in names.declared
        ]
        indices = [index for index in indices if index.name in "ij" or index.name not in claimed]
        indices = [
            i
            for i in indices
            if any(i in link.free for link in links) and i.name in {*"ijl", *names.usage.bound}
        ]
        for index in dict.fromkeys([*map(integer, limits), *reversed(indices)]):
            first, last = limits.get(index.name) or (number(1), reader.last_value(index))
            links = [reader.make("all", index, first, last, link) for link in links]
        return [[link] for link in links] if indices or limits else [links]


def _name(node: Node) -> str:
    factor = only_factor(node)
    if factor is None or factor.parts[0].kind != "name" or full_name(factor)[1]:
        raise Unreadable(f"only a symbol can be declared, not “{spelled(node)}”")
    return full_name(factor)[0]


def _chained(links: Sequence[Term]) -> str:
    text = latex(links[0])
    for before, link in pairwise(links):
        left, right = written_sides(link)
        continues = left is written_sides(before)[1]
        text += f" {relation_sign(link)} {latex(right)}" if continues else rf", \quad {latex(link)}"
    return text


def _plain(term: Term) -> Term:
    """A term with its defined functions written out."""
    return rewritten(term, lambda part: part.args[0] if part.op == "named" else part)


def _misfit(error: ShapeError) -> str:
    problem, terms = error.args
    open_sizes = sorted(
        {n for part in walk(*terms) for size in part.shape for n in size.names if n[0] == "?"}
    )
    letters = {name: Size.of(f"n_{{{k}}}") for k, name in enumerate(open_sizes, 1)}

    def described(term: Term) -> str:
        rows, columns = (latex(size_term(size.replace(letters))) for size in term.shape)
        shape = "a scalar" if term.scalar else f"{rows} × {columns}"
        text = latex(term)
        for name, size in letters.items():
            text = text.replace(name, latex(size_term(size)))
        return f"{text[:60]} is {shape}"

    parts = ", and ".join(dict.fromkeys(described(term) for term in terms[:4]))
    return f"the shapes do not conform: {problem}" + (f" ({parts})" if parts else "")
