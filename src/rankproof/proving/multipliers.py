"""Weights, rational in the parameters, that make a scalar a sum of squares and of given non-negative terms.

The scalar less the weighted terms must be a quadratic form in some vectors, with a positive semi-definite
matrix. That fixes some weights. Each other is fixed by a guessed linear equation, which is kept if a
semi-definite program stays feasible at sample values of the parameters. So nothing is rounded or fitted.
"""

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING, Any

import clarabel
import numpy as np
from scipy import sparse
from sympy import QQ, ring
from sympy.polys.fields import field

from ..theory.operators import Div, Pow, eye, total
from ..theory.terms import ONE, Real, Symbol, Term, number
from .forms import product
from .words import Poly, Word

if TYPE_CHECKING:
    from .prover import Prover

MAX_TERMS = 60  # that are weighted
MAX_VECTORS = 10
MAX_PARAMETERS = 6
SAMPLES = 5
GUESSES = 30  # that one search may try
_SLACK = 1e-7  # of a program that is feasible, after it is scaled
Affine = dict[int, Any]  # a rational function for each weight that is still free, and at −1 the constant
Part = tuple[Term, Term, Term]  # as the kernel's rule `squares` takes it


def certified(prover: "Prover", gap: Term, terms: Sequence[Term]) -> Iterator[list[Part]]:
    """Ways to write the gap, whose weights are not negative at the samples."""
    problem = _Problem(prover, gap, terms[:MAX_TERMS])
    if len(problem.vectors) > MAX_VECTORS or len(problem.parameters) > MAX_PARAMETERS:
        return
    points = prover.samples.values(problem.parameters)
    if (start := problem.start()) is None or not points:
        return
    search = _Search(prover, problem, points[:SAMPLES])
    solutions = search.plainest_first(start)
    for _ in range(6):
        if (solved := next(solutions, None)) is None:
            return
        weights = [each.get(-1, problem.field.zero) for each in solved.weights]
        signed = [*weights, *(pivot for pivot, _ in solved.squares)]
        if missed := next((p for p in points if any(_value(each, p) < -1e-9 for each in signed)), None):
            search.points.append(missed)
            solutions = search.plainest_first(start)
        else:
            yield problem.parts(weights, solved.squares)


def _plus(a: Affine, b: Affine, factor: Any) -> Affine:
    """a + factor · b."""
    result = a | {key: a[key] + factor * value if key in a else factor * value for key, value in b.items()}
    return {key: value for key, value in result.items() if value}


def _is_fixed(each: Affine) -> bool:
    return set(each) <= {-1}


def _value(function: Any, point: Sequence[float]) -> float:
    above, below = (
        sum(float(c) * math.prod(map(pow, point, powers)) for powers, c in poly.items())
        for poly in (function.numer, function.denom)
    )
    return above / below if below else math.nan


@dataclass(frozen=True)
class _State:
    weights: list[Affine]  # the last is what is left as a constant
    matrix: dict[tuple[int, int], Affine]  # of the vectors that no square has taken out yet, both ways
    squares: tuple[tuple[Any, dict[int, Any]], ...] = ()  # each with its weight, and its vectors' factors

    @property
    def free(self) -> list[int]:
        return sorted({key for each in (*self.weights, *self.matrix.values()) for key in each} - {-1})

    @property
    def rows(self) -> list[int]:
        return sorted({i for i, _ in self.matrix})

    def entry(self, i: int, j: int) -> Affine:
        return self.matrix.get((i, j), {})

    def solved(self, equations: Sequence[Affine]) -> "_State | None":
        """Where these vanish, if they can."""
        state, pending = self, list(equations)
        while pending:
            if _is_fixed(equation := pending.pop()):
                if equation:
                    return None
                continue
            key = min(equation.keys() - {-1}, key=lambda k: (_length(equation[k]), k))

            def without(each: Affine, key: int = key, equation: Affine = equation) -> Affine:
                return _plus(each, equation, -each[key] / equation[key]) if key in each else each

            matrix = {place: new for place, each in state.matrix.items() if (new := without(each))}
            state = _State(list(map(without, state.weights)), matrix, state.squares)
            pending = list(map(without, pending))
        return state

    def settled(self) -> "_State | None":
        """A row with 0 on the diagonal vanishes. Once no weight is free, the matrix becomes squares."""
        if empty := [i for i in self.rows if not self.entry(i, i)]:
            state = self.solved([self.entry(i, j) for i in empty for j in self.rows])
            return state and state.settled()
        if not self.rows or self.free:
            return self
        return self._squared(min(self.rows, key=lambda i: _length(self.entry(i, i)[-1]))).settled()

    def _squared(self, i: int) -> "_State":
        pivot, others = self.entry(i, i)[-1], [j for j in self.rows if j != i]
        row = {j: self.entry(i, j)[-1] / pivot for j in self.rows if self.entry(i, j)}
        matrix = {
            (j, k): _plus(self.entry(j, k), self.entry(i, k), -row[j]) if j in row else self.entry(j, k)
            for j, k in itertools.product(others, repeat=2)
        }
        kept = {place: each for place, each in matrix.items() if each}
        return _State(self.weights, kept, (*self.squares, (pivot, row)))


