import dataclasses
import json
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
import torch
from hypothesis import strategies as st

from rankproof import checks, strategies
from rankproof.checks.base import CheckError, Context, Mismatch
from rankproof.checks.storage import decode, encode
from rankproof.strategies import Case

pairs = strategies.cases(a=strategies.reals(), b=strategies.reals())
wild = st.floats(-1e6, 1e6)
rotated = strategies.cases(x=strategies.vectors(), Q=lambda c: strategies.orthogonal(len(c.x)))


def run(check):
    return check.run(Context(effort=0.2))


TRUE = {
    "cancellation": (
        lambda c: (c[0] + c[1]) ** 2 - c[0] ** 2 - c[1] ** 2,
        lambda c: 2 * c[0] * c[1],
        st.tuples(wild, wild),
    ),
    "absorption": (lambda x: np.log(1 + x), np.log1p, st.floats(0, 1)),
    "absorption by a large constant": (
        lambda a: np.sqrt((1e4 + a) ** 2) - 1e4,
        lambda a: a,
        strategies.reals(-10, 10),
    ),
    "a residual against zero": (lambda c: np.linalg.norm(c.Q @ c.x) - np.linalg.norm(c.x), 0, rotated),
    "inputs that are orthogonal to rounding": (lambda c: (c.Q @ c.x) @ (c.Q @ c.x) - c.x @ c.x, 0, rotated),
    "ill-conditioning": (
        lambda e: np.linalg.solve([[1, 1], [1, 1 + e]], [2, 2 + e]),
        lambda e: np.ones(2),
        strategies.scales(1e-9, 1),
    ),
    "whole-number inputs": (
        lambda n: np.sqrt(n + 1) - np.sqrt(n),
        lambda n: 1 / (np.sqrt(n + 1) + np.sqrt(n)),
        st.integers(0, 10**8),
    ),
    "a seed for a case": (
        lambda seed: np.linalg.det(np.outer(*np.random.default_rng(seed).normal(size=(2, 2)) * 5)),
        0,
        st.integers(0, 999),
    ),
    "single precision": (lambda x: torch.tensor(x).float().exp().log(), lambda x: x, strategies.vectors()),
}


@pytest.mark.parametrize("name", TRUE)
def test_rounding_refutes_nothing(name):
    left, right, over = TRUE[name]
    assert run(checks.equality(left, right, over=over)).outcome == "passed"


@pytest.mark.parametrize("scale", [1e-100, 1e-20, 1.0, 1e20, 1e100])
def test_the_tolerance_follows_the_scale(scale):
    def bound(factor):
        return checks.inequality(
            lambda c: scale * np.hypot(c.a, c.b), lambda c: scale * factor * (abs(c.a) + abs(c.b)), over=pairs
        )

    assert run(bound(1)).outcome == "passed"
    assert run(bound(1 - 1e-5)).outcome == "violated"


@pytest.mark.parametrize(("error", "outcome"), [(1e-13, "passed"), (1e-9, "undecided"), (1e-6, "violated")])
@pytest.mark.parametrize("scale", [1e-20, 1e-9, 1e3])
def test_a_case_without_floats_leaves_a_band_undecided(scale, error, outcome):
    check = checks.equality(lambda n: scale * n * (1 + error), lambda n: scale * n, over=st.integers(1, 9))
    assert run(check).outcome == outcome


def test_a_failure_shrinks_to_a_small_case():
    check = checks.inequality(
        lambda M: np.linalg.norm(M, "nuc"), np.linalg.norm, over=strategies.matrices((1, 6), (1, 6))
    )
    matrix = decode(run(check).witnesses[0].case)
    assert matrix.shape == (2, 2)
    assert abs(matrix).max() <= 1
    assert (matrix == matrix.round(1)).all()


def test_the_search_climbs_toward_the_tightest_case():
    check = checks.inequality(1e-3, lambda x: (x - 3.14) ** 2, over=strategies.reals())
    assert check.run(Context()).outcome == "violated"


def test_a_seed_replays_the_same_cases():
    def drawn(seed):
        seen = []
        checks.equality(lambda c: seen.append(c.a) or 0, 0, over=pairs, examples=30).run(Context(seed))
        return seen

    assert drawn(1) == drawn(1) != drawn(2)


