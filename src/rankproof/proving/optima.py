"""Optima over real symbols: find where one is attained, and bound one by its objective."""

import contextlib
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ..theory.exact.trials import signed_optima
from ..theory.kernel import Refused
from ..theory.kernel.formulas import extremes
from ..theory.operators import (
    AtMost,
    Div,
    Equal,
    Exists,
    Finite,
    FrobeniusNorm,
    Gradient,
    In,
    InfinityNorm,
    Minimizes,
    Norm,
    NuclearNorm,
    OneNorm,
    Optimum,
    Projection,
    Rank,
    SpectralNorm,
    Sum,
    degree,
    is_length,
    zero,
)
from ..theory.operators.solved import ball, interval
from ..theory.terms import ONE, Term, conditions, number, size_term, substitute, walk
from ..theory.terms.contexts import NoDerivative
from . import quantified
from .forms import closed_parts, difference, negated, product
from .gradients import gradient_of
from .moments import in_matrices

if TYPE_CHECKING:
    from .prover import Prover

_ATTAINED: dict[type[Term], str] = {  # by the norm that is bounded
    SpectralNorm: "The nuclear norm is attained",
    NuclearNorm: "The spectral norm is attained",
    InfinityNorm: "The 1-norm is attained",
    OneNorm: "The ∞-norm is attained",
}


def prepare(prover: "Prover", goal: Term, depth: int) -> None:
    """Find the value of each optimum in a goal, or show that it has one, and state what bounds it."""
    for optimum in [part for part in closed_parts(goal) if isinstance(part, Optimum)]:
        if not prover.is_new(optimum) or not all(
            prover.establish(c, depth - 1) for c in conditions(optimum.attainment)
        ):
            continue
        with contextlib.suppress(Refused):
            if not _evaluated(prover, optimum, depth):
                _characterize(prover, optimum, depth)


def _evaluated(prover: "Prover", optimum: Optimum, depth: int) -> bool:
    if len(optimum.variables) > 1:
        return False
    for w in _candidates(prover, optimum):
        value = optimum.body_at(w)
        if quantified.exhibited(prover, optimum.attainment, [w], depth) and _has_value(
            prover, optimum, [w], value
        ):
            prover.proof.extreme(optimum, value)
            prover.proof.extreme(optimum, None)
            prover.proof.specialize(extremes(optimum), w)
            prover.proof.arithmetic(Equal(optimum, value), [AtMost(optimum, value), AtMost(value, optimum)])
            prover.state(Equal(optimum, value))
            return True
    return False


def _has_value(prover: "Prover", optimum: Optimum, best: list[Term], value: Term) -> bool:
    """From the point at which it is attained."""
    for condition in optimum.domain():
        if isinstance(condition, Exists) and not prover.proof.theorem(condition):
            is_bound = condition.variable.scalar and condition.body is optimum.bounded_by(condition.variable)
            prover.proof.exhibit(condition, *([value] if is_bound else best))
    return prover.defined(optimum, 1)


def _characterize(prover: "Prover", optimum: Optimum, depth: int) -> None:
    if (ground := optimum.ground) and prover.proof.theorem(Finite(ground)):
        members = (each.args[0] for each in prover.known() if each.op is In and each.args[1] is ground)
        with contextlib.suppress(Refused):
            prover.proof.finite(optimum, next(members, None))
    if prover.proof.theorem(optimum.attainment):
        best = quantified.witnesses(prover, optimum.attainment)
        value = optimum.body_at(*best)
        if _has_value(prover, optimum, best, value):
            prover.state(prover.proof.extreme(optimum, value).formula)
    elif not all(prover.proof.theorem(each) for each in optimum.domain()):
        _bounded_by_others(prover, optimum, depth)
    if prover.defined(optimum, depth):
        prover.state(prover.proof.extreme(optimum, None).formula)


def _bounded_by_others(prover: "Prover", optimum: Optimum, depth: int) -> None:
    """The other optima of the goal may bound it, so they come first."""
    for other in (
        part for part in closed_parts(prover.asked) if isinstance(part, Optimum) and part is not optimum
    ):
        prepare(prover, other, depth)


