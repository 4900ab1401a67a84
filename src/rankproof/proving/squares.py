"""Sums of squares: write a polynomial as Σ w·qᵀGq, with each G known to be positive semi-definite."""

import itertools
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from ..theory.operators import eye
from ..theory.terms import ONE, SCALAR, Shape, Size, Term, number
from .forms import product
from .linear import solution
from .rewriting import Rewriter
from .words import Monomial, Poly, Word, Words, added, between, times

MAX_ENTRIES = 5000  # of all Gram matrices
Gram = list[list[Fraction]]


@dataclass
class _Block:
    """The squares with one weight and one middle. `entries` has what each pair of the basis contributes."""

    weight: Term
    middle: Term
    shape: Shape  # of each q
    basis: list[Poly]
    entries: dict[tuple[int, int], Poly]


def decompose(
    rewriter: Rewriter, gap: Term, weights: list[Term], middles: list[Term], *, wide: bool
) -> list[tuple[Term, Term, Term]] | None:
    """The parts for the kernel's rule `squares`. If `wide`, each q may have one letter more."""
    words = rewriter.words
    target = rewriter.reduced(words.poly(gap), gap.shape)[0]
    plans = list(_bases(words, [target, words.poly(gap)], gap.shape, middles, wide))
    if len(weights) * sum(len(basis) ** 2 for *_, basis in plans) > 2 * MAX_ENTRIES:
        return None
    blocks = [_block(rewriter, weight, *plan, gap.shape) for weight in weights for plan in plans]
    _prune(blocks, target)
    blocks = [block for block in blocks if block.entries]
    for grams, found in _solutions(blocks, target):
        pivots = [_pivots(gram) for gram in grams]
        if None not in pivots:
            return [
                (
                    product([number(pivot), block.weight]),
                    words.term(added(zip(row, block.basis, strict=True)), block.shape),
                    block.middle,
                )
                for block, rows in zip(found, pivots, strict=True)
                for pivot, row in rows or ()
            ]
    return None


def _bases(
    words: Words, polys: list[Poly], shape: Shape, middles: list[Term], wide: bool
) -> Iterator[tuple[Term, Shape, list[Poly]]]:
    """The q are made of the later halves of the target's words, or of any halves of its traces' words."""
    letters = {letter for poly in polys for _, scalars in poly for letter in scalars}
    whole = {each for poly in polys for word, _ in poly for each in (word, words.flipped(word))}
    if shape == SCALAR:
        whole = {each for letter in letters for each in words.rotations(words.traces.get(letter, ()))}
        letters -= set(words.traces)
    longest = (max(map(len, whole), default=0) + 1) // 2
    ends = {word[-k:] for word in whole for k in range(1, longest + 1) if word}

    def shape_of(word: Word) -> Shape:
        return words.terms[word[0]].shape[0], words.terms[word[-1]].shape[1]

    shapes: dict[Shape, set[Word]] = defaultdict(set)
    for word in ends:
        shapes[shape_of(word)].add(word)
    for size in {columns for _, columns in shapes} | {shape[1]} - {ONE}:
        shapes[size, size].add(())
    heads = {word[:1] for middle in middles for word, _ in words.poly(middle) if word}
    last = {word for word in ends if len(word) == 1}
    heads = {*map(words.flipped, heads | last if wide else heads), *heads, *last}
    for (rows, columns), found in [(key, set(value)) for key, value in shapes.items()]:
        for head in (head for head in heads if shape_of(head)[1] == rows):
            if wide or shape_of(head)[0] not in {key[0] for key in map(shape_of, ends)}:
                shapes[shape_of(head)[0], columns] |= {head + word for word in found}
    scalars: list[Word] = [(), *((letter,) for letter in sorted(letters))]
    for (rows, columns), found in sorted(shapes.items()):
        if (columns == shape[1] or shape == SCALAR) and (rows != ONE or columns != ONE):
            basis = [{(word, each): Fraction(1)} for word in sorted(found) for each in scalars]
            yield from ((middle, (rows, columns), basis) for middle in _fitting(middles, rows))


def _fitting(middles: list[Term], rows: Size) -> list[Term]:
    return [eye(rows), *(middle for middle in middles if middle.shape[0] == rows)]


def _block(
    rewriter: Rewriter, weight: Term, middle: Term, shape: Shape, basis: list[Poly], like: Shape
) -> _Block:
    words, entries = rewriter.words, {}
    inside = times(words.poly(weight), words.poly(middle))
    basis = [q for q in basis if rewriter.reduced(q, shape)[0] == q]
    for (i, ((u, s),)), (j, ((v, t),)) in itertools.combinations_with_replacement(enumerate(basis), 2):
        poly = between(words.flipped(u), inside, v, s + t)
        poly = poly if i == j else added([(1, poly), (1, words.transposed(poly))])
        poly = words.trace(poly, (shape[1], shape[1])) if like == SCALAR else poly
        entries[i, j] = rewriter.reduced(poly, like)[0]
    return _Block(weight, middle, shape, basis, entries)


