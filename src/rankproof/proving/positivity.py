"""Prove an inequality by writing the difference of its sides as a sum of squares."""

from typing import TYPE_CHECKING

from ..theory.kernel.formulas import sum_of_squares
from ..theory.operators import (
    AtMost,
    Below,
    Equal,
    Eye,
    Prec,
    Preceq,
    positive,
)
from ..theory.terms import (
    Real,
    Term,
    conditions,
    number,
)
from .equations import rewriter_for
from .forms import difference
from .lemmas import bank_of

if TYPE_CHECKING:
    from .prover import Prover


def by_squares(prover: "Prover", goal: Term, depth: int) -> bool:
    from .squares import decompose

    low, high = goal.args
    gap = difference(high, low)
    if not any(word or set(scalars) & set(prover.words.traces) for word, scalars in prover.words.poly(gap)):
        return False
    orders = [each for each in prover.known(stated=True) if each.op in (Preceq, Prec)]
    bank = bank_of(prover, goal, *orders)
    lemmas = prover.instances(bank, set(bank), lambda formula: formula.op in (Preceq, Prec))
    cited = {each.formula: each for each in lemmas if each.formula is not goal}
    middles = {
        prover.proof.normal.key(m): m
        for each in (*orders, *cited)
        if not (m := difference(*each.args[::-1])).scalar
    }
    middles.pop(prover.proof.normal.key(gap), None)
    rewriter = rewriter_for(prover, depth, gap, *middles.values())
    for _ in range(12):
        rewriter.complete(6, 100)
    letters = {letter for _, scalars in prover.words.poly(gap) for letter in scalars} - set(
        prover.words.traces
    )
    weights = [prover.words.terms[letter] for letter in sorted(letters)]
    bounds = [
        each for each in prover.known(stated=True) if each.op in (AtMost, Below) and each.free & gap.free
    ]
    weights += [
        difference(*each.args[::-1]) for each in bounds if any(isinstance(s.sort, Real) for s in each.free)
    ]
    weights = list(
        {prover.proof.normal.key(w): w for w in weights if prover.samples.allow(positive(w))}.values()
    )
    given = [
        middle
        for middle in middles.values()
        if any(middle is difference(*each.args[::-1]) for each in orders)
    ]
    plans = [(given, False), (list(middles.values()), False), (given, True)][: 1 + 2 * (depth > 1)]
    for chosen, wide in plans[:1] + [plan for plan in plans[1:] if plan != plans[0]]:
        prover.spend()
        if not (parts := decompose(rewriter, gap, [number(1), *weights[:4]], chosen, wide=wide)):
            continue
        for each in (
            each for each in cited if any(difference(*each.args[::-1]) is middle for *_, middle in parts)
        ):
            prover.cite(cited[each], depth - 1)
        needs = [positive(part[k]) for part in parts for k in (0, 2) if part[k].op is not Eye]
        identity = Equal(gap, sum_of_squares(parts, low))
        needs += [Equal(low, low.T), *conditions(identity)]
        is_ready = all(prover.establish(need, depth - 1) for need in needs)
        if is_ready and (prover.proof.theorem(identity) or rewriter.prove(identity, 30)):
            return bool(prover.proof.squares(goal, parts))
    return False
