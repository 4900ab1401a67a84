"""Choose the methods of proof by the form of a goal."""

import contextlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from ..theory.kernel.formulas import extremes
from ..theory.operators import (
    All,
    Area,
    AtMost,
    Below,
    Connective,
    Equal,
    Every,
    Exists,
    In,
    Largest,
    Least,
    Mean,
    Optimum,
    Preceq,
    Projection,
    RealSpectrum,
    Relation,
    Sum,
)
from ..theory.terms import (
    Term,
    substitute,
    walk,
)
from . import (
    averages,
    entrywise,
    exponents,
    functions,
    norms,
    optima,
    primitives,
    products,
    quantified,
    ranges,
    sequences,
    sets,
    sums,
)
from .definitions import by_definitions
from .equations import by_coefficients, by_rewriting
from .forms import GIVING_UP, closed_parts, is_scalar_relation
from .lemmas import by_lemma
from .matching import kind
from .positivity import by_squares

if TYPE_CHECKING:
    from .prover import Prover


def for_goal(prover: "Prover", goal: Term, depth: int) -> Iterator[Callable[[Term, int], object]]:
    if isinstance(goal, All):
        yield partial(for_all, prover)
    if isinstance(goal, Every):
        yield partial(quantified.for_every, prover)
    if isinstance(goal, Exists):
        yield partial(quantified.for_some, prover)
    if isinstance(goal, In):
        yield partial(sets.as_member, prover)
    if isinstance(goal, RealSpectrum):
        yield lambda _, depth: prover.establish(Equal(goal.args[0], goal.args[0].T), depth)
    if not isinstance(goal, Relation | Connective):
        return
    # What is known of a defined symbol under a root is said of the symbol, so it is written out last.
    kept = {part.args[0] for part in walk(goal) if kind(part) in ("matrix power", "matrix log")}
    yield partial(by_definitions, prover, kept=kept)
    is_concerned = functions.is_concerned(goal)
    if is_concerned and depth > 0:
        yield partial(sequences.by_hypotheses, prover)
    if depth > 0:
        yield from _for_reals(prover, goal, depth)
    if is_concerned and depth > 1 and goal.op is AtMost:
        yield partial(functions.by_interpolation, prover)
    if depth > 1 and sum(isinstance(part, ranges.Series) for part in closed_parts(goal)) > 1:
        yield partial(ranges.by_splitting, prover)
    if is_concerned and depth > 2 and goal.op is AtMost:
        yield partial(entrywise.by_jensen, prover)
        yield partial(sums.by_mean, prover)
        yield partial(sequences.by_potential, prover)
    if (
        is_concerned
        and depth > 2
        and goal.op is AtMost
        and any(part.op is Sum for part in closed_parts(goal))
    ):
        yield partial(sums.by_induction, prover)
    if is_concerned and depth > 2:
        yield partial(sequences.by_recursion, prover)
    if is_scalar_relation(goal):
        yield partial(_by_arithmetic, prover)
    else:
        if goal.op is Equal:
            yield partial(by_rewriting, prover)
        yield partial(by_lemma, prover)
        if goal.op is Equal and depth > 1:
            yield partial(by_coefficients, prover)
            yield partial(entrywise.by_matrices, prover)
            yield from (partial(each, prover) for each in (products.by_mixed_products, products.by_clearing))
        if goal.op is Preceq and depth > 0:
            yield partial(by_squares, prover)
        if goal.op is Preceq and depth > 2:
            yield partial(sums.by_eigenvalues, prover)
        if goal.op in (Equal, Preceq) and depth > 1:
            yield partial(sums.by_induction, prover)
    if not is_concerned and depth > 2 and any(kind(part) == "matrix power" for part in closed_parts(goal)):
        yield partial(sequences.by_recursion, prover)
    if kept:
        yield partial(by_definitions, prover, kept=set())


