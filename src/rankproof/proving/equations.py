"""Prove an equation by rewriting it with those that are known."""

import contextlib
from collections.abc import Collection
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from ..theory.operators import (
    Derivative,
    Equal,
    PseudoInverse,
    total,
)
from ..theory.terms import (
    SCALAR,
    Term,
    number,
    walk,
)
from .definitions import known_definitions
from .forms import GIVING_UP, difference, hole_at
from .lemmas import bank_of
from .matching import Instance
from .rewriting import Rewriter
from .words import Poly, Word

if TYPE_CHECKING:
    from .prover import Prover

REWRITE = 0.002  # what one step of rewriting counts for


def rewriter_for(prover: "Prover", depth: int, *terms: Term, without: Collection[Term] = ()) -> Rewriter:
    """The known equations, and what lemmas say of the inverses and the like in them and in `terms`."""
    pending: dict[Term, Instance] = {}

    def establish(equation: Term) -> bool:
        if equation in pending and not prover.proof.theorem(equation):
            return prover.cite(pending[equation], depth - 1)
        return prover.defined(equation, depth - 1) and bool(prover.proof.theorem(equation))

    rewriter = Rewriter(prover.words, prover.proof, establish, partial(prover.spend, REWRITE))
    known = [
        each
        for each in prover.known()
        if each.op is Equal and not any(isinstance(p, Derivative) for p in each.args)
    ]
    known = [each for each in known if each in prover.known(stated=True) or any(p.binds for p in walk(each))]
    known = [each for each in known if each.free.isdisjoint(without)]
    bank = bank_of(prover, *terms, *known)
    if set(bank) & {"inverse", PseudoInverse, "matrix power", "matrix exp", "matrix log"} or any(
        not e.args[0].scalar for e in known
    ):
        for instance in prover.instances(bank, set(bank), lambda f: f.op is Equal and not f.args[0].scalar):
            is_definition = len(instance.arguments[2]) == 1
            if is_definition or all(prover.establish(p, 0) for p in instance.premises):
                pending.setdefault(instance.formula, instance)
    sides = [*terms, *(side for each in (*known, *pending) for side in each.args)]
    polys = {side: prover.words.poly(side) for side in sides}
    evident = prover.words.evident_for(polys.values())
    for side in (*sides, *(each.args[0] for each in evident)):
        if not side.scalar or side not in terms:
            rewriter.define_traces(prover.words.poly(side))
    for equation in sorted([*known, *pending, *evident], key=lambda each: each.nodes):
        if prover.samples.allow(equation):
            rewriter.assume(equation)
    return rewriter


def by_rewriting(prover: "Prover", goal: Term, depth: int) -> bool:
    """The definition of a symbol that is written out would only bring it back, so that comes last."""
    names = {each.args[0] for each in known_definitions(prover) if not each.args[0].scalar} - goal.free
    plans = [names, set()] if names else [names]
    return any(
        rewriter_for(prover, depth, *goal.args, without=each).prove(goal, (8, 25, 60, 100)[depth])
        for each in plans
    )


def by_coefficients(prover: "Prover", goal: Term, depth: int) -> bool:
    """Both sides are sums of the same products of matrices, with scalars that can be shown to agree."""
    words, shape = prover.words, goal.args[0].shape
    scalars: dict[Word, Poly] = {}
    for (word, own), coefficient in words.poly(difference(*goal.args)).items():
        scalars.setdefault(word, {})[(), own] = coefficient
    equations = [Equal(words.term(poly, SCALAR), number(0)) for poly in scalars.values()]
    if not all(map(prover.samples.allow, equations)) or not all(
        prover.establish(each, depth) for each in equations
    ):
        return False
    holes = [hole_at(k) for k in range(len(equations))]
    terms = [
        hole * words.term({(word, ()): Fraction(1)}, shape) for hole, word in zip(holes, scalars, strict=True)
    ]
    return bool(prover.proof.rewrite(goal, total(terms, shape), list(zip(holes, equations, strict=True))))


def reduced(prover: "Prover", term: Term) -> Term | None:
    """A term as the known equations rewrite it, if any applies."""
    with contextlib.suppress(*GIVING_UP):
        rest, parts = rewriter_for(prover, 1, term).reduced(prover.words.poly(term), term.shape)
        return prover.words.term(rest, term.shape) if parts else None
    return None
