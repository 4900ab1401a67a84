"""A bound on a norm: square both sides, or write its argument with the matrices that the bound has."""

import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from ..theory.operators import (
    Add,
    AtMost,
    Div,
    Equal,
    FrobeniusNorm,
    Mul,
    Norm,
    Pow,
    SpectralNorm,
    is_euclidean,
    positive,
    total,
)
from ..theory.terms import Term, Unreadable, number
from .equations import rewriter_for
from .forms import closed_parts, factors, product, transposed
from .linear import solution
from .words import Poly

if TYPE_CHECKING:
    from .prover import Prover

MAX_CHOICES = 1000  # of one product for each term of the bound
Factors = tuple[Term, ...]  # norms, whose arguments are multiplied


def by_squaring(prover: "Prover", goal: Term, depth: int) -> bool:
    low, high = goal.args
    if goal.op is not AtMost or not any(map(_is_root, (low, high))):
        return False
    premises = [positive(high), AtMost(_squared(low), _squared(high))]
    return all(prover.establish(each, depth - 1 + k) for k, each in enumerate(premises)) and bool(
        prover.proof.arithmetic(goal, premises)
    )


def _is_root(term: Term) -> bool:
    return is_euclidean(term) or (term.op is Pow and term.args[1].constant() == Fraction(1, 2))


def _squared(term: Term) -> Term:
    if term.op is Div or (term.op is Mul and term.args[0].scalar):
        return term.rebuilt(*map(_squared, term.args))
    return term.args[0] if _is_root(term) and term.op is Pow else term**2


def by_factors(prover: "Prover", goal: Term, depth: int) -> bool:
    """‖AB − CD‖ ≤ ‖A − C‖‖B‖ + ‖C‖‖B − D‖, say, as AB − CD is (A − C)B + C(B − D)."""
    low, high = goal.args
    bounds = [each for each in _monomials(high) if each]
    if goal.op is not AtMost or not _is_norm(low) or not 0 < len(bounds) <= 4 or max(map(len, bounds)) > 4:
        return False
    (whole,) = low.args
    rewriter = rewriter_for(prover, depth, whole, *(norm.args[0] for each in bounds for norm in each))
    while rewriter.complete(5, 100):
        prover.spend()

    def value(term: Term) -> Poly:
        return rewriter.reduced(prover.words.poly(term), whole.shape)[0]

    inverses = [p for p in closed_parts(whole) if p.op is Pow and not p.scalar and p.args[1].constant() == -1]
    for extra in [(), *((SpectralNorm(each),) for each in inverses)]:
        choices = itertools.product(*(list(_orders(each + extra, whole)) for each in bounds))
        for chosen in itertools.islice(choices, MAX_CHOICES):
            weights = _combination([value(_product(each)) for each in chosen], value(whole))
            if weights and _bounded(prover, goal, list(zip(weights, chosen, strict=True)), depth):
                return True
    return False


def _is_norm(term: Term) -> bool:
    return isinstance(term, Norm) and not term.args[0].scalar


def _monomials(term: Term) -> list[Factors]:
    """The norms in each term of a scalar's expansion."""
    op, args = term.op, term.args
    if op is Add:
        return [each for arg in args for each in _monomials(arg)]
    if op is Pow and args[1].constant() in (2, 3):
        return _monomials(product([args[0]] * int(args[1].constant() or 0)))
    if op is Mul and args[0].scalar:
        return [a + b for a in _monomials(args[0]) for b in _monomials(args[1])]
    if term.constant() in (2, 3):
        return [()] * int(term.constant() or 0)
    return _monomials(args[0]) if op is Div else [(term,) * _is_norm(term)]


def _product(norms: Factors) -> Term:
    return product([norm.args[0] for norm in norms])


def _orders(norms: Factors, like: Term) -> Iterator[Factors]:
    """The ways to multiply the arguments, or their transposes, to a matrix of a given shape."""
    for flips in itertools.product((False, True), repeat=len(norms)):
        turned = [
            (FrobeniusNorm if is_euclidean(norm) else norm.rebuilt)(transposed(norm.args[0]))
            if flip
            else norm
            for flip, norm in zip(flips, norms, strict=True)
        ]
        for order in dict.fromkeys(itertools.permutations(turned)):
            try:
                yield from [order] * (_product(order).shape == like.shape)
            except Unreadable:
                continue