def _candidates(prover: "Prover", optimum: Optimum) -> Iterator[Term]:
    u = optimum.renamed(*prover.proof.symbols)[0]
    body, premises = optimum.body_at(u), optimum.premises_at(u)
    yield from (
        each.args[1]
        for each in prover.known()
        if isinstance(each, Minimizes) and each.args[1].shape == u.shape
    )
    minimizers = (getattr(each, "minimizer", None) for each in prover.known(stated=True))
    yield from (w for w in minimizers if w and w.shape == u.shape)
    if len(premises) == 1 and (found := ball(premises[0], u)):
        yield from _on_a_ball(prover, optimum, u, *found)
    for premise in premises:
        if premise.op is AtMost and premise.args[0] is Rank(u):
            yield from _truncated(prover, body, u, premise.args[1])
        if premise.op is Equal and degree(difference(*premise.args), u) == 1:
            yield from quantified.solutions(prover, difference(*premise.args), u)
    if body.op is Div and u.shape[1] == ONE and not u.scalar:  # a Rayleigh quotient
        yield from _spectral(prover, optimum, body.args[0], u)
    if degree(body, u) == 2 or u.scalar:
        for point in quantified.solutions(prover, _slope(prover, body, u), u):
            yield Projection(optimum.ground, point) if optimum.ground else point
    yield from interval(optimum) or ()
    if not optimum.ground:
        yield from (
            side
            for each in premises
            if u in each.args
            for side in each.args
            if u not in side.free and side.shape == u.shape
        )
        yield zero(u.shape)


def _slope(prover: "Prover", body: Term, u: Term) -> Term:
    try:
        slope = gradient_of(Gradient.of(u, body))[0]
        if any(isinstance(part, Sum) for part in walk(slope)):
            slope = in_matrices(prover.proof.normal, slope, with_sums=False) or slope
        return prover.words.term(prover.words.poly(slope), u.shape)
    except NoDerivative:
        return zero(u.shape)


def _existing(prover: "Prover", name: str, **values: Term) -> list[Term]:
    formula = quantified.cited(prover, name, 1, **values)
    return quantified.witnesses(prover, formula) if formula else []


def _on_a_ball(prover: "Prover", optimum: Optimum, u: Term, norm: Term, radius: Term) -> Iterator[Term]:
    """Along the slope of a linear objective, or an eigenvector or a singular vector."""
    body, (premise,) = optimum.body_at(u), optimum.premises_at(u)
    is_orthogonal = not premise.args[0].scalar
    slope = _slope(prover, body, u)
    if is_orthogonal and u in slope.free:  # on the orthogonal matrices, only the linear part may vary
        slope = prover.words.term(prover.words.poly(substitute(slope, {u: zero(u.shape)})), u.shape)
    found: list[Term] = []
    if u not in slope.free and degree(body, u) <= 2:
        slope = slope if optimum.direction > 0 else negated(slope)
        name = (
            "The Frobenius norm is attained"
            if is_length(norm) or norm.op is FrobeniusNorm
            else _ATTAINED[norm.op]
        )
        found = _existing(prover, "The polar decomposition" if is_orthogonal else name, A=slope, x=slope)
    elif u.shape[1] == ONE and is_length(norm):
        found = _spectral(prover, optimum, body, u)
    yield from (product([radius, each]) for each in found)


def _spectral(prover: "Prover", optimum: Optimum, body: Term, u: Term) -> list[Term]:
    image = next((part.args[0] for part in walk(body) if isinstance(part, Norm) and u in part.free), None)
    linear = image if image else _slope(prover, body, u) / 2
    poly = prover.words.poly(linear)
    if not all(word[-1:] == (prover.words.letter(u),) for word, _ in poly):
        return []
    matrix = prover.words.term(
        {(word[:-1], own): c for (word, own), c in poly.items()}, (linear.shape[0], u.shape[0])
    )
    k = number(1) if optimum.direction > 0 else size_term(u.shape[0])
    return _existing(
        prover,
        "A singular value has a singular vector" if image else "An eigenvalue has an eigenvector",
        A=matrix,
        k=k,
    )


def _truncated(prover: "Prover", body: Term, u: Term, rank: Term) -> list[Term]:
    for norm in (part for part in walk(body) if isinstance(part, Norm) and part.args[0].shape == u.shape):
        for gap in (norm.args[0] + u, u - norm.args[0]):
            if u not in (matrix := prover.words.term(prover.words.poly(gap), u.shape)).free:
                name = "The truncated SVD" + (", in the spectral norm" if norm.op is SpectralNorm else "")
                return _existing(prover, name, A=matrix, k=rank)
    return []


def by_bound(prover: "Prover", goal: Term, depth: int) -> bool:
    """A supremum on the lesser side is below the rest, if each value of its objective is."""
    gap = difference(*goal.args[::-1])
    for optimum, sign in signed_optima(gap, 1):
        if sign == optimum.direction or goal.op is not AtMost:
            continue
        poly = dict(prover.words.poly(gap))
        if not (factor := poly.pop(((), (prover.words.letter(optimum),)), 0)):
            continue
        bound = prover.words.term({monomial: -c / factor for monomial, c in poly.items()}, gap.shape)
        if prover.establish(extremes(optimum, bound), depth):
            return bool(prover.proof.arithmetic(goal, [prover.proof.extreme(optimum, bound).formula]))
    return False
