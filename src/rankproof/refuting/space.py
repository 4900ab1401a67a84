"""A statement's cases: how they are made from free values, scored in floats and confirmed exactly."""

import contextlib
import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from typing import Any

import numpy as np
from flint import ctx

from ..theory.exact import enclosures
from ..theory.exact.cases import Link, links
from ..theory.exact.enclosures import Undefined, Value
from ..theory.exact.evaluation import Case, Exact
from ..theory.operators import AtMost, Call, Equal, Member, Relation, unquantified
from ..theory.terms import ONE, Lambda, Number, Proposition, Symbol, Term, integer, number, size_term, walk
from ..theory.terms.contexts import Array
from .draws import Values
from .floats import Floats, TooLarge
from .margins import is_strict, violation
from .recipes import case_symbols, plan
from .stand_ins import Jets
from .unrolling import MEMBERS

MAX_SIZE = 12
MAX_TERMS = 1000
NOISE = 1e-9  # a smaller relative violation may be rounding
Sizes = dict[str, int]  # of all whole numbers


@dataclass(frozen=True)
class Point:
    sizes: Sizes
    free: Values  # of one case, without the first axis
    violation: float = 0.0


@dataclass(frozen=True)
class Counterexample:
    """`link` is the first that fails. With Python functions in the formula, its sides are floats."""

    case: Case
    link: Link


