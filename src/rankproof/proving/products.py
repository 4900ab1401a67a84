"""Equations whose products stand where rewriting does not see them: under ⊗, an inverse or a determinant."""

import itertools
from typing import TYPE_CHECKING

from ..theory.operators import Det, Div, Equal, Kronecker, Mul, Pow, Transpose, eye
from ..theory.terms import Term, rewritten
from .equations import reduced
from .forms import closed_parts, factors, hole_at, product, transposed

if TYPE_CHECKING:
    from .prover import Prover


def by_mixed_products(prover: "Prover", goal: Term, depth: int) -> bool:
    """Write (A ⊗ B)(C ⊗ D) as AC ⊗ BD, and then rewrite each side of ⊗."""
    equations = [Equal(side, new) for side in goal.args if (new := rewritten(side, _mixed)) is not side]
    if not equations:
        inside = {arg for part in closed_parts(goal) if part.op is Kronecker for arg in part.args}
        simpler = {arg: reduced(prover, arg) for arg in sorted(inside, key=repr)}
        equations = [Equal(arg, new) for arg, new in simpler.items() if new is not None]
    ready = bool(equations) and all(prover.establish(each, depth - 1) for each in equations)
    return ready and prover.by_substitution(goal, equations, depth)


def _mixed(term: Term) -> Term:
    if term.op is Transpose and term.args[0].op is Kronecker:
        return Kronecker(*map(transposed, term.args[0].args))
    if term.op is Mul and all(arg.op is Kronecker for arg in term.args):
        pairs = list(zip(*(arg.args for arg in term.args), strict=True))
        if all(a.shape[1] == b.shape[0] for a, b in pairs):
            return Kronecker(*(a * b for a, b in pairs))
    return term


def by_clearing(prover: "Prover", goal: Term, depth: int) -> bool:
    """M⁻¹y = z, from Mz = y."""
    for side, other in (goal.args, goal.args[::-1]):
        scalars, (first, *rest) = factors(side) if not side.scalar else ([], [side])
        if scalars or not rest or first.op is not Pow or first.args[1].constant() != -1:
            continue
        matrix, holes = first.args[0], [hole_at(0, side.shape), hole_at(1, first.shape)]
        equations = [Equal(product(rest), matrix * other), Equal(first * matrix, eye(first.shape[0]))]
        if all(prover.establish(each, depth - 1) for each in equations):
            context = first * holes[0] + holes[1] * other
            pairs = list(zip(holes, equations, strict=True))
            return bool(prover.proof.rewrite(goal, context if side is goal.args[0] else -context, pairs))
    return False


def by_determinants(prover: "Prover", goal: Term, depth: int) -> bool:
    """Products of determinants agree if, in some order, the products of their matrices do."""
    (left, under_left), (right, under_right) = map(_determinants, goal.args)
    sides = left + under_right, right + under_left
    if not all(0 < len(side) <= 3 for side in sides) or len({x.shape for side in sides for x in side}) > 1:
        return False
    for orders in itertools.product(*map(itertools.permutations, sides)):
        if prover.samples.allow(Equal(*map(product, orders))):
            ends = [Det(product(order)) for order in orders]
            steps = [
                Equal(
                    Det(product(order[: k + 1])),
                    Det(product(order[:k])) * Det(order[k]),
                )
                for order in orders
                for k in range(1, len(order))
            ]
            ready = all(prover.establish(step, 1) for step in steps) and prover.congruent(
                ends[0], ends[1], depth
            )
            return ready and bool(prover.proof.arithmetic(goal, [Equal(*ends), *steps]))
    return False


def _determinants(term: Term) -> tuple[list[Term], list[Term]]:
    """The matrices whose determinants stand above the line, and below it."""
    if term.op in (Mul, Div) and term.args[0].scalar:
        first, second = map(_determinants, term.args)
        above, below = second if term.op is Mul else second[::-1]
        return first[0] + above, first[1] + below
    return [term.args[0]] if term.op is Det else [], []