def _length(function: Any) -> int:
    return len(function.numer) + len(function.denom)


class _Problem:
    """The polynomials of the gap and the terms, split into parameters, inner products and all else."""

    def __init__(self, prover: "Prover", gap: Term, terms: Sequence[Term]) -> None:
        self.words, self.terms = prover.words, terms
        self.polys = [self.words.poly(each) for each in (gap, *terms)]
        letters = sorted({letter for poly in self.polys for _, scalars in poly for letter in scalars})
        self._plain = {letter for letter in letters if self._is_rational(self.words.terms[letter])}
        symbols = {symbol for letter in self._plain for symbol in self.words.terms[letter].free}
        self.parameters = sorted(symbols, key=repr)
        self.field, *_ = field([f"p{k}" for k in range(len(self.parameters) + 1)], QQ)
        self._pairs = {letter: pair for letter in letters if (pair := self._pair(letter))}
        self.vectors = list(dict.fromkeys(word for pair in self._pairs.values() for word in pair))

    def _is_rational(self, term: Term) -> bool:
        """Whether it is a rational function of scalar symbols."""
        if isinstance(term, Symbol):
            return term.scalar and (term.whole or isinstance(term.sort, Real))
        if not isinstance(term, Div) or term.args[0] is not number(1):
            return False
        inside = (self.words.terms[letter] for _, own in self.words.poly(term.args[1]) for letter in own)
        return all(map(self._is_rational, inside))

    def _function(self, term: Term) -> Any:
        if isinstance(term, Symbol):
            return self.field.gens[self.parameters.index(term)]
        return 1 / sum(self._split(self.words.poly(term.args[1])).values())

    def _pair(self, letter: int) -> tuple[Word, Word] | None:
        """The two vectors or matrices of an inner product."""
        word = self.words.traces.get(letter, ())
        if len(word) != 2:
            return None
        first, second = self.words.flipped(word[:1]), word[1:]
        is_turned = (
            isinstance(self.words.terms[second[0]].T, Symbol) and ONE not in self.words.terms[second[0]].shape
        )
        return (self.words.flipped(first), self.words.flipped(second)) if is_turned else (first, second)

    def _split(self, poly: Poly) -> dict[Word, Any]:
        """For each product of what is no parameter, its factor."""
        found: dict[Word, Any] = {}
        for (_, scalars), c in poly.items():
            plain = [each for each in scalars if self._is_rational(self.words.terms[each])]
            factors = (self._function(self.words.terms[each]) for each in plain)
            rest = tuple(each for each in scalars if each not in plain)
            found[rest] = found.get(rest, 0) + math.prod(
                factors, start=self.field(QQ(c.numerator, c.denominator))
            )
        return found

    def start(self) -> _State | None:
        left: dict[Word, Affine] = {}
        for key, poly in enumerate(self.polys, -1):
            for rest, factor in self._split(poly).items():
                left[rest] = _plus(left.get(rest, {}), {key: factor}, 1 if key < 0 else -1)
        matrix: dict[tuple[int, int], Affine] = {}
        for letter, pair in self._pairs.items():
            i, j = map(self.vectors.index, pair)
            if each := left.pop((letter,), None):
                matrix[i, j] = matrix[j, i] = _plus({}, each, QQ(1, 1 + (i != j)))
        weights: list[Affine] = [{key: self.field.one} for key in range(len(self.terms))]
        return _State([*weights, left.pop((), {})], matrix).solved(list(left.values()))

    def parts(self, weights: Sequence[Any], squares: Sequence[tuple[Any, dict[int, Any]]]) -> list[Part]:
        weighted = zip(weights, (*self.terms, number(1)), strict=True)
        found = [(self._term(weight), number(1), term) for weight, term in weighted if weight]
        for pivot, row in squares:
            q = total(
                [product([self._term(c), self.words.terms[self.vectors[j][0]]]) for j, c in row.items()]
            )
            found.append((self._term(pivot), q, eye(q.shape[0])))
        return found

    def _term(self, function: Any) -> Term:
        """In factors, whose signs are easier to see."""
        (top, above), (bottom, below) = function.numer.factor_list(), function.denom.factor_list()
        ratio = Fraction(int((top / bottom).numerator), int((top / bottom).denominator))
        numerator = product([number(abs(ratio.numerator)), *itertools.starmap(self._power, above)])
        denominator = product([number(ratio.denominator), *itertools.starmap(self._power, below)])
        value = numerator if denominator is number(1) else numerator / denominator
        return value if ratio > 0 else -value

    def _power(self, poly: Any, count: int) -> Term:
        monomials = []
        for powers, c in sorted(poly.items(), key=lambda pair: pair[1] < 0):
            factors = [s if e == 1 else s**e for s, e in zip(self.parameters, powers, strict=False) if e]
            size = product([number(Fraction(abs(int(c.numerator)), int(c.denominator))), *factors])
            monomials.append(size if c > 0 else -size)
        return total(monomials) if count == 1 else Pow(total(monomials), number(count))


