"""Propositions that cases can test, and that follow from one whose optima or quantifiers they cannot.

A bound symbol becomes a free one, so a counterexample shows the point that beats a claimed optimum. An
optimum that no case computes becomes the objective at a minimizer, which a case must then show to be one.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from ..operators import (
    Add,
    All,
    AtMost,
    Below,
    ConvexSet,
    Div,
    Eigenvalue,
    Equal,
    Every,
    Exists,
    FrobeniusNorm,
    In,
    Max,
    Mean,
    Mul,
    Neg,
    Optimum,
    Order,
    Prec,
    Relation,
    Subgradient,
)
from ..operators.indicators import indicator
from ..operators.quantifiers import is_sure
from ..operators.solved import problem_of
from ..terms import Lambda, Proposition, Symbol, Term, fresh, number, rewritten, walk
from .depths import deep_instances, instances


@dataclass(frozen=True)
class Trial:
    """`position` is that of the claim which it follows from, and None for the whole proposition."""

    position: int | None
    proposition: Proposition


def is_computed(optimum: Optimum, hypotheses: tuple[Term, ...]) -> bool:
    is_box = (
        bool(optimum.ground)
        and not optimum.premises[0].args[1].args
        and ConvexSet(optimum.premises[0].args[1]) in hypotheses
    )
    return problem_of(optimum) is not None and not is_box


def open_optima(proposition: Proposition) -> list[Optimum]:
    """Those that no case computes, with those that decide whether a value exists."""
    parts = list(walk(*proposition.hypotheses, *proposition.conclusions))
    parts += [each.as_relation().args[0] for each in parts if isinstance(each, Exists)]
    return [
        each for each in parts if isinstance(each, Optimum) and not is_computed(each, proposition.hypotheses)
    ]


@lru_cache(maxsize=16)
def _of_instances(
    make: Callable[[Proposition], list[Proposition]],
    conclusions: tuple[Term, ...],
    hypotheses: tuple[Term, ...],
    symbols: tuple[Symbol, ...],
) -> list[Trial]:
    """The shallowest first."""
    found = [
        (depth, Trial(position, trial.proposition))
        for position, claim in enumerate(conclusions)
        for depth, each in enumerate(make(Proposition((claim,), hypotheses, symbols)))
        for trial in (trials(each) if each.conclusions else ())
    ]
    return [trial for _, trial in sorted(found, key=lambda pair: pair[0])]


def deep_trials(proposition: Proposition) -> Iterator[Trial]:
    """Of networks that are too deep for a whole search."""
    if proposition.has_widths:
        yield from _of_instances(
            deep_instances, proposition.claims, proposition.hypotheses, proposition.symbols
        )


def trials(proposition: Proposition) -> list[Trial]:
    """The whole, where it is made of relations, and then each claim that may be defined more widely."""
    if proposition.has_widths:
        return _of_instances(instances, proposition.claims, proposition.hypotheses, proposition.symbols)
    are_relations = all(isinstance(claim, Relation) for claim in proposition.claims)
    has_optimum = any(
        isinstance(part, Optimum) for part in walk(*proposition.hypotheses, *proposition.claims)
    )
    if are_relations and not has_optimum:
        return [Trial(None, proposition), *(Trial(k, part) for k, part in proposition.wider.items())]
    found = []
    for position, claim in enumerate(proposition.claims):
        found += [Trial(position, at_minimizers(each)) for each in _variants(proposition.alone(claim))]
    return found


def _with_symbols(
    whole: Proposition, claim: Term, symbols: list[Symbol], premises: list[Term]
) -> Proposition:
    return Proposition((claim,), (*whole.hypotheses, *premises), (*whole.symbols, *symbols))


def _variants(whole: Proposition) -> Iterator[Proposition]:
    (claim,) = whole.conclusions
    if isinstance(claim, In | Exists | Subgradient):
        yield whole.alone(claim.as_relation())
    elif is_sure(claim):
        yield whole.alone(AtMost(_mean_failure(claim), number(0)))
    elif isinstance(claim, Every):
        names = claim.renamed(*whole.symbols)
        yield from _variants(_with_symbols(whole, claim.body_at(*names), names, claim.premises_at(*names)))
    elif isinstance(claim, All):
        i = fresh(claim.variable, *whole.symbols)
        yield from _variants(
            _with_symbols(whole, claim.body_at(i), [i], [AtMost(claim.first, i), AtMost(i, claim.last)])
        )
    elif isinstance(claim, Relation):
        yield whole
        halves = (
            [AtMost(*claim.args), AtMost(*claim.args[::-1])]
            if claim.op is Equal and claim.args[0].scalar
            else [claim]
        )
        for half in (each for each in halves if isinstance(each, Order)):
            if (tried := _at_points(whole.alone(half))) is not None:
                yield tried


def _mean_failure(claim: Term) -> Term:
    if isinstance(claim, Every) and claim.ground:
        return Mean.over(claim.variable, claim.ground, _mean_failure(claim.body))
    gap = claim.args[0] - claim.args[1]
    if isinstance(claim, Equal):
        return FrobeniusNorm(gap) ** 2
    excess = gap if gap.scalar else Eigenvalue(gap + gap.T, number(1))
    failure = (
        indicator(AtMost(number(0), excess)) if isinstance(claim, Below | Prec) else Max(excess, number(0))
    )
    return failure if gap.scalar else sum((FrobeniusNorm(side - side.T) ** 2 for side in claim.args), failure)


def signed_optima(term: Term, sign: int) -> Iterator[tuple[Optimum, int]]:
    """The optima with which a scalar rises or falls by its form. The sign is that of the scalar itself."""
    if isinstance(term, Optimum):
        yield term, sign
    elif isinstance(term, Add | Neg):
        for arg in term.args:
            yield from signed_optima(arg, -sign if isinstance(term, Neg) else sign)
    elif isinstance(term, Mul) and (term.args[0].constant() or 0) > 0:
        yield from signed_optima(term.args[1], sign)
    elif isinstance(term, Div) and (term.args[1].constant() or 0) > 0:
        yield from signed_optima(term.args[0], sign)


def _at_points(whole: Proposition) -> Proposition | None:
    """With the objective at any point for a supremum on the lesser side, and an infimum on the greater.

    Within an optimum of the other kind, that point is the same at all values of the outer variable.
    """
    symbols: list[Symbol] = []
    premises: list[Term] = []
    outer: list[Symbol] = []

    def weakened(term: Term, sign: int) -> Term:
        if isinstance(term, Optimum) and term.direction == sign:
            if not {each for premise in term.premises for each in premise.free} <= {
                *whole.symbols,
                *symbols,
                *term.variables,
            }:
                return term
            names = term.renamed(*whole.symbols, *symbols, *outer)
            symbols.extend(names)
            premises.extend(term.premises_at(*names))
            return weakened(term.body_at(*names), sign)
        if isinstance(term, Optimum):
            names = term.renamed(*whole.symbols, *symbols, *outer)
            outer.extend(names)
            body = weakened(before := term.body_at(*names), sign)
            return term if body is before else term.over(names, term.premises_at(*names), body)
        if not any(signed_optima(term, sign)):
            return term
        return term.rebuilt(*(weakened(arg, -sign if isinstance(term, Neg) else sign) for arg in term.args))

    (claim,) = whole.conclusions
    weaker = claim.rebuilt(weakened(claim.args[0], 1), weakened(claim.args[1], -1))
    return _with_symbols(whole, weaker, symbols, premises) if symbols else None


def at_minimizers(whole: Proposition) -> Proposition:
    for optimum in open_optima(whole):
        is_plain = len(optimum.variables) == 1 and (optimum.ground or not optimum.premises)
        is_closed = optimum.free <= set(whole.symbols) and not _is_captured(optimum, whole)
        if is_plain and is_closed and optimum in set(walk(*whole.hypotheses, *whole.conclusions)):
            (w,) = optimum.renamed(*whole.symbols, *whole.hypotheses, *whole.conclusions)
            value = optimum.body_at(w)

            def named(formula: Term, optimum: Term = optimum, value: Term = value) -> Term:
                return rewritten(formula, lambda part: value if part is optimum else part)

            facts = (*map(named, whole.hypotheses), *optimum.premises_at(w), optimum.attained_at(w))
            return at_minimizers(
                Proposition(tuple(map(named, whole.conclusions)), facts, (*whole.symbols, w))
            )
    return whole


def _is_captured(term: Term, whole: Proposition) -> bool:
    """Whether a binder around it may bind one of its symbols."""
    binders = (part for part in walk(*whole.hypotheses, *whole.conclusions) if isinstance(part, Lambda))
    return any(each.variable in term.free and term in set(walk(each)) for each in binders)
