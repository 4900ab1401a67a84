from dataclasses import replace

import numpy as np
import pytest
import torch

from rankproof.numerics.spwnn.bias_law import predicted_error
from rankproof.numerics.spwnn.network import _svd_by_gram, gaussian_layers
from rankproof.numerics.spwnn.protocols import Annealing, Schedule, grown, schedule_for
from rankproof.numerics.spwnn.spectrum import Nuclear, Ratio, Spwnn
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.numerics.spwnn.trainer import DivergenceError, train

PROBLEM = make_problem(2, size=16, observed=0.85, seed=1)


@pytest.mark.parametrize("depth", [1, 2, 4])
@pytest.mark.parametrize("mean_loss", [True, False])
@pytest.mark.parametrize("transposed", [True, False])
def test_steps_match_autograd_and_torchs_adam(depth, mean_loss, transposed):
    observed = PROBLEM.observed[:5].T if transposed else PROBLEM.observed[:5]
    layers = [torch.tensor(w, requires_grad=True) for w in gaussian_layers(observed.shape, depth, 0.5, 0)]
    optimizer = torch.optim.Adam(layers, lr=0.01)
    seen, target = torch.tensor(~np.isnan(observed)), torch.tensor(observed)
    withheld = 0
    for step in range(25):
        matrix = torch.linalg.multi_dot(layers[::-1]) if depth > 1 else layers[0]
        errors, sigma = (matrix - target)[seen] ** 2, torch.linalg.svdvals(matrix)
        costs, threshold = sigma.detach() ** -0.5 * sigma / matrix.norm(), 0.2 * 1.08**step
        withheld += int((costs >= threshold).sum())
        optimizer.zero_grad()
        ((errors.mean() if mean_loss else errors.sum()) + 0.3 * costs.clamp(max=threshold).sum()).backward()
        optimizer.step()

    schedule = Schedule(0.01, steps=25, window=10, mean_loss=mean_loss, threshold=0.2)
    options = {"mu": 0.3, "schedule": schedule, "init_scale": 0.5, "dtype": torch.float64}
    run = train(observed, depth=depth, penalty=Spwnn(0.5, frozen=True), **options)
    assert (run.steps, run.status) == (25, "step-limit")
    assert run.withheld == withheld > 0
    for ours, theirs in zip(run.layers, layers, strict=True):
        np.testing.assert_allclose(ours, theirs.detach(), atol=1e-9)


@pytest.mark.parametrize(("depth", "penalty"), [(1, Spwnn(0.1, frozen=True)), (2, Ratio())])
def test_fast_protocol_ends_at_the_error_that_the_bias_law_predicts(depth, penalty):
    run = train(PROBLEM.observed, depth=depth, penalty=penalty, mu=1e-3)
    slopes = penalty.slopes(np.linalg.svd(PROBLEM.truth, compute_uv=False)[:2])
    predicted = predicted_error(PROBLEM.truth, PROBLEM.mask, slopes, mu=1e-3)
    assert run.status == "settled"
    assert np.linalg.norm((run.matrix - PROBLEM.truth)[PROBLEM.hidden] - predicted) < 0.1 * np.linalg.norm(
        predicted
    )


def test_patience_ends_a_run_and_returns_its_best_iterate():
    losses = []

    def loss(matrix):
        return np.nanmean((matrix - PROBLEM.observed) ** 2)

    schedule = Schedule(0.3, window=5, patience=50)
    run = train(
        PROBLEM.observed,
        depth=2,
        schedule=schedule,
        dtype=torch.float64,
        watch=lambda _, m: losses.append(loss(m)),
    )
    assert run.status == "settled"
    assert loss(run.matrix) == pytest.approx(min(losses), rel=1e-3)
    assert min(losses) < losses[-1]


def test_a_run_out_of_steps_says_so_and_still_ends_at_its_own_mu():
    schedule = replace(schedule_for("fast", 2), steps=1000, hold=0)
    annealing, used = Annealing(schedule, mu=1e-9, first_mu=1e-3), []
    for step in range(50, 2001, 50):
        used.append(annealing.mu)
        if annealing.advance(step, np.array([float(step)]), 0.0):  # a drift that never ends
            break
    assert annealing.hurried
    assert (step, used[0], used[-1]) == (1000, 1e-3, 1e-9)


