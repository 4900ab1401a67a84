"""Sums over one range: what their terms show of them, and the arrays whose entries those terms are."""

import contextlib
import itertools
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from ..theory.kernel import Refused
from ..theory.operators import (
    All,
    Applied,
    AtMost,
    Column,
    Convex,
    DiagonalMatrix,
    Entry,
    Equal,
    Eye,
    InfinityNorm,
    InnerProduct,
    Mean,
    Mul,
    OneNorm,
    Pow,
    Sum,
    eye,
    is_euclidean,
    positive,
    total,
    zero,
)
from ..theory.operators.entries import whole_table
from ..theory.terms import ONE, Term, fresh, integer, number, size_term
from . import quantified, ranges, sums
from .forms import closed_parts, factors, hole_at, opened, product
from .matching import kind
from .moments import in_matrices

if TYPE_CHECKING:
    from .facts import Fact
    from .prover import Prover

MAX_SUMS = 5


def _as_sums(prover: "Prover", *terms: Term) -> list[Sum]:
    """The sums of scalars from 1, with the squared lengths and the 1-norms of vectors as such sums."""
    found: dict[int, Sum] = {}
    for part in closed_parts(*terms):
        if isinstance(part, OneNorm) and part.args[0].shape[1] == ONE and not part.args[0].scalar:
            if definition := quantified.cited(prover, "The definition of the 1-norm", 0, x=part.args[0]):
                prover.state(definition)
                part = definition.args[1]
        elif is_euclidean(part) and part.args[0].shape[1] == ONE:
            part = sums.as_sum(part**2, size_term(part.args[0].shape[0]))
        if isinstance(part, Sum) and part.scalar and part.first is number(1):
            found.setdefault(prover.proof.normal.key(part), part)
    return list(found.values())


def facts(prover: "Prover", goal: Term, depth: int) -> Iterator["Fact"]:
    """a = b + c, a ≤ b and c² ≤ ab, wherever the samples show the same of the terms."""
    given = [each for each in prover.known(stated=True) if each.op in (AtMost, Equal)]
    every = _as_sums(prover, goal, *given)
    yield from (
        (each, bool) for each in prover.known(stated=True) if each.op is Equal and each.args[0].op is OneNorm
    )
    for short, long in itertools.permutations(every[:MAX_SUMS], 2):
        if short.last is not long.last and prover.samples.allow(AtMost(short.last, long.last)):
            yield (
                ranges.split_at(long, short.last, long.last),
                partial(ranges.split, prover, long, short.last),
            )
    i = fresh(integer("i"), *prover.proof.symbols)
    for last in dict.fromkeys(each.last for each in every):
        folds = [each for each in every if each.last is last][:MAX_SUMS]
        body = {each: each.body_at(i) for each in folds}

        def termwise(formula: Term, last: Term = last) -> bool:
            return prover.samples.allow(All.over(i, number(1), last, formula))

        signed = [each for each in folds if termwise(positive(body[each]))]
        found = [positive(each) for each in signed]
        found += [
            AtMost(a, b) for a, b in itertools.permutations(folds, 2) if termwise(AtMost(body[a], body[b]))
        ]
        for a, b, c in (
            (a, *pair) for a in folds for pair in itertools.combinations(folds, 2) if a not in pair
        ):
            if termwise(Equal(body[a], body[b] + body[c])):
                found.append(Equal(a, b + c))
            elif b in signed and c in signed and termwise(AtMost(body[a] ** 2, body[b] * body[c])):
                yield AtMost(a**2, b * c), partial(_cauchy_schwarz, prover, b, c, a, depth)
        yield from ((each, partial(sums.by_induction, prover, each, max(depth, 1))) for each in found)


def _cauchy_schwarz(prover: "Prover", a: Sum, b: Sum, c: Sum, depth: int) -> bool:
    """As Σ (a s² − 2 c s t + b t²) is not negative, for two choices of s and t."""
    i = fresh(integer("i"), *prover.proof.symbols)
    steps = [positive(a), positive(b)]
    if not all(
        sums.by_induction(prover, each, max(depth, 1)) for each in steps if not prover.proof.theorem(each)
    ):
        return False
    for s, t in ((b, c), (c, a + 1)):
        weighted = [(s**2, a), (-(number(2) * s * t), c), (t**2, b)]
        each = All.over(
            i, number(1), a.last, positive(total([factor * fold.body_at(i) for factor, fold in weighted]))
        )
        if not _of_each_term(prover, each, [fold.body_at(i) for fold in (a, b, c)]):
            return False
        flipped = All.over(i, number(1), a.last, AtMost(-each.body.args[1], number(0)))
        steps.append(
            prover.proof.induct(flipped, [(-factor, fold) for factor, fold in weighted], number(0)).formula
        )
    return bool(prover.proof.arithmetic(AtMost(c**2, a * b), steps))


