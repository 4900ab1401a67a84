"""Simplify the monomials of an equation's normal form, where no product of whole matrices shows how.

Each is written out as a nest of sums over entries. There x_i cancels against 1/x_i, and Σ_k U_ka U_kb is an
entry of UᵀU, whatever stood between the two factors.
"""

import itertools
from collections.abc import Iterator
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from ..theory.kernel import Refused
from ..theory.kernel.averages import OUTCOME
from ..theory.kernel.polynomials import Monomial
from ..theory.operators import All, Entry, Equal, Mul, Pow, Sum, Transpose, total, unit, zero
from ..theory.terms import ONE, Shape, Size, Term, integer, number, size_term, substitute
from .forms import hole_at, product

if TYPE_CHECKING:
    from .prover import Prover


def by_monomials(prover: "Prover", goal: Term, depth: int) -> bool:
    gap, equations = goal.args[0] - goal.args[1], []
    for monomial, coefficient in prover.proof.normal.poly(gap).items():
        nest = _Nest(prover, gap.shape, monomial, coefficient)
        if equation := _contracted(prover, nest) or _cancelled(prover, nest):
            equations.append(equation)
    if not equations:
        return False
    rest = Equal(gap, total([each.args[0] - each.args[1] for each in equations]))
    holes = [hole_at(k, gap.shape) for k in range(len(equations) + 1)]
    return prover.establish(rest, depth) and bool(
        prover.proof.rewrite(goal, total(holes), list(zip(holes, [rest, *equations], strict=True)))
    )


class _Nest:
    """A monomial of the normal form, as scalar factors and the indices over which they are summed."""

    def __init__(self, prover: "Prover", shape: Shape, monomial: Monomial, coefficient: Fraction) -> None:
        self.normal, self.shape, self.coefficient = prover.proof.normal, shape, number(coefficient)
        self.sizes: dict[Term, Size] = {}
        self._names = (integer(f"q_{{{k}}}'") for k in itertools.count())
        self.own = [self._index(size) for size in shape]
        self.factors: list[Term] = []
        for atom, power in ((self.normal.atoms[each], power) for each, power in monomial):
            if atom.term:
                self.factors.append(atom.term**power)
            elif atom.kind == "network" and power > 0:
                self.factors += [factor for _ in range(power) for factor in self._network(atom.key)]
            else:
                raise Refused("it is no product of entries")

    def _index(self, size: Size) -> Term:
        if size == ONE:
            return number(1)
        self.sizes[index := next(self._names)] = size
        return index

    def _network(self, key: Any) -> Iterator[Term]:
        listed, sizes = key
        places = dict(enumerate(map(self._index, sizes), start=1)) | self.normal.fixed
        places |= zip((-1, -2), (index for index in self.own if index in self.sizes), strict=False)
        for head, at in listed:
            if not places.keys() >= set(at) or OUTCOME in sizes:
                raise Refused("it has blocks, a mean or an integral")
            if self.normal.heads[head].kind == "delta":
                yield Entry(self.normal.heads[head].term, *(places[each] for each in at))
            elif opened := self.normal.opened((head, at)):
                term, bound, *axes = opened
                term = substitute(term, {index: places[place] for index, place in bound.items()})
                indices = (places[axis[2]] if axis else number(1) for axis in axes)
                yield term if term.scalar else Entry(term, *indices)
            else:
                raise Refused("it has blocks")

    def term(self, factors: list[Term], without: Term | None = None) -> Term:
        value = product([self.coefficient, *factors, unit(self.shape, *self.own)])
        for index, size in reversed(self.sizes.items()):
            if index is not without:
                value = Sum.over(index, number(1), size_term(size), value)
        return value


def _contracted(prover: "Prover", nest: _Nest) -> Term | None:
    """A known equation that takes out a pair of entries, for which a hypothesis gives UᵀU or UUᵀ."""
    for known, matrix, axis in _grams(prover):
        for index in (each for each in nest.sizes if each not in nest.own):
            pair = [factor for factor in nest.factors if index in factor.free]
            if len(pair) != 2 or not all(each.op is Entry and each.args[0] is matrix for each in pair):
                continue
            places = [each.args[2 - axis] for each in pair]
            if index in places or nest.sizes[index] != matrix.shape[axis]:
                continue
            hole = hole_at(0, known.args[0].shape)
            others = [factor for factor in nest.factors if factor not in pair]
            context = nest.term([*others, hole if hole.scalar else Entry(hole, *places)], without=index)
            equation = Equal(*(substitute(context, {hole: side}) for side in known.args))
            if prover.defined(equation, 1):
                prover.proof.rewrite(equation, context, [(hole, known)])
                return equation
    return None


def _grams(prover: "Prover") -> Iterator[tuple[Term, Term, int]]:
    """Each such hypothesis, with its matrix and the axis that the product sums over."""
    for known in (each for each in prover.known(stated=True) if each.op is Equal and each.args[0].op is Mul):
        for axis, (flipped, matrix) in enumerate((known.args[0].args, known.args[0].args[::-1])):
            if flipped.op is Transpose and flipped.args[0] is matrix and not known.args[1].args:
                yield known, matrix, axis


def _cancelled(prover: "Prover", nest: _Nest) -> Term | None:
    """A known equation that joins the powers of each base, if some cancel or are roots."""
    powers: dict[int, tuple[Term, list[Fraction]]] = {}
    for factor in nest.factors:
        base, power = factor, Fraction(1)
        while base.op is Pow and (exponent := base.args[1].constant()) is not None:
            base, power = base.args[0], power * exponent
        powers.setdefault(prover.proof.normal.key(base), (base, []))[1].append(power)
    if not any(own[1:] and set(own) not in ({1}, {-1}) for _, own in powers.values()):
        return None
    shorter = [base ** sum(own, Fraction(0)) for base, own in powers.values() if sum(own)]
    equation = Equal(nest.term(nest.factors), nest.term(shorter))
    return equation if _termwise(prover, equation) else None


def _termwise(prover: "Prover", goal: Term) -> bool:
    """Of two nests of sums over the same ranges."""
    left, right = goal.args
    if not prover.defined(goal, 1):
        return False
    if prover.proof.theorem(goal) or not isinstance(left, Sum) or not isinstance(right, Sum):
        return prover.establish(goal, 1)
    inner = prover.within(left.first, left.last, "i")
    index, nothing = inner.proof.range[0], zero(left.shape)
    if not _termwise(inner, Equal(left.body_at(index), right.body_at(index))):
        return False
    each = Equal(left.body_at(index) - right.body_at(index), nothing)
    prover.proof.generalize(inner.proof, each)
    formula = All.over(index, left.first, left.last, each)
    return bool(prover.proof.induct(formula, [(number(1), left), (number(-1), right)], nothing))