def test_an_svd_that_fails_in_single_precision_is_repeated_in_double(monkeypatch):
    options = {"depth": 2, "penalty": Nuclear(), "mu": 0.01, "schedule": Schedule(0.01, steps=10)}
    expected, svd = train(PROBLEM.observed, **options).matrix, torch.linalg.svd

    def failing(matrix, **keywords):
        if matrix.dtype == torch.float32:
            raise torch.linalg.LinAlgError("failed to converge")
        return svd(matrix, **keywords)

    monkeypatch.setattr(torch.linalg, "svd", failing)
    np.testing.assert_allclose(train(PROBLEM.observed, **options).matrix, expected, atol=1e-4)


def test_the_threshold_is_capped():
    threshold = 1.0
    for _ in range(2000):
        threshold = grown(threshold, 1.08)
    assert 1e6 < threshold < np.finfo(np.float32).max
    assert grown(np.inf, 1.08) == np.inf


def test_a_network_without_a_penalty_has_no_fast_protocol():
    assert schedule_for("fast", 2, penalized=False) == schedule_for("inferred", 2)


@pytest.mark.parametrize("depth", [1, 2, 5])
@pytest.mark.parametrize("penalty", [None, Nuclear()])
def test_divergence_names_the_step(depth, penalty):
    with pytest.raises(DivergenceError, match=r"at step 1, at the rate 1e\+06"):
        train(PROBLEM.observed, depth=depth, penalty=penalty, schedule=Schedule(1e6))


@pytest.mark.parametrize(
    ("observed", "options", "message"),
    [
        ([[1, np.inf]], {}, r"observed\[0, 1\] is inf"),
        ([[np.nan]], {}, "no seen entry"),
        ([1, 2], {}, r"shape is \(2,\)"),
        ([[1]], {"depth": 0}, "depth=0"),
        ([[1]], {"mu": -1}, "mu=-1"),
        ([[1]], {"device": "abacus"}, "device='abacus'"),
        ([[1]], {"device": "cuda:99"}, "device='cuda:99'"),
    ],
)
def test_bad_arguments_are_named(observed, options, message):
    with pytest.raises(ValueError, match=message):
        train(observed, **{"depth": 1} | options)


@pytest.mark.parametrize("shape", [(20, 30), (30, 20)])
def test_the_gram_matrix_gives_the_svd_to_single_precision(shape):
    rng = np.random.default_rng(0)
    left, right = (np.linalg.qr(rng.standard_normal((side, 20))).Q for side in shape)
    matrix = torch.tensor(left * np.logspace(0, -5, 20) @ right.T, dtype=torch.float32)
    left, values, right = _svd_by_gram(matrix)
    exact_left, exact, exact_right = torch.linalg.svd(matrix.double(), full_matrices=False)
    eps = torch.finfo(torch.float32).eps
    assert (values - exact).abs().max() < 30 * eps
    assert (left * values @ right - matrix).abs().max() < 30 * eps
    assert (left @ right - exact_left @ exact_right).abs().max() < eps / exact[-1]


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a CUDA device")
def test_cuda_takes_the_same_steps():
    options = {"depth": 2, "penalty": Ratio(), "schedule": Schedule(0.01, steps=20), "dtype": torch.float64}
    cpu, cuda = (train(PROBLEM.observed, device=device, **options).matrix for device in ("cpu", "cuda"))
    np.testing.assert_allclose(cuda, cpu, atol=1e-8)


@pytest.mark.parametrize("kind", ["uv", "ww", "band"])
def test_problems_have_the_rank_and_the_share_asked_for(kind):
    problem = make_problem(3, size=20, observed=0.7, kind=kind)
    assert np.linalg.matrix_rank(problem.truth) == 3
    assert problem.mask.sum() == 280
    assert np.allclose(problem.truth, problem.truth.T) == (kind == "ww")
    assert np.linalg.norm(problem.truth) == pytest.approx(200**0.5 if kind == "band" else 20)


def test_validation_holds_no_test_entry():
    split = PROBLEM.validation(0.1, seed=0)
    assert split.hidden.sum() == 22
    assert not (split.hidden & (PROBLEM.hidden | split.mask)).any()
    assert np.isnan(split.truth[PROBLEM.hidden]).all()
