"""A normal form for sums of indexed products at symbolic sizes. Trusted code.

Expand, take expectations, contract the deltas, and name the summation indices canonically. Each rewrite keeps
the value, so equal normal forms prove an identity. Unequal ones prove nothing.
"""

from collections.abc import Mapping
from functools import cache
from itertools import islice, permutations, product

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from .expansion import Expander, IndexedProduct, InRangeEntry, Range
from .symbols import Orthonormal, Symmetric

MAX_NAMINGS = 720  # past this a name may not be canonical, which can only leave a true identity open
_LEVELS: dict[sp.Dummy, int] = {}


def normal_form(expression: sp.Expr, free: Mapping[sp.Symbol, Range] | None = None) -> sp.Expr:
    """Rewrite a scalar as a polynomial in canonical sums. `free` gives the ranges of its free indices."""
    expander = Expander(lambda argument: normal_form(argument, free))
    return sp.Add(*(_canonical(term, free or {}) for term in expander.scalar(expression)))


def _canonical(term: IndexedProduct, free: Mapping[sp.Symbol, Range]) -> sp.Expr:
    factors, bound = list(term.factors), dict(term.bound)
    while _contract_delta(factors, bound, free) or _contract_orthonormal(factors, bound):
        pass
    parts = []
    for index in list(bound):
        if index not in bound:
            continue
        # The factors that are tied to this index through shared indices make one sum.
        indices, tied = {index}, []
        while found := [factor for factor in factors if factor.free_symbols & indices]:
            factors = [factor for factor in factors if factor not in found]
            tied += found
            indices |= sp.Tuple(*found).free_symbols & bound.keys()
        spans = {k: bound.pop(k) for k in indices}
        parts.append(_named_sum(sp.Mul(*tied), spans) if tied else spans[index][1] - spans[index][0] + 1)
    return sp.Mul(*parts) * _ordered(sp.Mul(*factors))


def _contract_delta(
    factors: list[sp.Expr], bound: dict[sp.Dummy, Range], free: Mapping[sp.Symbol, Range]
) -> bool:
    """Σ_k δ_kj f(k) = f(j), where j is known to lie in the range of k."""
    for position, delta in enumerate(factors):
        if not isinstance(delta, sp.KroneckerDelta):
            continue
        rest = factors[:position] + factors[position + 1 :]
        for k, j in (delta.args[:2], delta.args[1::-1]):
            if k in bound and bound[k] == bound.get(j, free.get(j)):
                del bound[k]
                factors[:] = [factor.xreplace({k: j}) for factor in rest]
                return True
        # δ_ij f(j) = δ_ij f(i) for two free indices, so that both spellings meet.
        j, k = delta.args[:2]
        if j in free and k in free and any(k in factor.free_symbols for factor in rest):
            factors[:] = [delta, *(factor.xreplace({k: j}) for factor in rest)]
            return True
    return False


def _contract_orthonormal(factors: list[sp.Expr], bound: dict[sp.Dummy, Range]) -> bool:
    """Σ_k U_ka U_kb = δ_ab, and Σ_k U_ak U_bk = δ_ab for a square U, where k occurs nowhere else."""
    for k, span in bound.items():
        pair = [factor for factor in factors if k in factor.free_symbols]
        if len(pair) != 2 or not all(isinstance(factor, MatrixElement) for factor in pair):
            continue
        (u, *first), (v, *second) = pair[0].args, pair[1].args
        if u != v or not isinstance(u, Orthonormal) or span != (0, u.rows - 1):
            continue
        for axis in (0, 1) if u.rows == u.cols else (0,):
            a, b = first[1 - axis], second[1 - axis]
            if first[axis] == second[axis] == k and not sp.Tuple(a, b).has(k):
                factors[:] = [sp.KroneckerDelta(a, b), *(factor for factor in factors if factor not in pair)]
                del bound[k]
                return True
    return False


def _named_sum(body: sp.Expr, spans: dict[sp.Dummy, Range]) -> sp.Expr:
    """Among the namings that respect each index's role, take the one that prints first."""
    if not all(power.exp.is_Number for power in body.atoms(sp.Pow, sp.exp)):
        body = sp.powsimp(body, combine="exp")
    coefficient, body = body.as_independent(*spans, as_Add=False)
    level = 1 + max((_LEVELS.get(index, 0) for index in body.atoms(sp.Dummy)), default=0)
    this, other = _index(level, -1), _index(level, -2)
    roles: dict[str, list[sp.Dummy]] = {}
    for k, span in spans.items():
        blurred = {index: this if index == k else other for index in spans}
        role = sorted(str(_ordered(f.xreplace(blurred))) for f in sp.Mul.make_args(body) if f.has(k))
        roles.setdefault(f"{span}{role}", []).append(k)
    candidates = []
    for naming in islice(product(*(permutations(roles[role]) for role in sorted(roles))), MAX_NAMINGS):
        names = {k: _index(level, n) for n, k in enumerate(k for group in naming for k in group)}
        candidates.append((_ordered(body.xreplace(names)), [(names[k], *spans[k]) for k in names]))
    body, limits = min(candidates, key=str)
    return coefficient * sp.Sum(body, *limits)


def _ordered(expression: sp.Expr) -> sp.Expr:
    """Write each entry of a symmetric matrix with its indices in order."""
    entries = [entry for entry in expression.atoms(MatrixElement) if isinstance(entry.parent, Symmetric)]
    return expression.xreplace({e: InRangeEntry(e.parent, *sorted(e.indices, key=str)) for e in entries})


@cache
def _index(level: int, number: int) -> sp.Dummy:
    """A sum takes its names from a level above those of the sums inside it, so none captures another's."""
    index = sp.Dummy(f"k{level}_{number}", integer=True)
    _LEVELS[index] = level
    return index
