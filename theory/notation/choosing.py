"""Take the reading that departs least from the conventions, and ask if there are two."""

import heapq
import re
from collections.abc import Mapping

from ..operators import Div, Entry, Function, Mul, Order, PseudoInverse, Relation
from ..terms import (
    ONE,
    Family,
    Lambda,
    Map,
    Misfit,
    Real,
    ShapeError,
    Size,
    Symbol,
    Term,
    Unreadable,
    size_term,
    walk,
)
from .clauses import Clauses
from .dependence import Passed
from .functions import IsSymbol
from .names import Names
from .reader import IsFamily, Reader
from .readings import Built, Reading
from .sorting import clauses
from .typed import Misshapen, Unfit, two_readings
from .typeset import latex
from .usage import RARE, Usage, convention, departures

MAX_READINGS = 300  # that are tried in one pass
Departures = frozenset[tuple[str, str]]  # letters, each with what it is taken for


def read(formula: str | None, given: list[str], built: Built, functions: Mapping[str, Function]) -> Reading:
    undefined: frozenset[str] = frozenset()
    families: set[str] = set()
    while True:
        found = clauses(formula, given, undefined)
        usage = Usage(found)
        usage.families = families
        try:
            reading = _Choice(found, built, usage, functions).best()
        except IsSymbol as symbol:
            undefined |= {symbol.args[0]}
        except IsFamily as family:
            if family.args[0] in families:
                raise Unreadable(f"{family.args[0]} may be a vector or many. Declare its shape") from None
            families.add(family.args[0])
        else:
            _refuse_plus(reading, " ".join([formula or "", *given]))
            return reading


def _refuse_plus(reading: Reading, text: str) -> None:
    inverted = (part.args[0] for part in walk(*_links(reading)) if isinstance(part, PseudoInverse))
    if re.search(r"(?<!R\})(?:\^\s*\{?\s*\+|⁺)", text) and any(each.shape[1] == ONE for each in inverted):
        raise two_readings(
            r"^+ on a vector is its positive part, its update or its pseudo-inverse. Write ^\dagger for that"
        )


def _links(reading: Reading) -> list[Term]:
    return [link for chain in (*reading.conclusions, *reading.hypotheses) for link in chain]


class _Choice:
    def __init__(self, found: Clauses, built: Built, usage: Usage, functions: Mapping[str, Function]) -> None:
        self.found, self.built, self.usage, self.functions = found, built, usage, functions
        self.problem: Unreadable | None = None  # with the usual reading

    def best(self) -> Reading:
        for rare in (False, True):
            for lenient in (False, True):
                if reading := self._cheapest(lenient, rare):
                    return reading
        raise self.problem or Unreadable("no shapes fit")

    def _cheapest(self, lenient: bool, rare: bool) -> Reading | None:
        """Where a reading fails, each letter in the terms that do not fit is taken for something else."""
        pending: list[tuple[int, list[tuple[str, str]]]] = [(0, [])]
        seen: set[Departures] = set()
        fits: list[tuple[int, Reading]] = []
        while pending and len(seen) < MAX_READINGS and not (fits and pending[0][0] > fits[0][0]):
            cost, chosen = heapq.heappop(pending)
            if frozenset(chosen) in seen:
                continue
            seen.add(frozenset(chosen))
            reader = Reader(Names(self.usage, dict(chosen)), self.found.definitions, self.functions, lenient)
            try:
                reading = Reading(self.found, self.built, reader)
                if not (_has_unlikely_scalars(reading) or _hides_a_matrix(reading)):
                    fits.append((cost, reading))
            except ShapeError as error:
                if not chosen and not rare:
                    self.problem = explained(error, reader.names)
                for letter in _blamed(error, reader) - dict(chosen).keys():
                    is_function = letter in reader.names.declared and isinstance(
                        reader.names.symbols[letter].sort, Map
                    )
                    for kind, price in ({"of reals": 3} if is_function else departures(letter)).items():
                        if (rare or price < RARE) and not (lenient and kind == "scalar"):
                            heapq.heappush(pending, (cost + price, sorted([*chosen, (letter, kind)])))
            except Unreadable:
                if cost < RARE:
                    raise
        if len(fits) > 1:
            name, _ = min(fits[0][1].names.departures.items() ^ fits[1][1].names.departures.items())
            raise two_readings(f"{name} may be a scalar or not. Declare its shape")
        return fits[0][1] if fits else None


