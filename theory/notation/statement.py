"""A formula with its hypotheses: the one object that is typeset, searched and proved."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

from ..exact.trials import signed_optima
from ..operators import (
    All,
    And,
    AtMost,
    Convex,
    Entry,
    Equal,
    Function,
    HasValue,
    In,
    Infimum,
    Member,
    Nonempty,
    Optimum,
    Or,
    Order,
    Relation,
    StronglyConvex,
    Supremum,
    Unequal,
    written_out,
)
from ..operators.quantifiers import is_sure
from ..operators.relations import between_ends
from ..terms import (
    INDEX,
    ONE,
    WIDTHS,
    Distribution,
    Family,
    Lambda,
    Map,
    Proposition,
    Real,
    Region,
    ShapeError,
    Size,
    Subset,
    Symbol,
    Term,
    Unreadable,
    conditions,
    count_names,
    fresh,
    has_widths,
    integer,
    is_ragged,
    number,
    size_term,
    sizes_of,
    walk,
)
from . import ambiguities, choosing, variation
from .definedness import refuse_partial_terms, shown_domain
from .dependence import Dependence, Picked
from .held import Held
from .randomness import stated_laws
from .readings import Built, Reading
from .typed import bare
from .typeset import Typesetter
from .widths import can_be_padded, lost_by_padding

MAX_HYPOTHESES = 40
MAX_SYMBOLS = 40
MAX_FIXED_SIZE = 64
_WHOLE_NUMBERS = {1: r"\mathbb{N}", 0: r"\mathbb{N}_0", None: r"\mathbb{Z}"}


@dataclass(frozen=True)
class Wording:
    """How a proposition is shown. All of it is typeset from the terms that are decided."""

    latex: str
    given: tuple[str, ...]
    where: tuple[str, ...]
    notes: tuple[str, ...]
    laws: Mapping[Symbol, Term]


class Statement(Proposition):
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
    where: tuple[str, ...]  # the other conditions under which its links are defined
    notes: tuple[str, ...]  # the conventions that the reading used, as prose with $math$
    laws: Mapping[Symbol, Term]  # that the hypotheses state. Each mean holds its own.
    functions: Mapping[str, Function]
    _source: tuple[str, Sequence[str]]  # the text in which a near miss replaces pieces

    def __init__(
        self, formula: Any, given: Iterable[Any] | str = (), *, functions: Mapping[str, Any] | None = None
    ) -> None:
        lines = [given] if isinstance(given, str) else list(given)
        formula, *lines = (bare(each) if isinstance(each, str) else each for each in (formula, *lines))
        if len(lines) > MAX_HYPOTHESES:
            raise Unreadable(f"it has {len(lines)} hypotheses, and the limit is {MAX_HYPOTHESES}")
        named = {
            name: function if isinstance(function, Function) else Function(name, function)
            for name, function in (functions or {}).items()
        }
        is_text = all(isinstance(part, str) for part in (formula, *lines))
        try:
            texts = [line for line in lines if isinstance(line, str)]
            built = Built() if is_text else _from_sympy(formula, lines)
            proposition, wording = _stated(
                choosing.read(formula if isinstance(formula, str) else None, texts, built, named)
            )
        except Unreadable as error:
            cause = choosing.explained(error) if isinstance(error, ShapeError) else error
            cause.source = (formula, lines, named) if is_text else None
            raise cause from None
        except RecursionError:
            raise Unreadable("it is nested too deeply") from None
        self._set(
            proposition, wording, named, (formula, lines) if is_text else (wording.latex, wording.given)
        )

    def _set(
        self, proposition: Proposition, wording: Wording, functions: Mapping[str, Function], source: Any
    ) -> None:
        vars(self).update(vars(proposition), **vars(wording), functions=functions, _source=source)

    @staticmethod
    def of(proposition: Proposition) -> "Statement":
        """One that arrives as terms, for the searches alone. Its text only names its symbols."""
        new, names = object.__new__(Statement), ", ".join(symbol.name for symbol in proposition.symbols)
        new._set(proposition, Wording(names, (), (), (), {}), {}, ("", ()))
        return new

    def restated(self, conclusions: Sequence[Term], premises: Sequence[Term] = ()) -> "Statement":
        """Other conclusions about the same symbols, under these hypotheses and more."""
        page, new = Typesetter(self.laws), object.__new__(Statement)
        is_same = tuple(conclusions) == self.conclusions
        proposition = Proposition(
            tuple(conclusions), (*self.hypotheses, *premises), self.symbols, self.ends if is_same else ()
        )
        text = self.latex if is_same else page.chain(conclusions)
        wording = Wording(text, (*self.given, *map(page, premises)), self.where, self.notes, self.laws)
        new._set(proposition, wording, self.functions, (wording.latex, wording.given))
        return new

    def replace(self, changes: Mapping[str, str]) -> "Statement":
        """A near miss: each piece of LaTeX is replaced in the formula, or else in the hypotheses."""
        key = tuple(changes.items())
        if key not in self._near_misses:
            self._near_misses[key] = self._replaced(changes)
        return self._near_misses[key]

    @cached_property
    def _near_misses(self) -> dict[tuple[tuple[str, str], ...], "Statement"]:
        return {}

    def _replaced(self, changes: Mapping[str, str]) -> "Statement":
        formula, lines = self._source
        for old, new in changes.items():
            if old in formula:
                formula = formula.replace(old, new)
            elif any(old in line for line in lines):
                lines = [line.replace(old, new) for line in lines]
            else:
                raise Unreadable(f"“{old}” is not in the statement")
        return Statement(formula, lines, functions=self.functions)

    def typeset(self, term: Term) -> str:
        """A term about this statement's symbols, in LaTeX."""
        return Typesetter(self.laws)(term)

    @property
    def in_full(self) -> str:
        """The formula with its hypotheses, in LaTeX."""
        return rf"{self.latex} \quad \text{{for }} " + r";\ ".join(self.given) if self.given else self.latex

    @property
    def conditions(self) -> str:
        """The hypotheses and the conventions of the reading, as prose with mathematics between dollars."""
        sentences = [_listed(self.given)] if self.given else []
        if self.where:
            sentences.append(f"It is claimed where it is defined, which needs {_listed(self.where)}")
        return " ".join([*sentences, *self.notes])

    def __repr__(self) -> str:
        return f"Statement({self.latex!r}, given={list(self.given)!r})"

    def _repr_latex_(self) -> str:
        return f"$$ {self.in_full} $$"


