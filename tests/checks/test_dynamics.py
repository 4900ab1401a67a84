import numpy as np
import pytest

from rankproof import checks, strategies
from rankproof.checks.base import CheckError, Context

vectors = strategies.vectors()
FAMILIES = {
    "gradient": lambda k: checks.gradient(lambda x: x.exp().sum(), lambda x: k * np.exp(x), over=vectors),
    "gradient by position": lambda k: checks.gradient(
        lambda c: c[0] * c[1] ** 2, lambda c: 2 * k * c[0] * c[1], wrt=1, at=[(2.0, 3.0)]
    ),
    "descent": lambda k: checks.descent(
        lambda x: x @ x, lambda x: x - 1.9 * k * x, over=vectors, examples=10
    ),
    "late rise": lambda k: checks.descent(lambda t: (t - 10 / k) ** 2, lambda t: t + 1, at=[0.0], steps=10),
    "flow": lambda k: checks.flow(lambda x: -k * x, lambda x, rate: x / (1 + rate), over=vectors),
}


@pytest.mark.parametrize("name", FAMILIES)
def test_the_true_version_is_told_from_a_near_miss(tell_apart, name):
    tell_apart(FAMILIES[name])


def test_a_function_that_autograd_cannot_follow_is_named():
    with pytest.raises(CheckError, match="torch operations"):
        checks.gradient(lambda x: 1.0, lambda x: x, at=[np.ones(2)]).run(Context())


def test_a_flow_at_rest_confirms_nothing():
    assert checks.flow(lambda x: 0 * x, lambda x, rate: x, over=vectors).run(Context()).outcome == "undecided"
