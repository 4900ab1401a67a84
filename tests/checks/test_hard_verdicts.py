"""The benchmark of claims on which a checker is apt to go wrong, at one seed."""

import runpy
from pathlib import Path

import pytest

from rankproof.checks.base import Context
from rankproof.verdicts import judge

HARD = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "hard_verdicts.py"))
REFUSED = {"unproved.a-rate-for-each-unit": "share one parameter", "unproved.one-name": "its own name"}


@pytest.mark.parametrize("name", sorted(set(HARD["CASES"]) - set(REFUSED)))
def test_a_hard_claim_gets_its_right_verdict(name):
    evidence = HARD["CASES"][name]().run(Context())
    assert judge([evidence])[0] in HARD["RIGHT"][name.partition(".")[0]], evidence.detail


@pytest.mark.parametrize("name", REFUSED)
def test_a_random_vector_without_one_meaning_is_refused(name):
    with pytest.raises(ValueError, match=REFUSED[name]):
        HARD["CASES"][name]()