class Space:
    def __init__(self, statement: Proposition, *, loose: bool = False) -> None:
        self.statement, self.plan = statement, plan(statement, loose=loose)
        self.hypotheses = Jets(statement).at_time(statement.hypotheses)
        self.symbols = case_symbols(statement)
        self.integers = [s.name for s in statement.symbols if s.whole]
        self.terms = list(walk(*statement.hypotheses, *statement.conclusions))
        self.ops = {term.op for term in self.terms}
        shapes = [term.shape for term in (*self.terms, *self.plan.free)]
        self.dimensions = {name for shape in shapes for size in shape for name in size.names}
        self.square = {name for shape in shapes if ONE not in shape for size in shape for name in size.names}
        whole = frozenset(map(integer, self.integers))
        self._limits = [each for each in (*statement.hypotheses, *statement.domain) if each.free <= whole]
        self._limits = [each for each in self._limits if all(part.scalar for part in walk(each))]
        drawn = {size for term in self.plan.free for size in term.shape if size.names}
        self._limits += [AtMost(number(1), size_term(size)) for size in drawn]
        self._limits += _within_reach(statement, whole)

    @cached_property
    @np.errstate(all="ignore")
    def constants(self) -> list[float]:
        """The sizes of the numbers that are written, such as 10³⁰, but for those that any search tries."""
        closed = [t for t in self.terms if t.numeric and not t.free and all(part.scalar for part in walk(t))]
        values = set()
        for term in closed:
            with contextlib.suppress(TooLarge):
                values.add(abs(Floats(np, {}, {}, 1)(term).item()))
        return sorted(value for value in values - {0, 1, 2} if math.isfinite(value))

    @cached_property
    def fixed(self) -> set[str]:
        """The sizes that the hypotheses on whole numbers keep at 1."""
        choices = self.sizes(np.random.default_rng(0), MAX_SIZE)
        return {name for name in self.dimensions if all(sizes[name] == 1 for sizes in choices)}

    def sizes(self, rng: np.random.Generator, largest: int) -> list[Sizes]:
        """Values of the whole numbers that their hypotheses allow. Up to 3, they come smallest first."""
        count = len(self.integers)
        if largest <= 3 and count <= 4:
            table = np.array(
                sorted(itertools.product(range(-2, 4), repeat=count), key=lambda row: sum(map(abs, row)))
            )
        else:
            near = [
                int(value) + step
                for value in self.constants
                if value <= 10 * MAX_TERMS
                for step in (-1, 0, 1)
            ]
            table = rng.integers(1, min(largest, MAX_SIZE) + 1, (600, count))
            table = np.where(rng.random((600, 1)) < 0.4, table[:, :1], table)  # equal sizes
            table = np.where(
                rng.random(table.shape) < 0.2, rng.integers(-1, 3, table.shape), table
            )  # thin ones
            if largest > MAX_SIZE:
                long = np.round(largest ** np.minimum(1, rng.uniform(0.3, 1.2, (600, 1)))).astype(int)
                long = np.where(
                    rng.random(table.shape) < 0.8, long, -long if not near else rng.choice(near, table.shape)
                )
                small = np.array([name in self.square for name in self.integers], dtype=bool)
                table = np.where(
                    (rng.random(table.shape) < 0.7) & ~(small & (long > 5 * MAX_SIZE)), long, table
                )
        for name, value in self.pinned.items():
            table[:, self.integers.index(name)] = value
        return self.allowed(
            [dict(zip(self.integers, row, strict=True)) for row in dict.fromkeys(map(tuple, table.tolist()))]
        )

    @cached_property
    def pinned(self) -> Sizes:
        """The whole numbers that have one number as both their bounds, as the depth of an instance has."""
        bounds = {each.args for each in self.statement.hypotheses if each.op is AtMost}
        return {
            repr(high): int(low.parameter)
            for low, high in bounds
            if isinstance(low, Number) and low.whole and repr(high) in self.integers and (high, low) in bounds
        }

    def allowed(self, choices: list[Sizes]) -> list[Sizes]:
        if not choices:
            return []
        columns = {integer(name): [[[float(sizes[name])]] for sizes in choices] for name in self.integers}
        at = Floats(np, {name: np.array(column) for name, column in columns.items()}, {}, len(choices))
        kept = np.ones(len(choices), dtype=bool)
        for limit in self._limits:
            with contextlib.suppress(TooLarge):  # it is tested again on each case
                kept &= met(at, [limit])
        return list(itertools.compress(choices, kept))

    def at(self, sizes: Sizes, free: Mapping[Term, Array], xp: Any = np) -> Floats:
        at = Floats(xp, free, sizes, max(map(len, free.values()), default=1))
        for symbol, recipe in self.plan.steps:
            at.values[symbol] = at(recipe)
        return at

    def admitted(self, at: Floats) -> np.ndarray:
        return met(at, self.hypotheses)

    def worst(self, at: Floats, *, wide: Array = True) -> Array:
        """The violation of the link that fails most. A strict link counts as failing where it is tight."""
        margins = [
            violation(at, link, wide=wide) + 2 * NOISE * is_strict(link)
            for link in self.statement.conclusions
        ]
        return at.full(reduce(at.xp.maximum, margins))[:, 0, 0]

    def scores(self, sizes: Sizes, free: Values) -> np.ndarray:
        """The violation at each case, or NaN outside the hypotheses."""
        at = self.at(sizes, free)
        return np.where(self.admitted(at), self.worst(at), np.nan)

    def case(self, point: Point) -> Case:
        """A point's symbols in rationals. Free values count to 14 digits."""
        values: dict[Term, Value] = {
            integer(name): enclosures.matrix([[value]]) for name, value in point.sizes.items()
        }
        for term, value in point.free.items():
            values[term] = enclosures.matrix([[Fraction(f"{x:.14g}") for x in row] for row in value.tolist()])
        at, omitted = Exact(values), set()
        with ctx.workprec(enclosures.PRECISION):
            for symbol, recipe in self.plan.steps:
                if Call in self.ops and any(part.op is Call for part in walk(recipe)):
                    value = self.at(point.sizes, stacked(point))(recipe)[0]
                else:
                    value = at(recipe)
                if isinstance(value, np.ndarray) or not enclosures.is_exact(value):
                    if symbol in self.plan.defined:
                        omitted.add(symbol)
                    if symbol not in self.plan.defined or isinstance(value, np.ndarray):
                        value = enclosures.matrix(
                            [[Fraction(f"{float(x):.14g}") for x in row] for row in value.tolist()]
                        )
                at.values[symbol] = value
        return {s: at.values[s] for s in self.symbols if s not in omitted or Call in self.ops}

    def confirm(self, case: Case) -> Counterexample | None:
        """None if the formula holds at the case. Raises `Undefined` outside the hypotheses, or `Unclear`."""
        found = self._float_links(case) if Call in self.ops else links(self.statement, case)
        return next((Counterexample(case, link) for link in found if link.holds is False), None)

    def _float_links(self, case: Case) -> list[Link]:
        """A link fails only by far more than a nudge to the inputs' last digits moves it."""
        sizes = {s.name: int(value[0, 0]) for s, value in case.items() if s.whole}
        nudges = 1 + 1e-13 * np.random.default_rng(0).uniform(-1, 1, (len(case), 8, 1, 1))
        values = {
            s: np.array(v.tolist(), dtype=float) * nudge
            for (s, v), nudge in zip(case.items(), nudges, strict=True)
        }
        at = Floats(np, {s: value for s, value in values.items() if s.name not in sizes}, sizes, 8)
        found = []
        for position, link in enumerate(self.statement.claims):
            margin = violation(at, link)[:, 0, 0]
            if np.isfinite(margin).all() and isinstance(link, Relation):
                holds = bool(margin.min() <= max(1e-6, 1e4 * np.ptp(margin)))
                found.append(Link(position, link, (at(link.args[0])[0], at(link.args[1])[0]), holds))
        if not found or not self.admitted(at).all():
            raise Undefined("a hypothesis is not met")
        return found


def _within_reach(statement: Proposition, whole: frozenset[Symbol]) -> list[Term]:
    """A case has only the first members of a sequence, so a claim about a later one has no case."""
    members = (part for part in walk(*statement.conclusions) if isinstance(part, Member))
    bound = {part.variable for part in walk(*statement.conclusions) if isinstance(part, Lambda)}
    return [
        AtMost(each.args[1], number(each.family.first + MEMBERS - 1))
        for each in members
        if each.family.last is None and each.args[1].free <= whole - bound
    ]


def met(at: Floats, formulas: Iterable[Term], margin: float = 1e-14) -> np.ndarray:
    """At which cases all hold, a strict one by more than the margin."""
    result = np.ones(at.count, dtype=bool)
    for each in formulas:
        inner = unquantified(each)
        limit = -margin if is_strict(inner) else NOISE if isinstance(inner, Equal) else 1e-13
        result &= at.plain(violation(at, each))[:, 0, 0] < limit
    return result


def stacked(*points: Point) -> Values:
    return {term: np.stack([point.free[term] for point in points]) for term in points[0].free}


def picked(sizes: Sizes, free: Values, scores: np.ndarray, row: int) -> Point:
    return Point(sizes, {term: value[row] for term, value in free.items()}, float(scores[row]))
