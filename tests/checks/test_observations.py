import pytest

from rankproof import checks
from rankproof.checks.base import CheckError, Context


def test_an_experiment_must_give_a_finding():
    with pytest.raises(CheckError, match="Finding"):
        checks.empirical(lambda rng: True, scope="").run(Context())