class _Search:
    def __init__(self, prover: "Prover", problem: _Problem, points: list[list[float]]) -> None:
        self.prover, self.field, self.points, self.left = prover, problem.field, points, GUESSES
        self.lengths = [*map(len, problem.polys[1:]), 0]  # of what each weight multiplies

    def plainest_first(self, state: _State) -> Iterator[_State]:
        """Most weights can be zero. Those are found in floating point alone, which is quick."""
        programs = [_Program(state, point) for point in self.points]
        if not self._allow(programs):
            return
        varying = [k for k, weight in enumerate(state.weights) if not _is_fixed(weight)]
        for order in (sorted(varying, key=lambda k: -self.lengths[k]), varying[::-1], varying):
            zeros: list[int] = []
            for k in order:
                if self._allow(programs, [*zeros, k]):
                    zeros.append(k)
            self.left = GUESSES
            yield from self.solutions(state.solved([state.weights[k] for k in zeros]))

    def solutions(self, state: _State | None) -> Iterator[_State]:
        if (state := state and state.settled()) is None or self.left < 0:
            return
        self.left -= 1
        if not self._allow(_Program(state, point) for point in self.points):
            return
        if not state.free:
            yield state
            return
        for equation in self._guesses(state):
            if self.left >= 0:
                yield from self.solutions(state.solved([equation]))

    def _guesses(self, state: _State) -> Iterator[Affine]:
        """A weight or an entry is zero, or a 2 × 2 minor is zero or at its largest."""
        entries = [state.entry(i, j) for i, j in itertools.combinations_with_replacement(state.rows, 2)]
        seen: list[Affine] = []
        for each in itertools.chain(state.weights[::-1], entries, self._of_minors(state)):
            if not _is_fixed(each) and (each := _plus({}, each, 1 / each[max(each)])) not in seen:
                seen.append(each)
                yield each

    def _of_minors(self, state: _State) -> Iterator[Affine]:
        polys, *unknowns = ring([f"z{key}" for key in state.free], self.field.to_domain())
        places = dict(zip(state.free, unknowns, strict=True)) | {-1: polys.one}

        def poly(i: int, j: int) -> Any:
            return sum((places[key] * polys.domain(c) for key, c in state.entry(i, j).items()), polys.zero)

        for i, j in itertools.combinations(state.rows, 2):
            minor = poly(i, i) * poly(j, j) - poly(i, j) ** 2
            for each in (*map(minor.diff, unknowns), minor):
                if each.is_linear:
                    yield {
                        key: c
                        for key, unknown in places.items()
                        if (c := each.coeff(1 if key < 0 else unknown))
                    }

    def _allow(self, programs: Iterable["_Program"], zeros: Sequence[int] = ()) -> bool:
        self.prover.spend(0.2)
        return all(each.room(zeros) > -_SLACK for each in programs)


class _Program:
    """A state at one value of the parameters. Each row of its table is affine in the free weights."""

    def __init__(self, state: _State, point: Sequence[float]) -> None:
        columns = {key: k for k, key in enumerate([*state.free, -1])}
        places = [(i, j) for j in state.rows for i in state.rows if i <= j]
        signed = [*state.weights, *({-1: pivot} for pivot, _ in state.squares), {}]
        table = np.zeros((len(signed) + len(places), len(columns)))
        for row, each in enumerate([*signed, *(state.entry(*place) for place in places)]):
            for key, function in each.items():
                table[row, columns[key]] = _value(function, point)
        self.size, self.diagonal = len(state.rows), np.array([i == j for i, j in places], dtype=float)
        self.signed = table[: len(signed)]
        self.matrix = table[len(signed) :] * np.where(self.diagonal, 1, math.sqrt(2))[:, None]

    def room(self, zeros: Sequence[int]) -> float:
        """The largest t ≤ 0 that allows weights of at least t, `zeros` of at most −t and a matrix ⪰ tI."""
        table = np.vstack([self.signed, -self.signed[list(zeros)], self.matrix])
        if not np.isfinite(table).all():
            return -math.inf
        count, width = len(self.signed) + len(zeros), table.shape[1]
        cones = [clarabel.NonnegativeConeT(count)]
        if self.size:
            cones.append(clarabel.PSDTriangleConeT(self.size))
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_threads = False, 1
        solution = clarabel.DefaultSolver(
            sparse.csc_matrix((width, width)),
            -np.eye(width)[-1],
            sparse.csc_matrix(np.column_stack([-table[:, :-1], np.r_[np.ones(count), self.diagonal]])),
            table[:, -1] / (abs(table[:, -1]).max() or 1),
            cones,
            settings,
        ).solve()
        return float(solution.x[-1])