def _blamed(error: ShapeError, reader: Reader) -> set[str]:
    names, terms = reader.names, error.args[1]
    letters = {names.bases.get(symbol.name, symbol.name) for symbol in reader.symbols_in(*terms)}
    return set(filter(names.is_open, letters if terms else names.usage.letters)) & set(names.usage.letters)


def _has_unlikely_scalars(reading: Reading) -> bool:
    """In A > 0, B > 0 ⟹ AB > 0, and in (A + λ)⁻¹B = B(A + λ)⁻¹, the author hardly means numbers."""
    rare = {
        letter for letter, kind in reading.names.departures.items() if departures(letter).get(kind, 0) > RARE
    }
    real = [symbol for symbol in reading.symbols if isinstance(symbol.sort, Real)]
    if rare and all(symbol.scalar and convention(symbol.name) == "matrix" for symbol in real):
        return True
    links = _links(reading)
    sides = {side for part in walk(*links) if isinstance(part, Relation) for side in part.args}
    divisors = {part.args[1] for part in walk(*links) if isinstance(part, Div)}
    evident = {symbol.name for symbol in real if symbol in sides | divisors | reading.laws.keys()}
    return bool(rare - {reading.names.bases.get(name, name) for name in evident})


def _hides_a_matrix(reading: Reading) -> bool:
    """A ≥ 0 and A ≥ B are said of matrices too, so they make no vector of A, nor a number of the A in Ax."""
    chosen = reading.names.departures
    rare = {letter for letter, kind in chosen.items() if departures(letter).get(kind, 0) >= RARE}
    parts = list(walk(*_links(reading)))
    bounds = [pair for each in parts if isinstance(each, Order) for pair in (each.args, each.args[::-1])]
    bounded = {repr(x.args[0] if isinstance(x, Entry) else x) for x, _ in bounds}
    numbers = {repr(x) for x, y in bounds if y.free and not isinstance(y, Symbol)}
    numbers |= {repr(each.args[1]) for each in parts if isinstance(each, Div)}
    factors = (each.args for each in parts if isinstance(each, Mul))
    applied = {repr(x) for a, b in factors if not (a.scalar and b.scalar) for x in a.free | b.free} | {"W"}
    return any(chosen[letter] == "vector" or letter in applied - numbers for letter in rare & bounded)


def explained(error: ShapeError, names: Names | None = None) -> Unreadable:
    """Only where all shapes are given can a misfit be called the author's slip."""
    problem, terms = error.args
    listed = _shapes_of(terms)
    symbols = {symbol.name for term in terms for symbol in term.free}
    guessed = sorted(symbols & names.bases.keys() - names.least.keys()) if names else []
    if guessed or not terms:
        which = f"the shape of {guessed[0]}" if len(guessed) == 1 else "the shapes"
        return Unfit(
            f"it is not understood with the shapes that were tried: {problem}{listed}. Declare {which}"
        )
    if isinstance(error, Misfit):
        return Misshapen(f"the shapes do not conform: {problem}{listed}")
    return Unfit(f"it is not understood: {problem}{listed}")


def _shapes_of(terms: list[Term]) -> str:
    unknown = sorted({n for part in walk(*terms) for size in part.shape for n in size.names if n[0] == "?"})
    letters = {name: Size.of(f"n_{{{k}}}") for k, name in enumerate(unknown, 1)}

    def described(term: Term) -> str:
        if isinstance(term.sort, Family):
            return f"{term} is a family"
        rows, columns = (latex(size_term(size.replace(letters))) for size in term.shape)
        text = latex(term).replace(Passed.MARK, "")
        for name, size in letters.items():
            text = text.replace(name, latex(size_term(size)))
        return f"{text[:60]} is " + ("a scalar" if term.scalar else f"{rows} × {columns}")

    shown = [term.body if isinstance(term, Lambda) else term for term in terms[:4]]
    return f" ({', and '.join(dict.fromkeys(map(described, shown)))})" if terms else ""
