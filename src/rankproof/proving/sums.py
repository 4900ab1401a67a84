"""Sums and extremes over an index: induction, and the eigenvalues of a function of one symmetric matrix."""

import contextlib
import itertools
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, cast

from ..theory.kernel import Refused
from ..theory.kernel.formulas import extremes, peeled, spectral_equation
from ..theory.operators import (
    Add,
    All,
    AtMost,
    Below,
    Div,
    Eigenvalue,
    Entry,
    Equal,
    Exp,
    Extreme,
    Eye,
    Largest,
    Least,
    Log,
    Member,
    Mul,
    Neg,
    Pow,
    Prod,
    Relation,
    SpectralNorm,
    Sum,
    Trace,
    Zero,
    eye,
    is_euclidean,
    positive,
    total,
    zero,
)
from ..theory.terms import (
    ONE,
    Term,
    conditions,
    fresh,
    integer,
    number,
    rewritten,
    size_term,
    substitute,
    symbol,
    walk,
)
from .forms import (
    closed_parts,
    difference,
    factors,
    is_scalar_relation,
    is_zero,
    negated,
    opened,
    product,
    summands,
    traced,
)
from .ranges import absorbed, peel, plain, tidied

if TYPE_CHECKING:
    from .facts import Fact
    from .prover import Prover


def facts(prover: "Prover", term: Term, depth: int) -> Iterator["Fact"]:
    """What the kernel's rules for sums, extremes and spectra say of a scalar."""
    proof = prover.proof
    if isinstance(term, Sum | Prod) and term.scalar:
        first, last = term.first, term.last
        is_running = proof.range and last is proof.range[0]
        for empty, condition in ((False, AtMost(first, last)), (True, Below(last, first))):
            if (empty or is_running or last is first) and prover.samples.allow(condition):
                yield peeled(term, empty=empty), partial(peel, prover, term, max(depth, 0))
    if isinstance(term, Sum) and term.scalar and depth >= 0:
        for sign in filter(prover.samples.allow, (Below(number(0), term), AtMost(number(0), term))):
            yield sign, partial(by_induction, prover, sign, depth)
    if isinstance(term, Extreme):
        for end in (term.first, term.last):
            for formula, realize in specialized(prover, cast(All, extremes(term)), end, depth):
                yield formula, partial(_at_an_end, prover, term, realize, depth)
    if isinstance(term, Extreme) and depth > 1:
        yield _beside_its_mean(term), partial(by_induction, prover, _beside_its_mean(term), depth)
    if (found := _spectral(prover, term)) is not None:
        yield spectral_equation(*found), partial(_diagonalize, prover, found, depth)


def _beside_its_mean(fold: Extreme) -> Term:
    sides = plain(fold.last - fold.first + 1) * fold, Sum(*fold.args)
    return AtMost(*(sides if fold.op is Least else sides[::-1]))


def by_mean(prover: "Prover", goal: Term, depth: int) -> bool:
    """The least of some values is below a bound, as their sum is below as many times that."""
    fold, bound = goal.args
    if not isinstance(fold, Least):
        return False
    below = _beside_its_mean(fold)
    count = below.args[0].args[0]
    whole = AtMost(below.args[1], at_one(prover, bound, count))
    steps = [Equal(whole.args[1], count * bound), positive(count, strict=True), whole]
    is_shown = all(prover.establish(each, depth) for each in steps) and by_induction(prover, below, depth)
    return is_shown and bool(prover.proof.arithmetic(goal, [below, *steps]))


def at_one(prover: "Prover", bound: Term, count: Term) -> Term:
    """A guess at count · bound, for a bound that falls as 1 / count."""
    return prover.words.term(prover.words.poly(opened(bound, {count: number(1)})), bound.shape)


def _at_an_end(prover: "Prover", fold: Term, specialize: Callable[[], object], depth: int) -> object:
    return prover.defined(extremes(fold), depth) and prover.proof.extreme(fold, None) and specialize()


def specialized(prover: "Prover", formula: All, place: Term, depth: int) -> Iterator["Fact"]:
    index, first, last, body = formula.variable, formula.first, formula.last, formula.body
    bounds = AtMost(first, place), AtMost(place, last)

    def realize() -> object:
        return all(prover.establish(bound, depth) for bound in bounds) and prover.proof.specialize(
            formula, place
        )

    if is_scalar_relation(body) and all(map(prover.samples.allow, bounds)):
        yield substitute(body, {index: place}), realize


def _spectral(prover: "Prover", term: Term) -> tuple[Term, Term, Term, str] | None:
    """The arguments of `diagonalize`, for a trace, a norm or an extreme eigenvalue of f(S)."""
    if (
        not term.args
        or term.binds
        or not (whole := term.args[0]).numeric
        or whole.scalar
        or whole.shape[0] != whole.shape[1]
    ):
        return None
    measure = "sum" if term.op is Trace else "norm" if term.op is SpectralNorm else ""
    if term.op is Eigenvalue:
        measure = {number(1): "largest", size_term(whole.shape[0]): "least"}.get(term.args[1], "")
    inside = set(_variables(whole))
    if not measure or len(inside) != 1 or whole in inside:
        return None
    (matrix,) = inside
    hole = symbol("S''", matrix.shape)
    function = _replaced(whole, matrix, hole)
    return (matrix, hole, function, measure) if prover.samples.allow(Equal(matrix, matrix.T)) else None