@pytest.mark.parametrize(
    ("lower", "upper", "method", "outcome"),
    [
        (Fraction(1, 3) + Fraction(1, 10**30), Fraction(1, 3), "exact", "violated"),
        (sp.sqrt(2), Fraction(14142135623730950488, 10**19), "interval", "violated"),
        (sp.sqrt(2), Fraction(3, 2), "interval", "passed"),
        (sp.oo, 1, "interval", "violated"),
        (0.1 + 0.2, 0.3, "numeric", "passed"),
        (1.0, np.inf, "numeric", "passed"),
        (np.inf, np.inf, "numeric", "undecided"),
        (np.inf, 1.0, "numeric", "undecided"),
        (np.zeros(0), np.zeros(0), "numeric", "undecided"),
    ],
)
def test_listed_cases_are_compared_in_their_own_arithmetic(lower, upper, method, outcome):
    evidence = run(checks.inequality(lower, upper, at=[Case()]))
    assert (evidence.method, evidence.outcome) == (method, outcome)


@pytest.mark.parametrize("side", [np.nan, np.array([1, np.nan]), sp.nan, None, "1", np.ones((2, 1))])
def test_a_side_that_cannot_be_compared_is_an_error(side):
    with pytest.raises(CheckError):
        run(checks.inequality(lambda c: side, np.ones(2), over=pairs))


@pytest.mark.parametrize(
    "cases",
    [
        {"at": []},
        {"over": st.nothing()},
        {"over": pairs, "given": lambda c: False},
        {"over": pairs, "given": lambda c: c.a == c.b == 0},
        {"over": pairs.filter(lambda c: c.a > 10)},
    ],
)
def test_too_few_valid_cases_decide_nothing(cases):
    assert run(checks.equality(0, 0, **cases)).outcome == "undecided"


def test_a_small_domain_that_was_tried_whole_passes():
    assert run(checks.equality(lambda b: b * b, lambda b: b, over=st.integers(0, 1))).outcome == "passed"


def test_noise_in_a_function_is_not_taken_for_rounding():
    rng = np.random.default_rng(0)
    assert run(checks.equality(lambda c: c.a + rng.normal(), lambda c: c.a, over=pairs)).outcome != "passed"


def test_a_side_cannot_change_the_case_for_the_other():
    check = checks.equality(lambda x: x.__imul__(2), lambda x: x, at=[np.ones(2)])
    assert decode(run(check).witnesses[0].case).tolist() == [1, 1]


def test_a_stored_case_outside_the_hypotheses_is_rejected():
    (witness,) = run(checks.inequality(lambda x: x, lambda x: x * x, at=[Fraction(1, 2)])).witnesses
    with pytest.raises(Mismatch, match="hypotheses"):
        checks.inequality(lambda x: x, lambda x: x * x, at=[], given=lambda x: x > 1).recompute(
            witness, violated=True
        )


@pytest.mark.parametrize(
    "case",
    [
        Case(a=(1, 2.5, None), b={"k": [Fraction(-1, 3), "text", True]}, c=float("inf"), d=1j),
        np.array([[Fraction(1, 2)], [Fraction(3)]]),
        np.zeros((0, 3), dtype=np.float32),
        [np.int64(3), np.float32(0.1), torch.tensor([0.1, 2.0]), sp.Matrix([[sp.Rational(1, 2), sp.I]])],
    ],
    ids=["containers", "fractions", "empty", "libraries"],
)
def test_a_case_survives_json(case):
    assert repr(decode(json.loads(json.dumps(encode(case), allow_nan=False)))) == repr(case)


@pytest.mark.parametrize("stored", [{"matrix": [["1 + 1"]]}, {"record": ["os", "getcwd", {}]}, {"other": 1}])
def test_decoding_runs_no_text(stored):
    check = checks.equality(0, 1, at=[1])
    witness = dataclasses.replace(run(check).witnesses[0], case=stored)
    with pytest.raises(Mismatch, match="cannot be read"):
        check.recompute(witness, violated=True)