def _of_each_term(prover: "Prover", goal: All, terms: list[Term]) -> bool:
    inner = prover.within(goal.first, goal.last, goal.variable.name)
    a, b, c = terms
    steps = [positive(a), positive(b), AtMost(c**2, a * b)]
    if not all(inner.establish(each, 1) for each in steps) or not inner.defined(goal.body, 1):
        return False
    inner.proof.arithmetic(goal.body, steps)
    return bool(prover.proof.generalize(inner.proof, goal.body))


def tabulate(prover: "Prover") -> None:
    """State each hypothesis on all entries, or on all columns, as one equation between matrices."""
    for fact in [
        each for each in prover.known(stated=True) if isinstance(each, All) and prover.is_new(("table", each))
    ]:
        with contextlib.suppress(Refused):
            if table := whole_table(fact):
                x, value = table.args
                equation = Equal(over_entries_like(value, x), value)
            elif _is_of_columns(fact):
                place = Column(eye(fact.last.as_size()), fact.variable)  # type: ignore[arg-type]
                equation = table = Equal(
                    *(
                        Sum.over(fact.variable, number(1), fact.last, place * side.T)
                        for side in fact.body.args
                    )
                )
            else:
                continue
            if _termwise(prover, equation):
                prover.state(table if table.args[0].op is not Sum else _plain(prover, table))


def _plain(prover: "Prover", equation: Term) -> Term:
    plain = Equal(*(in_matrices(prover.proof.normal, side, with_sums=True) or side for side in equation.args))
    return plain if prover.establish(plain, 0) else equation


def _is_of_columns(fact: All) -> bool:
    is_whole = fact.first is number(1) and fact.last.as_size() not in (None, ONE)
    return is_whole and fact.body.op is Equal and fact.body.args[0].shape[1] == ONE


def over_entries_like(table: Term, x: Term) -> Term:
    """The same two sums, of the entries of a matrix."""
    assert isinstance(table, Sum)
    assert isinstance(table.body, Sum)
    unit = table.body.body.args[1]
    entry = Entry(x, unit.args[0].args[1], unit.args[1].args[1])
    return Sum.over(
        table.variable,
        table.first,
        table.last,
        Sum.over(table.body.variable, table.body.first, table.body.last, entry * unit),
    )


def _termwise(prover: "Prover", equation: Term) -> bool:
    """Two sums over one range are equal, as their terms are: sums, or multiples of a fixed matrix."""
    left, right = equation.args
    if not prover.defined(equation, 2):
        return False
    if prover.proof.theorem(equation):
        return True
    if not (isinstance(left, Sum) and isinstance(right, Sum)):
        return prover.congruent(left, right, 2) if left.op is right.op else False
    inner = prover.within(left.first, left.last, left.variable.name)
    i = inner.proof.range[0]
    if not _termwise(inner, Equal(left.body_at(i), right.body_at(i))):
        return False
    each = prover.proof.generalize(
        inner.proof, Equal(left.body_at(i) - right.body_at(i), zero(left.shape))
    ).formula
    return bool(prover.proof.induct(each, [(number(1), left), (number(-1), right)], zero(left.shape)))


def by_matrices(prover: "Prover", goal: Term, depth: int) -> bool:
    """Write the sums over entries and columns with matrices, as the lemmas and the equations do."""
    normal = prover.proof.normal
    parts = [
        part
        for part in closed_parts(goal)
        if isinstance(part, Sum | Mean) and prover.is_new(("matrices", part))
    ]
    equations: list[Term] = [
        Equal(p, new)
        for p in parts
        if (new := in_matrices(normal, p, with_sums=True)) is not None and new is not p
    ]
    for part in closed_parts(*(each.args[1] for each in equations)):
        prover.is_new(("matrices", part))
        if isinstance(part, DiagonalMatrix) and isinstance(part.args[0], Sum):
            _state_inverse(prover, part, goal)
    equations += _of_frames(prover, goal)
    ready = bool(equations) and all(prover.establish(each, 1) for each in equations)
    return ready and prover.by_substitution(goal, equations, depth)


def _frames(prover: "Prover") -> list[Term]:
    """The symbols that are known to have orthonormal columns."""
    products = (
        each.args[0] for each in prover.known(stated=True) if each.op is Equal and each.args[1].op is Eye
    )
    return [each.args[1] for each in products if each.op is Mul and each.args[0] is each.args[1].T]


def _of_frames(prover: "Prover", goal: Term) -> list[Term]:
    """Each of their columns as a product with a unit vector, which a diagonal matrix only scales."""
    parts = list(closed_parts(goal))
    columns = [part for part in parts if isinstance(part, Column) and part.args[0] in _frames(prover)]
    units = {column: Column(eye(column.args[0].shape[1]), column.args[1]) for column in columns}
    for unit, diagonal in itertools.product(
        units.values(), (part for part in parts if part.op is DiagonalMatrix)
    ):
        if diagonal.shape[1] == unit.shape[0]:
            scaled = Equal(diagonal * unit, Entry(diagonal.args[0], unit.args[1], number(1)) * unit)
            if prover.establish(scaled, 1):
                prover.state(scaled)
    return [Equal(column, column.args[0] * unit) for column, unit in units.items()]


