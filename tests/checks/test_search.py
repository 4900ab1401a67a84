import sys
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from hypothesis import strategies as st

from rankproof import checks, strategies
from rankproof.checks import search
from rankproof.checks.base import Context
from rankproof.checks.storage import decode

norm = np.linalg.norm


def test_what_holds_names_its_reach_and_its_tightest_case():
    check = checks.inequality(norm, lambda M: 2 * norm(M, "nuc"), over=strategies.matrices(), examples=100)
    evidence = check.run(Context())
    assert evidence.outcome == "passed"
    assert all(part in evidence.scope for part in ("sizes up to 12", "1e-06 to 1e+06", "climb"))
    assert "The tightest case leaves 0.5 of the larger side to spare, at [[" in evidence.detail


def test_a_large_counterexample_is_shrunk_and_recomputes():
    check = checks.inequality(lambda z: norm(z, 1), lambda z: 2.5 * norm(z), over=strategies.vectors())
    (witness,) = check.run(Context(effort=0.2)).witnesses
    assert decode(witness.case).shape == (7,)
    check.recompute(witness, violated=True)


def test_limits_that_the_caller_chose_are_kept():
    seen = []
    over = strategies.vectors((1, 5), low=-3, high=3)
    checks.inequality(lambda z: seen.append(z) or z.sum(), 16, over=over, examples=60).run(Context())
    assert max(map(len, seen)) == 5
    assert 2.9 < max(abs(z).max() for z in seen) <= 3.01  # a difference quotient may step just outside


@pytest.mark.parametrize("library", [np, torch])
def test_a_climb_finds_a_narrow_peak(library):
    peak = library.linspace(-1.3, 2.1, 6, dtype=library.float64)
    over = strategies.vectors(6).map(library.asarray)
    check = checks.inequality(0.01, lambda z: ((z - peak) ** 2).sum(), over=over, examples=200)
    assert check.run(Context()).outcome == "violated"


def test_functions_of_tensors_are_climbed_by_gradients():
    over = strategies.vectors(3).map(torch.tensor)
    evidence = checks.inequality(torch.sum, lambda z: 2 * z.norm(), over=over, examples=30).run(Context())
    assert "by gradients" in evidence.scope


def test_the_search_works_without_the_private_names_of_hypothesis(monkeypatch):
    emptied = {name: SimpleNamespace() for name in sys.modules}
    monkeypatch.setattr(search, "sys", SimpleNamespace(modules=emptied))
    bits, reals = st.integers(0, 1), strategies.reals()
    assert checks.equality(lambda b: b * b, lambda b: b, over=bits).run(Context()).outcome == "passed"
    assert checks.equality(abs, lambda x: x, over=reals).run(Context()).outcome == "violated"


def test_an_overflow_is_named_once_and_floods_no_terminal(recwarn):
    check = checks.equality(np.cosh, lambda x: np.cosh(-x), over=strategies.reals(0, 2000), examples=40)
    evidence = check.run(Context())
    assert (evidence.outcome, len(recwarn)) == ("undecided", 0)
    assert "overflows" in evidence.detail


def test_a_check_has_no_truth_value():
    with pytest.raises(TypeError, match="yield it"):
        assert checks.identity(1, 2)
