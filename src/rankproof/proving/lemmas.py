"""Prove a relation between matrices as an instance of one lemma."""

import contextlib
from functools import partial
from typing import TYPE_CHECKING

from ..theory.operators import (
    Eigenvalue,
    Prec,
    Preceq,
    Rank,
    SingularValue,
)
from ..theory.terms import (
    ONE,
    Term,
    walk,
)
from .forms import GIVING_UP, closed_parts
from .matching import Instance, Kind, Matcher, kind

if TYPE_CHECKING:
    from .prover import Prover


def is_likely(prover: "Prover", instance: Instance) -> bool:
    parts = walk(instance.formula)
    if any(part.op in (SingularValue, Eigenvalue, Rank) and ONE in part.args[0].shape for part in parts):
        return False
    return instance.formula.free <= prover.proof.symbols and all(map(prover.samples.allow, instance.premises))


def bank_of(prover: "Prover", *terms: Term) -> dict[Kind, list[Term]]:
    bank: dict[Kind, list[Term]] = {}
    for term in closed_parts(*terms):
        bank.setdefault(kind(term), []).append(term)
    for formula in prover.known():
        bank.setdefault(formula.op, []).append(formula)
    return bank


def by_lemma(prover: "Prover", goal: Term, depth: int) -> bool:
    bank, (low, high) = bank_of(prover, goal), goal.args
    found: list[Instance] = []
    for pattern in (
        each for each in prover.patterns if each.formula.op in (goal.op, Prec if goal.op is Preceq else None)
    ):
        wanted = pattern.formula.rebuilt(low, high)
        found += filter(
            partial(is_likely, prover), Matcher(prover.proof.normal, pattern).backward(wanted, bank)
        )
    for instance in sorted(
        found, key=lambda each: sum(p.nodes for p in each.premises if not prover.proof.theorem(p))
    ):
        is_free = depth or all(p.nodes < goal.nodes or prover.proof.theorem(p) for p in instance.premises)
        with contextlib.suppress(*GIVING_UP):
            if is_free and prover.cite(instance, depth - 1, goal) and prover.proof.theorem(goal):
                return True
    return False