def _is_function(term: Term) -> bool:
    fits = all(arg.scalar or arg.shape == term.shape for arg in term.args)
    is_gram = term.op is Mul and any(a is b.T for a, b in (term.args, term.args[::-1]))
    return term.op in (Add, Neg, Mul, Div, Pow, Exp, Log) and fits and not is_gram


def _variables(term: Term) -> Iterator[Term]:
    if _is_function(term):
        yield from (each for arg in term.args if not arg.scalar for each in _variables(arg))
    elif term.op not in (Eye, Zero):
        yield term


def _replaced(term: Term, matrix: Term, hole: Term) -> Term:
    if term is matrix or term.scalar or not term.args:
        return hole if term is matrix else term
    return term.rebuilt(*(_replaced(arg, matrix, hole) for arg in term.args))


def _diagonalize(prover: "Prover", arguments: tuple[Term, Term, Term, str], depth: int) -> object:
    symmetric = Equal(arguments[0], arguments[0].T)
    ready = prover.establish(symmetric, depth) and prover.defined(spectral_equation(*arguments), depth)
    return ready and prover.proof.diagonalize(*arguments)


def by_spectrum(prover: "Prover", goal: Term, depth: int) -> bool:
    """Put sums and extremes over eigenvalues for the traces and norms of functions of one matrix."""
    found = {term: each for term in closed_parts(goal) if (each := _spectral(prover, term)) is not None}
    if not found or not all(_diagonalize(prover, each, depth) for each in found.values()):
        return False
    equations = [spectral_equation(*each) for each in found.values()]
    for matrix in (
        {each[0] for each in found.values()} if any(each[3] == "sum" for each in found.values()) else ()
    ):
        hole = symbol("S''", matrix.shape)
        if Trace(matrix) in set(walk(goal)) and _diagonalize(prover, (matrix, hole, hole, "sum"), depth):
            equations.append(spectral_equation(matrix, hole, hole, "sum"))
    return prover.by_substitution(goal, equations, depth)


def by_eigenvalues(prover: "Prover", goal: Term, depth: int) -> bool:
    """f(S) ⪯ g(S), as no eigenvalue of the difference is negative."""
    low, high = goal.args
    gap = difference(high, low)
    least = Eigenvalue(gap, size_term(gap.shape[0]))
    if _spectral(prover, least) is None:
        return False
    prover.samples.believe(positive(least))
    needs = Equal(gap, gap.T), Equal(low, low.T), positive(least), positive(gap)
    return all(prover.establish(need, depth) for need in needs) and bool(
        prover.proof.theorem(goal) or prover.proof.squares(goal, [(number(1), eye(gap.shape[0]), gap)])
    )


def by_extremes(prover: "Prover", goal: Term, depth: int) -> bool:
    """A largest value is below a bound if each value is."""
    for (fold, bound), op in ((goal.args, Largest), (goal.args[::-1], Least)):
        if goal.op is AtMost and fold.op is op:
            prover.samples.believe(extremes(fold, bound))
            return prover.establish(extremes(fold, bound), depth) and bool(prover.proof.extreme(fold, bound))
    return False


def by_multipliers(prover: "Prover", goal: Term, depth: int) -> bool:
    """Add or subtract the hypotheses on sums, such as Σ p_i = 1, before the terms are compared."""
    given = [
        each
        for each in prover.proof.statement.hypotheses
        if each.op is Equal and each.args[0].scalar and any(side.op is Sum for side in each.args)
    ][:3]
    for signs in list(itertools.product((0, 1, -1), repeat=len(given)))[1:]:
        added = [
            product([number(s), difference(*each.args)]) for s, each in zip(signs, given, strict=True) if s
        ]
        shifted = goal.rebuilt(goal.args[0], total([goal.args[1], *added]))
        if by_induction(prover, shifted, depth):
            return bool(prover.proof.arithmetic(goal, [shifted, *given]))
    return False


