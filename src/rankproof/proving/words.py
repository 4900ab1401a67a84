"""Polynomials in matrices, which do not commute, and in scalars, which do.

A scalar is a letter like any other and never a coefficient, so no search can divide by it.
"""

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import reduce
from itertools import groupby

from ..theory.kernel.normal import Normalizer
from ..theory.operators import (
    Add,
    Block,
    Div,
    Equal,
    Eye,
    InnerProduct,
    Mul,
    Neg,
    Pow,
    Trace,
    Transpose,
    Zero,
    eye,
    is_euclidean,
    total,
    zero,
)
from ..theory.terms import ONE, Shape, Term, number
from .forms import TooLong, product, trace, traced

MAX_POWER = 8
MAX_TERMS = 3000
Word = tuple[int, ...]
Monomial = tuple[Word, Word]  # the matrices in their order, and the scalars sorted
Poly = dict[Monomial, Fraction]
UNIT: Poly = {((), ()): Fraction(1)}


def added(parts: Iterable[tuple[Fraction | int, Poly]]) -> Poly:
    result: Poly = {}
    for factor, poly in parts:
        for monomial, coefficient in poly.items():
            term = coefficient if factor == 1 else factor * coefficient
            result[monomial] = result[monomial] + term if monomial in result else term
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}


def between(left: Word, poly: Poly, right: Word, scalars: Word = ()) -> Poly:
    return {(left + word + right, tuple(sorted(own + scalars))): c for (word, own), c in poly.items()}


def times(a: Poly, b: Poly) -> Poly:
    if len(a) * len(b) > MAX_TERMS:
        raise TooLong
    return added((c, between(word, b, (), scalars)) for (word, scalars), c in a.items())