def _combination(polys: Sequence[Poly], target: Poly) -> list[Fraction] | None:
    columns = [*polys, target]
    monomials = dict.fromkeys(monomial for poly in columns for monomial in poly)
    if not target or not all(any(monomial in poly for poly in polys) for monomial in target):
        return None
    rows = [[Fraction(poly.get(m, 0)) for poly in columns] for m in monomials]
    return solution(rows, [Fraction(0)] * len(polys))


def _bounded(prover: "Prover", goal: Term, parts: list[tuple[Fraction, Factors]], depth: int) -> bool:
    """The triangle inequality for the terms, and for each a bound on one factor after another."""
    low = goal.args[0]

    def norm(term: Term) -> Term:
        return low.rebuilt(term)

    parts = [part for part in parts if part[0]]
    terms = [product([number(weight), _product(norms)]) for weight, norms in parts]
    steps: list[Term] = [
        AtMost(norm(total(terms[: k + 1])), norm(total(terms[:k])) + norm(terms[k]))
        for k in range(1, len(terms))
    ]
    for term, (weight, norms) in zip(terms, parts, strict=True):
        bound = norm(_product(norms))
        steps += [Equal(norm(term), number(abs(weight)) * bound)]
        for k in range(len(norms) - 1, 0, -1):
            are_spectral = all(each.op is SpectralNorm and not is_euclidean(each) for each in norms[:k])
            rest = (
                norms[0] if k == 1 else (SpectralNorm if are_spectral else low.rebuilt)(_product(norms[:k]))
            )
            steps += [AtMost(bound, rest * norms[k]), positive(rest), positive(norms[k])]
            bound = rest
    rewritten = norm(total(terms))
    if not all(map(prover.samples.allow, steps)) or not prover.defined(rewritten, depth - 1):
        return False
    if not all(prover.establish(step, 1) for step in steps) or not prover.congruent(low, rewritten, depth):
        return False
    return prover.directly(goal, depth, Equal(low, rewritten), *steps)


def by_operator_norm(prover: "Prover", goal: Term, depth: int) -> bool:
    """‖Mx‖ ≤ c‖x‖ from ‖M‖₂ ≤ c, or both sides squared. The M may be spread over a sum."""
    low, high = goal.args
    power = 2 if low.op is Pow and low.args[1] is number(2) else 1
    norm, words = low.args[0] if power == 2 else low, prover.words
    if not is_euclidean(norm) or norm.args[0].scalar or not (poly := words.poly(norm.args[0])):
        return False
    scalars = factors(high)[0]
    for size in scalars:
        own = size.args[0] if power == 2 and size.op is Pow and size.args[1] is number(2) else size
        if (
            not is_euclidean(own)
            or (own is size) != (power == 1)
            or own.args[0].shape[1] != norm.args[0].shape[1]
        ):
            continue
        (x,), bound = own.args, product([each for each in scalars if each is not size])
        lead = next(iter(words.poly(x)), ((), ()))[0]
        factor = {(w[: -len(lead)], s): c for (w, s), c in poly.items() if lead and w[-len(lead) :] == lead}
        matrix = words.term(factor, (norm.args[0].shape[0], x.shape[0]))
        if not any(word for word, _ in factor) or not prover.establish(
            same := Equal(norm.args[0], matrix * x), 1
        ):
            continue
        spectral = SpectralNorm(matrix)
        root = bound.args[0] if power == 2 and bound.op is Pow and bound.args[1] is number(2) else None
        limit = AtMost(spectral, bound) if power == 1 else AtMost(spectral, root or bound ** Fraction(1, 2))
        steps = [AtMost(FrobeniusNorm(matrix * x), spectral * own), positive(spectral), limit]
        if prover.samples.allow(limit) and all(prover.establish(each, depth) for each in steps):
            image = FrobeniusNorm(same.args[0]), FrobeniusNorm(same.args[1])
            return prover.congruent(*image, 1) and bool(
                prover.proof.arithmetic(goal, [*steps, Equal(*image)])
            )
    return False
