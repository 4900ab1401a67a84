"""Take a sum or a product apart: at its last term, or wherever another over the same terms starts or ends."""

import contextlib
import itertools
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..theory.kernel import Refused
from ..theory.kernel.formulas import peeled
from ..theory.operators import Add, All, AtMost, Below, Equal, Layers, Member, Prod, Sum, degree, total
from ..theory.terms import Lambda, Term, fresh, integer, number, rewritten, size_term, substitute
from .forms import closed_parts, factors, hole_at, opened, product

if TYPE_CHECKING:
    from .prover import Prover

Series = Sum | Prod | Layers
MAX_TERMS = 4  # of a range between numbers that is written out
MAX_DEGREE = 8  # of a polynomial that is summed in closed form


def plain(index: Term) -> Term:
    """k + 1 − 1 as k."""
    size = index.as_size()
    if size is None:
        return index
    return size_term(size) if size.names else number(size.value({}))


def tidied(term: Term) -> Term:
    return rewritten(
        term, lambda part: Member(part.args[0], plain(part.args[1])) if part.op is Member else part
    )


def peel(prover: "Prover", fold: Series, depth: int = 0) -> Term | None:
    """A known equation with its last term apart, or that it is empty. A short range is written out whole."""
    for empty, condition in ((False, AtMost(fold.first, fold.last)), (True, Below(fold.last, fold.first))):
        equation = peeled(fold, empty=empty)
        if prover.establish(condition, depth) and prover.defined(equation, 2):
            prover.proof.peel(fold, empty)
            simpler = Equal(fold, tidied(equation.args[1]))
            equation = simpler if prover.defined(simpler, 2) else equation
            count = plain(fold.last - fold.first).constant()
            return (
                _with_rest(prover, equation)
                if not empty and count is not None and count < MAX_TERMS
                else equation
            )
    return None


def _with_rest(prover: "Prover", equation: Term) -> Term:
    fold, value = equation.args
    rest = next(
        part
        for part in value.args
        if isinstance(part, Series) and part.op is fold.op and part.last is fold.args[1] - 1
    )
    if not (inner := peel(prover, rest)):
        return equation
    hole = hole_at(0, rest.shape)
    context = Equal(fold, opened(value, {rest: hole}))
    prover.proof.replace(context, [(hole, Equal(*inner.args[::-1]))])
    return substitute(context, {hole: inner.args[1]})


def _joined(fold: Series, earlier: Term, later: Term) -> Term:
    if isinstance(fold, Sum):
        return Add(earlier, later)
    return later * earlier if isinstance(fold, Layers) else earlier * later


def split_at(fold: Series, middle: Term, last: Term) -> Term:
    """That its terms up to `last` are those up to `middle` and the others."""
    whole, earlier, later = (
        fold.rebuilt(*ends, fold.function)
        for ends in ((fold.first, last), (fold.first, middle), (plain(middle + 1), last))
    )
    return Equal(whole, _joined(fold, earlier, later))


def split(prover: "Prover", fold: Series, middle: Term) -> bool:
    """By induction on the last index."""
    goal, j = split_at(fold, middle, fold.last), fresh(integer("j"), fold, middle, *prover.proof.symbols)
    bounds = AtMost(fold.first - 1, middle), AtMost(middle, fold.last)
    if not all(prover.establish(each, 0) for each in bounds) or not prover.defined(goal, 2):
        return False
    start = split_at(fold, middle, middle)
    if not (
        prover.defined(start, 2)
        and _by_peeling(prover, start, [fold.rebuilt(plain(middle + 1), middle, fold.function)])
    ):
        return False
    inner = prover.within(plain(middle + 1), fold.last, "j", Lambda(j, split_at(fold, middle, j)))
    index = inner.proof.range[0]
    step, before = split_at(fold, middle, index), split_at(fold, middle, index - 1)
    if not inner.defined(step, 2):
        return False
    parts = [fold.rebuilt(first, index, fold.function) for first in (fold.first, plain(middle + 1))]
    return _by_peeling(inner, step, parts, before) and bool(prover.proof.recur(inner.proof))