class Words:
    """A letter is the position of its term. Terms with one normal form are one letter."""

    def __init__(self, normal: Normalizer) -> None:
        self.normal = normal
        self.terms: list[Term] = []
        self.traces: dict[int, Word] = {}  # for a letter that is a trace, its word
        self._evident: dict[int, dict[Term, None]] = {}
        self._letters: dict[int, int] = {}
        self._flipped: dict[int, int] = {}
        self._polys: dict[Term, Poly] = {}

    def letter(self, term: Term) -> int:
        if (found := self._letters.setdefault(self.normal.key(term), len(self.terms))) == len(self.terms):
            self.terms.append(term)
        return found

    def flipped(self, word: Word) -> Word:
        for letter in word:
            if letter not in self._flipped:
                self._flipped[letter] = other = self.letter(self.terms[letter].T)
                self._flipped[other] = letter
        return tuple(self._flipped[letter] for letter in reversed(word))

    def transposed(self, poly: Poly) -> Poly:
        return {(self.flipped(word), scalars): c for (word, scalars), c in poly.items()}

    def rank(self, monomial: Monomial) -> tuple[int, Word, int, list[tuple[Word, int]]]:
        """Longer words are greater, and so are traces of longer words."""
        word, scalars = monomial
        traces = sorted(((self.traces.get(letter, ()), letter) for letter in scalars), reverse=True)
        return len(word), word, sum(1 + len(inside) for inside, _ in traces), traces

    def rotations(self, word: Word) -> Iterator[Word]:
        return (each[k:] + each[:k] for each in (word, self.flipped(word)) for k in range(len(word)))

    def trace(self, poly: Poly, shape: Shape) -> Poly:
        return added((c, between((), self._trace(word, shape), (), own)) for (word, own), c in poly.items())

    def _trace(self, word: Word, shape: Shape) -> Poly:
        if not word:
            return UNIT if shape[0] == ONE else self._scalar(Trace(eye(shape[0])))
        rows = [k for k, letter in enumerate(word) if self.terms[letter].shape[0] == ONE]
        if len(rows) > 1:  # a product of two scalars
            first, rest = word[rows[0] : rows[1]], word[rows[1] :] + word[: rows[0]]
            return times(self._trace(first, shape), self._trace(rest, shape))
        word = min(each for each in self.rotations(word) if not rows or self.terms[each[0]].shape[0] == ONE)
        letter = self.letter(trace(product([self.terms[each] for each in word])))
        self.traces.setdefault(letter, word)
        return {((), (letter,)): Fraction(1)}

    def _scalar(self, term: Term) -> Poly:
        return {((), (self.letter(term),)): Fraction(1)}

    def poly(self, term: Term) -> Poly:
        if term not in self._polys:
            self._polys[term] = self._expanded(term)
        return self._polys[term]

    def opened(self, term: Term) -> Poly:
        """As `poly`, but a row … column is a word."""
        is_word = traced(term) is term
        return times(*map(self.poly, term.args)) if is_word else self.poly(term)

    def _expanded(self, term: Term) -> Poly:
        op, args = term.op, term.args
        if op in (Zero, Eye) or term.constant() is not None:
            return added([(term.constant() or int(op is Eye), UNIT)])
        if (square := traced(term)) is not None:
            return self.trace(self.opened(square), square.shape)
        if op in (Add, Neg):
            return added((1 if op is Add else -1, self.poly(arg)) for arg in args)
        if op in (Mul, Div, InnerProduct):
            return times(self.poly(args[0]), self.poly(args[1] ** -1 if op is Div else args[1]))
        if op is Transpose:
            return self.transposed(self.poly(args[0]))
        if isinstance(term, Block):
            return self._blocks(term)
        power = args[1].constant() if op is Pow else None
        if power is not None and power.denominator == 1 and abs(power) <= MAX_POWER:
            return self._power(args[0], int(power))
        if power is not None and power.denominator == 2 and 1 < abs(power.numerator) <= MAX_POWER:
            return self._power(args[0] ** (power / abs(power.numerator)), abs(power.numerator))
        if is_euclidean(term):
            self._note(term, Equal(term * term, term**2))
        elif term.scalar and power == Fraction(1, 2):
            self._note(term, Equal(term * term, args[0]))
        return self._scalar(term) if term.scalar else {((self.letter(term),), ()): Fraction(1)}

    def _power(self, base: Term, count: int) -> Poly:
        if count > 2 and is_euclidean(base):
            return times(self.poly(base**2), self.poly(base ** (count - 2)))
        if count != -1:
            return reduce(times, [self.poly(base if count > 0 else base**-1)] * abs(count), UNIT)
        if not base.scalar:
            return {((self.letter(base**-1),), ()): Fraction(1)}
        if value := base.constant():
            return added([(1 / value, UNIT)])
        if base.op is Pow and (power := base.args[1].constant()) in (2, 3, 4):
            return self._power(base.args[0], -int(power or 0))
        if base.op is Mul and base.args[0].scalar:
            return times(*(self.poly(arg**-1) for arg in base.args))
        self._note(number(1) / base, Equal(base * (number(1) / base), number(1)))
        return self._scalar(number(1) / base)

    def _blocks(self, term: Block) -> Poly:
        """Σ E_i A_ij F_jᵀ, where E_i and F_j are block columns of the identity."""
        sides = []
        for axis, blocks in enumerate(map(term.edge, (0, 1))):
            sizes = [block.shape[axis] for block in blocks]
            columns = [
                Block.of([[eye(s) if i == k else zero((s, size))] for i, s in enumerate(sizes)])
                for k, size in enumerate(sizes)
            ]
            sides.append([(self.letter(column),) if len(sizes) > 1 else () for column in columns])
            for a in columns * (len(sizes) > 1):
                self._polys[a] = {((self.letter(a),), ()): Fraction(1)}
                self._note(a, Equal(total([b * b.T for b in columns]), eye(term.shape[axis])))
                for b in columns:
                    self._note(a, Equal(a.T * b, eye(a.shape[1]) if a is b else zero((a.T * b).shape)))
        return added(
            (1, between(sides[0][k // term.width], self.poly(block), self.flipped(sides[1][k % term.width])))
            for k, block in enumerate(term.args)
        )

    def _note(self, about: Term, equation: Term) -> None:
        self._evident.setdefault(self.letter(about), {})[equation] = None

    def evident_for(self, polys: Iterable[Poly]) -> list[Term]:
        """What the normal form confirms of the roots, quotients and blocks among the letters."""
        letters = [letter for poly in polys for word, scalars in poly for letter in word + scalars]
        letters += [inner for letter in letters for inner in self.traces.get(letter, ())]
        letters += self.flipped(tuple(letter for letter in letters if not self.terms[letter].scalar))
        return list({each: None for letter in letters for each in self._evident.get(letter, ())})

    def monomial(self, coefficient: Fraction, scalars: Word, matrices: list[Term], shape: Shape) -> Term:
        runs = [(self.terms[letter], len(list(run))) for letter, run in groupby(scalars)]
        parts = [number(abs(coefficient)), *(term if count == 1 else term**count for term, count in runs)]
        word = product(matrices)
        whole = product([*parts, word, *([eye(shape[0])] * (word.shape != shape))])
        return whole if coefficient > 0 else -whole

    def term(self, poly: Poly, shape: Shape) -> Term:
        ordered = sorted(poly, key=lambda monomial: (poly[monomial] > 0, self.rank(monomial)), reverse=True)
        parts = [self.monomial(poly[m], m[1], [self.terms[each] for each in m[0]], shape) for m in ordered]
        return total(parts, shape)