def _state_inverse(prover: "Prover", diagonal: Term, goal: Term) -> None:
    """Of a diagonal matrix with the entries 1/q_i: that it inverts the one with the entries q_i."""
    (table,) = diagonal.args
    assert isinstance(table, Sum)
    place, entry = table.body.args
    if not isinstance(entry, Pow) or (entry.args[1] is not number(-1) and entry.args[1].constant() != -1):
        return

    def diagonal_of(term: Term) -> Term:
        return Sum.over(table.variable, table.first, table.last, term * (place * place.T))

    inverse = in_matrices(prover.proof.normal, diagonal_of(entry.args[0]), with_sums=False)
    with contextlib.suppress(Refused):
        if inverse and _termwise(prover, Equal(diagonal_of(entry * entry.args[0]), diagonal_of(number(1)))):
            for pair in ((diagonal, inverse), (inverse, diagonal)):
                if prover.establish(equation := Equal(product(pair), eye(diagonal.shape[0])), 0):
                    prover.state(equation)
    inverses = [part for part in closed_parts(goal) if kind(part) == "inverse"]
    for matrix, frame in itertools.product(inverses, _frames(prover)):
        if frame.shape != (matrix.shape[0], diagonal.shape[0]):
            continue
        image = matrix.args[0] * (frame * diagonal)
        steps = [Equal(frame, image), Equal(matrix * image, frame * diagonal)]
        if all(prover.establish(each, 2) for each in steps):
            holes = [hole_at(k, frame.shape) for k in range(2)]
            passed = Equal(matrix * frame, frame * diagonal)
            prover.proof.rewrite(passed, matrix * holes[0] + holes[1], list(zip(holes, steps, strict=True)))
            prover.state(passed)


def by_definitions(prover: "Prover", goal: Term, depth: int) -> bool:
    """Write the 1-norms and the ∞-norms of vectors with their entries."""
    names: dict[type[Term], str] = {
        OneNorm: "The definition of the 1-norm",
        InfinityNorm: "The definition of the ∞-norm",
    }
    norms = [part for part in closed_parts(goal) if part.op in names and part.args[0].shape[1] == ONE]
    equations = [
        each for norm in norms if (each := quantified.cited(prover, names[norm.op], 0, x=norm.args[0]))
    ]
    return bool(equations) and prover.by_substitution(goal, equations, depth)


def by_jensen(prover: "Prover", goal: Term, depth: int) -> bool:
    """Put the mean of a convex function's values for its value at a mean, with any weights."""
    for value in (
        part
        for part in closed_parts(goal.args[0])
        if isinstance(part, Applied) and prover.is_new(("Jensen", part))
    ):
        (f, point), (scalars, matrices) = value.args, factors(value.args[1])
        folds = [each for each in (matrices or scalars) if isinstance(each, Sum)]
        if len(folds) != 1 or matrices[1:] or point.shape[1] != ONE or not prover.proof.theorem(Convex(f)):
            continue
        (fold,), i = folds, fresh(integer("i"), *prover.proof.symbols)
        weights, parts = factors(fold.body_at(i))
        weight, member = (product(weights), product(parts)) if parts else (product(weights[:-1]), weights[-1])
        share = product([each for each in scalars if each is not fold])
        mean = share * Sum.over(i, fold.first, fold.last, product([weight, Applied(f, member)]))
        weaker = goal.rebuilt(opened(goal.args[0], {value: mean}), goal.args[1])
        if prover.establish(weaker, depth) and _jensen(prover, value, mean, weight, member):
            return bool(prover.proof.arithmetic(goal, [AtMost(value, mean), weaker]))
    return False


def _jensen(prover: "Prover", value: Term, mean: Term, weight: Term, member: Term) -> bool:
    """The function lies above a plane that touches it at the mean, and the plane's values have that mean."""
    (f, point), (share, fold) = value.args, mean.args
    assert isinstance(fold, Sum)
    whole = Sum.over(fold.variable, fold.first, fold.last, weight)
    needs = [Equal(share * whole, number(1)), positive(share)]
    if not all(prover.establish(each, 2) for each in needs):
        return False
    formula = quantified.cited(prover, "A convex function has a subgradient", 1, f=f, x=point)
    (g,) = quantified.witnesses(prover, formula) if formula else (None,)
    if g is None:
        return False
    plane = Sum.over(fold.variable, fold.first, fold.last, weight * (value + InnerProduct(g, member - point)))
    below = AtMost(plane, fold)
    return sums.by_induction(prover, below, 2) and bool(
        prover.proof.arithmetic(AtMost(value, mean), [below, *needs])
    )