def _by_peeling(prover: "Prover", goal: Term, folds: list[Term], *known: Term) -> bool:
    for each in known:
        prover.state(each)
    equations = [found for fold in folds if isinstance(fold, Series) and (found := peel(prover, fold))]
    prover.samples.believe(goal)
    return len(equations) == len(folds) and prover.by_substitution(goal, [*equations], 1)


def _cuts(prover: "Prover", fold: Series, others: list[Series]) -> Iterator[Term]:
    """The ends of other ranges over the same terms that lie strictly within this one at some case."""
    key = prover.proof.normal.argument_key
    for other in (each for each in others if each.op is fold.op and key(each.function) == key(fold.function)):
        for middle in (other.last, plain(other.first - 1)):
            is_end = any(plain(middle - end).constant() == 0 for end in (fold.last, fold.first - 1))
            if not is_end and all(
                map(prover.samples.allow, (AtMost(fold.first - 1, middle), AtMost(middle, fold.last)))
            ):
                yield middle


def by_splitting(prover: "Prover", goal: Term, depth: int) -> bool:
    """Cut one range where another ends, and write out a range of one term or of none."""
    folds = [part for part in closed_parts(goal) if isinstance(part, Series)]
    for fold in folds:
        if plain(fold.last - fold.first).constant() in (-1, 0) and (equation := peel(prover, fold)):
            return prover.by_substitution(goal, [equation], depth)
    for fold in folds:
        for middle in _cuts(prover, fold, folds):
            with contextlib.suppress(Refused):
                if prover.is_new(("cut", fold, middle)) and split(prover, fold, middle):
                    return prover.by_substitution(goal, [split_at(fold, middle, fold.last)], depth)
    return False


def by_closed_forms(prover: "Prover", goal: Term, depth: int) -> bool:
    """Write each sum of a polynomial as a polynomial in its limits."""
    equations = []
    for fold in (part for part in closed_parts(goal) if isinstance(part, Sum)):
        order = degree(fold.body, fold.variable)
        if order > MAX_DEGREE or not prover.establish(AtMost(fold.first - 1, fold.last), 0):
            continue
        index = fresh(integer("i"), fold, *prover.proof.symbols)
        partial = _partial_sum(fold, index, int(order))
        rise = Equal(fold.body_at(index), partial - substitute(partial, {index: index - 1}))
        each = All.over(index, fold.first, fold.last, rise)
        if prover.defined(partial, 0) and prover.establish(each, 0):
            value = prover.proof.induct(each, [(number(1), fold)], partial).formula.args[1]
            equations.append(Equal(fold, value))
    return bool(equations) and prover.by_substitution(goal, equations, depth)


def _partial_sum(fold: Sum, last: Term, order: int) -> Term:
    """Of its terms from 0, by Newton's differences."""
    values, binomial, parts = [fold.body_at(number(k)) for k in range(order + 1)], number(1), []
    for k in range(order + 1):
        binomial = binomial * (last + 1 - k) / (k + 1)
        parts.append(binomial * values[0])
        values = [after - before for before, after in itertools.pairwise(values)]
    return total(parts)


def absorbed(term: Term) -> Term:
    """A product in which each factor that continues a product with dots has become a part of it."""
    scalars, matrices = factors(term)
    parts: list[Term] = []
    for part in matrices:
        before = parts[-1] if parts else None
        if isinstance(part, Layers) and before and before is tidied(part.body_at(part.last + 1)):
            parts[-1] = Layers(part.first, plain(part.last + 1), part.function)
        elif isinstance(before, Layers) and part is tidied(before.body_at(before.first - 1)):
            parts[-1] = Layers(plain(before.first - 1), before.last, before.function)
        else:
            parts.append(part)
    return product([*scalars, *parts]) if parts else term