def _listed(formulas: Sequence[str]) -> str:
    return ", ".join(f"${formula}$" for formula in formulas) + "."


def _from_sympy(formula: Any, lines: list[Any]) -> Built:
    from ..symbolic.to_statement import built  # sympy is slow to load

    return built(formula, lines)


def _stated(reading: Reading) -> tuple[Proposition, Wording]:
    padding = _equal_widths(reading)
    dependence = Dependence([each for chain in reading.hypotheses for each in chain], reading.laws)
    conclusions = [list(map(dependence.resolved, chain)) for chain in reading.conclusions]
    hypotheses = [list(map(dependence.resolved, chain)) for chain in reading.hypotheses]
    random = {Equal(x, value) for x, value in dependence.definitions.items() if dependence.is_random(x)}

    stated = [
        dependence.resolved(each) for chain in reading.hypotheses for each in chain if each not in random
    ]
    for hypothesis in stated:
        variation.refuse_constants_of_outcomes(hypothesis, reading.laws)
    claimed, supposed = ([each for chain in chains for each in chain] for chains in (conclusions, hypotheses))
    variation.refuse_bound_letters(supposed, claimed)

    def formulas(written: Iterable[Term]) -> list[Term]:
        return [dependence.surely(part) for each in written for part in _conjuncts(written_out(each))]

    facts = formulas(stated)
    chains = list(map(formulas, conclusions))
    links = [link for chain in chains for link in chain]
    for claim in (each.body for each in walk(*links) if is_sure(each) and not is_sure(each.body)):
        if not isinstance(claim, Relation) or isinstance(claim, Unequal):
            raise Unreadable("of random symbols, only an equation or an inequality is claimed")
    finite = _finite_optima(links, facts)
    facts += formulas(finite)
    ambiguities.refuse_guesses(reading, facts, links)
    held = Held(facts, [*supposed, *claimed], reading.reader.totals)
    held.refuse()

    laws = {x: dependence.law_of(x) for x in reading.laws}
    sizes, shown, ranges = _symbols(reading)
    used = {symbol for each in (*facts, *links) for symbol in each.free} | set(sizes)
    bound = {part.variable for part in walk(*facts, *links) if isinstance(part, Lambda)}
    used |= {
        integer(name)
        for x in used | bound
        if isinstance(x.sort, Family) and x.sort.last
        for name in x.sort.last.names
    }
    facts += [each for law in laws.values() for each in conditions(written_out(law)) if each.free <= used]
    used |= {each for each in shown if each.sort == WIDTHS}
    ranges = [each for each in ranges if each.free <= used]
    symbols = tuple(symbol for symbol in (*sizes, *shown) if symbol in used)
    ends = [end for chain in chains if (end := _ends(chain))]
    proposition = Proposition(tuple(links), tuple(dict.fromkeys([*ranges, *facts])), symbols, tuple(ends))

    page = Typesetter(laws)
    implied = {Convex(each.args[0]) for each in facts if isinstance(each, StronglyConvex)}
    assumed, where = shown_domain(proposition)
    given = [
        *_declarations(shown, reading, page),
        *(definition.latex for definition in reading.found.definitions.values()),
        *(page.chain(chain) for chain in hypotheses if chain[0] not in implied),
        *stated_laws(laws, page),
        *map(page, finite),
        *map(page, assumed),
    ]
    refuse_partial_terms(proposition, [*claimed, *supposed])
    notes = [
        *reading.reader.notes,
        *padding,
        *ambiguities.notes(reading, proposition.hypotheses, links),
        *held.notes(),
    ]
    latex = r", \quad ".join(map(page.chain, conclusions))
    return proposition, Wording(
        latex, tuple(given), tuple(map(page, where)), tuple(dict.fromkeys(notes)), laws
    )


