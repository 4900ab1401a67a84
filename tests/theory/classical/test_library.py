"""Coq proves these theorems. The search must agree with it, and must break a near miss of each."""

from fractions import Fraction

import pytest

from rankproof.refuting.hunt import Hunt
from rankproof.theory.classical import LIBRARY, algebra, functions, norms, order, scalars, sets, spectra
from rankproof.theory.exact.trials import trials
from rankproof.theory.operators import AtMost, Below, Prec, Preceq, Relation, Unequal, eye, ones, zero
from rankproof.theory.terms import number

STRICT = {AtMost: Below, Preceq: Prec}


def attacked(statement, effort=0.05):
    hunt = Hunt(statement, 0, shrink=False)
    hunt.small()
    hunt.wide(effort)
    return hunt


def near_misses(link):
    """A link made strict, with a side scaled or shifted by a thousandth, and at last flipped."""
    (left, right), step = link.args, Fraction(1, 1000)
    if link.op is Unequal:
        yield Below(left, right)
        return
    if link.op in STRICT:
        yield STRICT[link.op](left, right)
    if left is not zero(left.shape):
        yield link.rebuilt(number(1 + step) * left, right)
    if left.shape[0] == left.shape[1]:
        yield link.rebuilt(left + number(step) * eye(left.shape[0]), right)
    else:
        yield link.rebuilt(left + number(step) * ones(left.shape[0]) * ones(left.shape[1]).T, right)
    yield link.rebuilt(right, left)


def test_no_theorem_hides_another_of_its_name():
    assert len(LIBRARY) == sum(
        len(part.THEOREMS) for part in (algebra, functions, norms, order, scalars, sets, spectra)
    )


OF_RELATIONS = [
    name
    for name, theorem in LIBRARY.items()
    if all(isinstance(link, Relation) for link in theorem.conclusions)
]


@pytest.mark.parametrize("name", [name for name in LIBRARY if name not in OF_RELATIONS])
def test_a_theorem_of_existence_or_membership_has_no_counterexample(name):
    assert not any(attacked(trial.proposition).found for trial in trials(LIBRARY[name]))


@pytest.mark.parametrize("name", OF_RELATIONS)
def test_a_theorem_has_cases_and_no_counterexample(name):
    hunt = attacked(LIBRARY[name])
    assert hunt.found is None
    assert not hunt.tally.doubt
    assert hunt.tally.cases >= 100 or not hunt.space.plan.free
    assert hunt.tally.exact
    assert all(hunt.tally.reach[size] > 3 for size in hunt.space.dimensions)


@pytest.mark.parametrize("name", OF_RELATIONS)
def test_each_link_of_a_theorem_has_a_near_miss_that_is_refuted(name):
    theorem = LIBRARY[name]
    for link in theorem.conclusions:
        assert any(attacked(theorem.restated([miss]), 0.25).found for miss in near_misses(link)), link