def _prune(blocks: list[_Block], target: Poly) -> None:
    """If the target lacks a monomial that only squares give, all with one sign, those squares are out."""
    while True:
        signs: dict[Monomial, set[int]] = defaultdict(set)
        for block in blocks:
            for (i, j), poly in block.entries.items():
                for monomial, coefficient in poly.items():
                    signs[monomial] |= {1, -1} if i != j else {1 if coefficient > 0 else -1}
        lone = {monomial for monomial, found in signs.items() if len(found) == 1 and monomial not in target}
        before = sum(len(block.entries) for block in blocks)
        for block in blocks:
            gone = {
                i for (i, j), poly in block.entries.items() if i == j and (not poly or lone & poly.keys())
            }
            block.entries = {pair: poly for pair, poly in block.entries.items() if gone.isdisjoint(pair)}
        if before == sum(len(block.entries) for block in blocks):
            break
    for block in blocks:
        kept = [i for i, j in block.entries if i == j]
        block.basis = [block.basis[i] for i in kept]
        block.entries = {(kept.index(i), kept.index(j)): poly for (i, j), poly in block.entries.items()}


def _solutions(blocks: list[_Block], target: Poly) -> Iterator[tuple[list[Gram], list[_Block]]]:
    """Exact solutions of the linear equations, each with the blocks that it is in terms of."""
    if (plain := _exact(blocks, target, [np.zeros((len(b.basis),) * 2) for b in blocks])) is None:
        return
    yield plain, blocks
    for simplest in (True, False):
        for denominator in (6, 60) if (grams := _semidefinite(blocks, target, simplest)) else ():
            faces = [face for pair in zip(blocks, grams, strict=True) if (face := _face(*pair, denominator))]
            smaller = [block for block, _ in faces]
            if found := _exact(smaller, target, [guess for _, guess in faces], denominator**2):
                yield found, smaller


def _system(blocks: list[_Block], target: Poly) -> tuple[list[tuple[int, int, int]], list[list[Fraction]]]:
    """Each unknown as (block, row, column), and the equations, with their right sides last."""
    unknowns = [(k, *pair) for k, block in enumerate(blocks) for pair in block.entries]
    columns = [blocks[k].entries[i, j] for k, i, j in unknowns] + [target]
    monomials = dict.fromkeys(monomial for poly in columns for monomial in poly)
    return unknowns, [[poly.get(monomial, Fraction(0)) for poly in columns] for monomial in monomials]


def _exact(
    blocks: list[_Block], target: Poly, guesses: list[np.ndarray], denominator: int = 1
) -> list[Gram] | None:
    """The unknowns that the equations leave free keep their guessed values, rounded."""
    unknowns, rows = _system(blocks, target)
    if not rows or len(rows) * len(unknowns) > 400_000:
        return None
    values = solution(
        rows, [Fraction(guesses[k][i, j]).limit_denominator(denominator) for k, i, j in unknowns]
    )
    if values is None:
        return None
    grams = [[[Fraction(0)] * len(block.basis) for _ in block.basis] for block in blocks]
    for (k, i, j), value in zip(unknowns, values, strict=True):
        grams[k][i][j] = grams[k][j][i] = value
    return grams


def _semidefinite(blocks: list[_Block], target: Poly, simplest: bool) -> list[np.ndarray]:
    """The solution of least trace, or else one inside the feasible set. Empty if there is none."""
    import cvxpy as cp

    unknowns, rows = _system(blocks, target)
    grams = [cp.Variable((len(block.basis),) * 2, PSD=True) for block in blocks]
    starts = np.cumsum([0, *(gram.size for gram in grams)])
    picked = [starts[k] + i * len(blocks[k].basis) + j for k, i, j in unknowns]
    system, flat = np.array(rows, dtype=float), cp.hstack([cp.vec(gram, order="C") for gram in grams])
    cost = sum(cp.trace(gram) for gram in grams) if simplest else 0
    problem = cp.Problem(cp.Minimize(cost), [system[:, :-1] @ flat[picked] == system[:, -1]])
    try:
        with warnings.catch_warnings(action="ignore"):
            problem.solve(solver=cp.CLARABEL, max_iter=60)
    except cp.SolverError:
        return []
    return [] if grams[0].value is None else [gram.value for gram in grams]


def _face(block: _Block, gram: np.ndarray, denominator: int) -> tuple[_Block, np.ndarray] | None:
    """The block in a rational basis of the range of its Gram matrix, in which that matrix is definite."""
    rest, pivots = gram.copy(), []
    while rest.diagonal().max() > 1e-4:
        pivots.append(k := int(rest.diagonal().argmax()))
        rest -= np.outer(rest[k], rest[k]) / rest[k, k]
    if not pivots:
        return None
    small = gram[np.ix_(pivots, pivots)]
    rows = [
        [Fraction(x).limit_denominator(denominator) for x in row]
        for row in np.linalg.solve(small, gram[pivots])
    ]
    entries = {
        (a, b): added(
            ((rows[a][i] * rows[b][j] + rows[a][j] * rows[b][i]) / (1 + (a == b)), poly)
            for (i, j), poly in block.entries.items()
        )
        for a, b in itertools.combinations_with_replacement(range(len(rows)), 2)
    }
    basis = [added(zip(row, block.basis, strict=True)) for row in rows]
    return _Block(block.weight, block.middle, block.shape, basis, entries), small


def _pivots(gram: Gram) -> list[tuple[Fraction, list[Fraction]]] | None:
    """The matrix as Σ d·vvᵀ with each d above zero, or None if it is not positive semi-definite."""
    found = []
    for k in range(len(gram)):
        row, pivot = gram[k], gram[k][k]
        if pivot < 0 or (not pivot and any(row)):
            return None
        if pivot:
            found.append((pivot, [x / pivot for x in row]))
            gram = [
                [x - a * b / pivot for x, b in zip(line, row, strict=True)]
                for line, a in zip(gram, row, strict=True)
            ]
    return found
