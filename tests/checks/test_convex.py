"""What `optimum` counts as feasible, and the variables that it refuses."""

import cvxpy as cp
import numpy as np
import pytest

from rankproof import checks, strategies
from rankproof.checks.base import CheckError, Context


def outcome(cost, constraints, claimed, **attributes):
    def problem(_):
        x = cp.Variable(np.shape(claimed), **attributes)
        return cp.Problem(cp.Minimize(cost(x)), constraints(x)), x

    return checks.optimum(problem, lambda _: claimed, at=[1]).run(Context()).outcome


@pytest.mark.parametrize(
    ("cost", "constraints"),
    [
        (cp.square, lambda x: [cp.log(x) >= 0]),
        (cp.square, lambda x: [cp.sqrt(x) >= 1]),
        (cp.square, lambda x: [cp.inv_pos(x) <= 1]),
        (lambda x: cp.inv_pos(x) + x, lambda x: []),
        (lambda x: -cp.log(x) + x, lambda x: []),
    ],
)
def test_a_point_outside_a_functions_domain_is_no_optimum(cost, constraints):
    assert (outcome(cost, constraints, 1.0), outcome(cost, constraints, -1.0)) == ("passed", "violated")


def test_an_optimum_on_the_edge_of_a_domain_holds():
    assert outcome(lambda x: cp.power(x, 3) + x + 1, lambda x: [], 0.0) == "passed"


@pytest.mark.parametrize("attribute", ["complex", "hermitian", "integer", "boolean", "diag"])
def test_a_variable_that_is_not_checked_is_named(attribute):
    with pytest.raises(CheckError, match=f"the variable has {attribute}="):
        outcome(lambda x: cp.norm(x - np.eye(2), "fro"), lambda x: [], np.eye(2), **{attribute: True})


def test_the_imaginary_part_of_a_claim_is_not_dropped():
    with pytest.raises(CheckError, match="complex"):
        outcome(cp.square, lambda x: [], 1j)


def shrunk(y):
    z = cp.Variable(y.shape, nonneg=True)
    return cp.Problem(cp.Maximize(-cp.sum_squares(z - y) - cp.sum_squares(z))), z


def test_the_optimum_is_told_from_a_near_miss(tell_apart):
    vectors = strategies.vectors()
    tell_apart(lambda k: checks.optimum(shrunk, lambda y: k * np.maximum(y, 0) / 2, over=vectors))


def test_a_claimed_point_that_is_nan_is_named():
    with pytest.raises(CheckError, match="NaN"):
        checks.optimum(shrunk, lambda y: y * np.nan, at=[np.ones(2)]).run(Context())


def test_an_infeasible_point_is_no_optimum():
    assert checks.optimum(shrunk, lambda y: y / 2, at=[-np.ones(2)]).run(Context()).outcome == "violated"


def test_an_infeasible_problem_confirms_nothing():
    def problem(_):
        z = cp.Variable(1)
        return cp.Problem(cp.Minimize(z), [z >= 1, z <= 0]), z

    check = checks.optimum(problem, lambda _: np.ones(1), at=[strategies.Case()])
    assert check.run(Context()).outcome == "undecided"