def by_induction(prover: "Prover", goal: Term, depth: int) -> bool:
    """Compare the sums of one range term by term, with a rest that telescopes or is zero."""
    assert isinstance(goal, Relation)
    relation, (low, high) = type(goal), goal.args
    parts = [factors(part) for part in _spread(difference(low, high))]
    folds = [each for scalars, matrices in parts for each in (*scalars, *matrices) if isinstance(each, Sum)]
    for first, last in dict.fromkeys((fold.first, fold.last) for fold in folds):
        index = fresh(integer("i"), *prover.proof.symbols)
        sums, rest = [], []
        for scalars, matrices in parts:
            others = [as_sum(each, last) if first is number(1) else each for each in (*scalars, *matrices)]
            fold = next(
                (each for each in others if isinstance(each, Sum) and each.args[:2] == (first, last)), None
            )
            if fold is not None and matrices[-1:] in ([], [fold]):
                others.remove(fold)
                sums.append((product(others), fold))
            else:
                rest.append(negated(product(scalars + matrices)))
        terms = total([product([c, s.body_at(index)]) for c, s in sums], low.shape)
        right = total(rest, low.shape)
        second = first + 1 if (value := first.constant()) is None else number(value + 1)
        for bound, start in itertools.product(
            _bounds(prover, right, terms, index, first, last), (first, second)
        ):
            step = difference(bound, substitute(bound, {index: index - 1}))
            ends = difference(substitute(bound, {index: last}), substitute(bound, {index: start - 1}))
            ends = ends if start is first else ends + substitute(terms, {index: first})
            for op in (
                dict.fromkeys([relation, AtMost if relation is Below else relation, Equal]) if sums else ()
            ):
                formula = All.over(index, start, last, op(terms, step))
                if not all(
                    map(prover.samples.allow, ((AtMost if op is Below else relation)(ends, right), formula))
                ):
                    continue
                spans = [AtMost(start if op is Below else start - 1, last)]
                needs = [
                    *spans * (not is_zero(bound) or op is Below or start is not first),
                    *conditions(ends),
                ]
                if all(prover.establish(need, depth - 1) for need in needs) and prover.establish(
                    formula, depth
                ):
                    with contextlib.suppress(Refused):
                        if prover.directly(goal, depth, prover.proof.induct(formula, sums, bound).formula):
                            return True
    return False


def _spread(term: Term) -> list[Term]:
    """The summands, with each scalar multiple of a bracket that holds a sum multiplied out."""
    found = []
    for part in summands(term):
        each = [factor for group in factors(part) for factor in group]
        inner = next((f for f in each if f.op is Add and any(p.op is Sum for p in closed_parts(f))), None)
        if inner is None or not (all(f.scalar for f in each if f is not inner) or inner is each[-1]):
            found.append(part)
        else:
            each.remove(inner)
            found += [product([*each, piece]) for piece in _spread(inner)]
    return found


def as_sum(term: Term, last: Term) -> Term:
    """A squared length, an inner product or a trace as the sum that it is, if that runs up to `last`."""
    square, j = traced(term), fresh(integer("j"), term)
    if square is None:
        return term
    if term.op is Pow and is_euclidean(term.args[0]) and square.scalar:
        (x,) = term.args[0].args
        size, body = x.shape[0], Entry(x, j, number(1)) ** 2
    elif square.scalar:
        row, column = square.args
        size, body = column.shape[0], Entry(row, number(1), j) * Entry(column, j, number(1))
    else:
        size, body = square.shape[0], Entry(square, j, j)
    return Sum.over(j, number(1), last, body) if size != ONE and size_term(size) is last else term


def _bounds(
    prover: "Prover", rest: Term, terms: Term, index: Term, first: Term, last: Term
) -> Iterator[Term]:
    """Guesses at G, where the terms are to be compared with G(i) − G(i − 1)."""
    yield zero(rest.shape)
    counts = [s for s in last.free if difference(last, s).constant() is not None]
    for count in counts[:1]:
        written = rewritten(rest, lambda part: as_sum(part, last))
        if count in written.free:
            varying = total([part for part in summands(written) if count in part.free])
            yield substitute(varying, {count: difference(index, difference(last, count))})
    initial = [
        part for part in summands(rest) if any(isinstance(each, Member) for each in closed_parts(part))
    ]
    if initial:  # a potential, of which the rest has the first value

        def moved(part: Term) -> Term:
            is_fixed = isinstance(part, Member) and not part.args[1].free
            return Member(part.args[0], part.args[1] + index + 1 - first) if is_fixed else part

        potential = -tidied(rewritten(total(initial), moved))
        yield potential
        if others := [part for part in summands(rest) if part not in initial]:
            yield potential + index * total(others) / (last - first + 1)
    if not is_zero(rest):
        yield index * rest / last
    poly = prover.words.poly(terms)
    for monomial in list(poly)[: 4 * (len(poly) > 1)]:
        part = prover.words.term({monomial: poly[monomial]}, terms.shape)
        yield absorbed(_powers_joined(part))


def _powers_joined(term: Term) -> Term:
    """A^i A as A^{i+1}, which is defined one step before the first."""
    scalars, matrices = factors(term)
    joined: list[Term] = []
    for part in (*scalars, *matrices):
        pairs = (
            [
                (a, b)
                for a, b in ((*joined[-1:], part), (part, *joined[-1:]))
                if a.op is Pow and a.args[0] is b
            ]
            if joined
            else []
        )
        if pairs:
            joined[-1] = pairs[0][1] ** (pairs[0][0].args[1] + 1)
        else:
            joined.append(part)
    return product(joined) if matrices or term.scalar else product([*joined, eye(term.shape[0])])