def _for_reals(prover: "Prover", goal: Term, depth: int) -> Iterator[Callable[[Term, int], object]]:
    """State what sets and quantifiers give. Then come the methods for optima, integrals and means."""
    with contextlib.suppress(*GIVING_UP):
        sets.of_projections(prover, goal)
        quantified.instantiate(prover, goal, depth)
        sets.of_subgradients(prover, goal)
    kinds = {part.op for part in closed_parts(goal)}
    if depth > 1 and any(issubclass(each, Optimum) for each in kinds):
        yield partial(_by_values, prover)
        yield partial(optima.by_bound, prover)
    if Projection in kinds and goal.op is AtMost and depth > 2 and functions.is_concerned(goal):
        yield partial(sets.by_nonexpansion, prover)
    if Area in kinds:
        yield partial(primitives.by_primitives, prover)
    if Mean in kinds and any(averages.averages_in(each) for each in prover.known(stated=True)):
        yield partial(averages.by_linearity, prover)
    if depth > 1 and kinds & {Mean, Area}:
        yield partial(averages.by_outcomes, prover)


def _by_values(prover: "Prover", goal: Term, depth: int) -> bool:
    parts = {part for part in closed_parts(goal) if isinstance(part, Optimum)}
    equations = [each for each in prover.known(stated=True) if each.op is Equal and each.args[0] in parts]
    equations = [each for each in equations if not parts & set(walk(each.args[1]))]
    return bool(equations) and prover.by_substitution(goal, equations, depth)


def for_all(prover: "Prover", goal: Term, depth: int) -> bool:
    assert isinstance(goal, All)
    index, first, last, body = goal.variable, goal.first, goal.last, goal.body
    for fold in (part for part in closed_parts(body, *prover.stated) if part.op in (Largest, Least)):
        if index not in fold.free and prover.defined(extremes(fold), depth - 1):
            prover.proof.extreme(fold, None)
    inside = prover.within(first, last, index.name)
    inner = inside.proof
    body = substitute(body, {index: inner.range[0]})
    inside.samples.believe(body)
    return inside.establish(body, depth if inside.samples else 0) and bool(
        prover.proof.generalize(inner, body)
    )


def _by_arithmetic(prover: "Prover", goal: Term, depth: int) -> bool:
    from .facts import Facts  # z3 is slow to load

    facts, is_order = Facts(prover, goal, depth), goal.op in (AtMost, Below, Equal)
    stages: list[Callable[[], object]] = [facts.solve]
    if goal.op is Equal:
        stages += [lambda: by_rewriting(prover, goal, depth)]
    stages += [lambda: facts.grow() and facts.solve()] * (depth > 0)
    if depth and is_order:
        stages += [
            lambda: sums.by_extremes(prover, goal, depth),
            lambda: depth > 1 and sums.by_induction(prover, goal, depth),
            lambda: depth > 2 and sums.by_multipliers(prover, goal, depth),
        ]
    if depth > 1:
        stages += [
            lambda: goal.op is Equal and exponents.by_laws(prover, goal, depth),
            lambda: goal.op is AtMost and exponents.by_tangent(prover, goal, depth),
            lambda: goal.op is AtMost and by_squares(prover, goal, depth),
            lambda: sums.by_spectrum(prover, goal, depth),
            lambda: entrywise.by_matrices(prover, goal, depth),
            lambda: goal.op is AtMost and depth > 2 and functions.by_interpolation(prover, goal, depth),
            lambda: goal.op is Equal and products.by_determinants(prover, goal, depth),
            lambda: depth > 2 and entrywise.by_definitions(prover, goal, depth),
            lambda: goal.op is AtMost and norms.by_operator_norm(prover, goal, depth),
            lambda: is_order and norms.by_factors(prover, goal, depth),
            lambda: is_order and norms.by_squaring(prover, goal, depth),
            lambda: goal.op in (AtMost, Below) and exponents.by_laws(prover, goal, depth),
        ]
        stages += [lambda: facts.grow() and facts.solve()] * (depth - 1)
    if depth > 1 and goal.op is Equal and any(part.binds for part in goal.args):
        halves = AtMost(*goal.args), AtMost(*goal.args[::-1])
        stages += [
            lambda: (
                all(prover.establish(half, depth) for half in halves)
                and prover.proof.arithmetic(goal, halves)
            )
        ]
    for stage in stages:
        with contextlib.suppress(*GIVING_UP):
            if stage():
                return True
    return False