def _conjuncts(formula: Term) -> list[Term]:
    return (
        [part for arg in formula.args for part in _conjuncts(arg)] if isinstance(formula, And) else [formula]
    )


def _finite_optima(links: list[Term], facts: list[Term]) -> list[Term]:
    """A supremum that is only on greater sides is taken to be finite, as else there is nothing to show."""
    written: Counter[Term] = Counter(
        part for link in links for part in _occurrences(link) if isinstance(part, Supremum | Infimum)
    )
    for link in (each for each in links if isinstance(each, Order)):
        written.subtract(
            part for part, sign in signed_optima(link.args[1] - link.args[0], 1) if sign == part.direction
        )
    granted = set(walk(*facts))
    return [
        HasValue(part)
        for part, count in written.items()
        if not count
        and part not in granted
        and _asks_only_a_bound(part, facts)
        and all(part in set(walk(link)) for link in links)
    ]


def _asks_only_a_bound(optimum: Term, facts: list[Term]) -> bool:
    """Over no values at all a supremum is −∞, so that there are some cannot be taken for granted."""
    assert isinstance(optimum, Optimum)
    has_member = any(isinstance(each, Nonempty | In) and each.args[-1] is optimum.ground for each in facts)
    return (has_member or not optimum.premises) and any(each.is_owed for each in optimum.domain())


def _occurrences(term: Term) -> Iterator[Term]:
    yield term
    for arg in term.args:
        yield from _occurrences(arg)


def _equal_widths(reading: Reading) -> list[str]:
    """Gives all layers one width if that is the same claim, and then has the note on it."""
    letters = sorted(reading.names.usage.widths)
    if not letters:
        return []
    dependence = Dependence([each for chain in reading.hypotheses for each in chain], reading.laws)
    links = [
        dependence.resolved(link) for chain in (*reading.conclusions, *reading.hypotheses) for link in chain
    ]
    natural = {name for name, least in reading.names.least.items() if least == 1}
    if letters[1:] or has_widths(*reading.laws) or not can_be_padded(links, natural):
        return []
    (d,) = letters
    reading.hypotheses += [[each] for each in lost_by_padding(links)]
    reading.resize({d: Size.of(d)})
    reading.symbols = [each for each in reading.symbols if each.sort != WIDTHS]
    return [
        f"The widths ${d}_j$ are read as one width ${d}$. "
        "That is the same claim, as padding with zeros changes none of its terms."
    ]


def _symbols(reading: Reading) -> tuple[list[Symbol], list[Symbol], list[Term]]:
    """The sizes, the other symbols, and the ranges of the whole numbers among them."""
    written = [
        term for chain in (*reading.conclusions, *reading.hypotheses, *reading.laws.items()) for term in chain
    ]
    sizes = list(
        dict.fromkeys(size for term in walk(*written, *reading.symbols) for size in sizes_of(term.sort))
    )
    names = sorted({name for size in sizes for name in size.names - size.widths})
    free = {symbol for term in written for symbol in term.free if symbol.name not in names}
    free |= {each for each in reading.symbols if each.sort == WIDTHS}
    if not any(is_ragged(each.sort) for each in free if isinstance(each.sort, Family)):  # it names the widths
        free |= {each for each in reading.symbols if isinstance(each.sort, Family) and is_ragged(each.sort)}
    bound = (part.variable for part in walk(*written) if isinstance(part, Lambda))
    free |= {
        each for family in bound if family in reading.symbols and not family.numeric for each in family.free
    }
    free -= set(map(integer, names))
    lasts = [symbol.sort.last for symbol in free if isinstance(symbol.sort, Family) and symbol.sort.last]
    free |= {integer(name) for last in lasts for name in last.names if name not in names}
    others = list(
        dict.fromkeys(symbol for symbol in (*reading.symbols, *sorted(free, key=repr)) if symbol in free)
    )
    counts = {*names, *(name for part in walk(*written) for name in count_names(part.sort))}
    if clash := [
        t.variable.name for t in walk(*written) if isinstance(t, Lambda) and t.variable.name in counts
    ]:
        raise Unreadable(f"{clash[0]} is both a size and an index")
    if len(others) + len(names) > MAX_SYMBOLS:
        raise Unreadable(f"it has more than {MAX_SYMBOLS} symbols")
    if any(size.value(dict.fromkeys(size.names, 1)) > MAX_FIXED_SIZE for size in sizes):
        raise Unreadable(f"it has a size above {MAX_FIXED_SIZE}: name the size, as in ℝⁿ")
    for member in (part for part in walk(*written) if isinstance(part, Member)):
        places = [member.args[1].as_size(), member.family.last]
        if any(each and each.value(dict.fromkeys(each.names, 0)) > MAX_FIXED_SIZE for each in places):
            raise Unreadable(f"it has a member past the {MAX_FIXED_SIZE}th: name the index, as in x_K")
    if real := [symbol.name for symbol in reading.symbols if symbol.name in names and not symbol.whole]:
        raise Unreadable(f"{real[0]} is both a size and a real symbol")
    least = {symbol: reading.names.least.get(symbol.name, 1) for symbol in others if symbol.whole}
    ranges: list[Term] = [AtMost(number(1), integer(name)) for name in names]
    ranges += [AtMost(number(low), symbol) for symbol, low in least.items() if low is not None]
    ranges += [AtMost(number(1), size_term(size)) for size in sizes if size.parts[-1][1] < 0]
    ranges += [_is_binary(symbol) for symbol in others if isinstance(symbol.sort, Subset)]
    return list(map(integer, names)), others, ranges


def _is_binary(members: Symbol) -> Term:
    i, j = fresh(integer("i"), members), fresh(integer("j"), members)
    entry = Entry(members, i, number(1) if members.shape[1] == ONE else j)
    formula: Term = Or(Equal(entry, number(0)), Equal(entry, number(1)))
    for index, size in ((j, members.shape[1]), (i, members.shape[0])):
        if index in formula.free:
            formula = All.over(index, number(1), size_term(size), formula)
    return formula


def _declarations(symbols: list[Symbol], reading: Reading, page: Typesetter) -> list[str]:
    spaces: dict[str, list[str]] = {}
    index = next(
        letter
        for letter in ("jitlksrqp" if has_widths(*symbols) else "tijlksrqp")
        if letter not in {s.name for s in reading.symbols} or letter == "p"
    )
    for symbol in symbols:
        sort = symbol.sort
        shape = Real(symbol.shape).resized({INDEX: Size.of(index)}).shape
        name, kind = symbol.name, rf"\in {page.space(shape)}"
        if symbol.whole:
            kind = rf"\in {_WHOLE_NUMBERS[reading.names.least.get(name, 1)]}"
        elif isinstance(sort, Region | Subset):
            whole = page.space(sort.shape) if isinstance(sort, Region) else page.indices(sort.shape)
            kind = rf"\subseteq {whole}"
        elif isinstance(sort, Map):
            kind = rf": {page.space(sort.argument.shape)} \to {page.space(sort.shape)}"
        elif isinstance(sort, Family):
            span = (
                rf"{sort.first} \le {index} \le {page(size_term(sort.last))}"
                if sort.last
                else rf"{index} \ge {sort.first}"
            )
            name, kind = f"{name}_{{{index}}}", rf"{kind} \text{{ for all }} {span}"
        if (
            not isinstance(sort, Distribution)
            and sort != WIDTHS
            and not isinstance(reading.laws.get(symbol), Picked)
        ):
            spaces.setdefault(kind, []).append(name)
    return [f"{', '.join(names)} {kind}" for kind, names in spaces.items()]


def _ends(chain: list[Term]) -> Term | None:
    """The relation between a chain's ends, if that may be defined where the chain is not."""
    links = [link for link in chain if isinstance(link, Relation)]
    is_joined = all(a.written[1] is b.written[0] for a, b in pairwise(links))
    ends = between_ends(links) if len(links) > 1 and is_joined else None
    return ends if ends and set(conditions(*chain)) - set(conditions(ends)) else None
