"""The decision rules, on made-up runs whose right verdict is plain."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from rankproof.experiments.model import Run
from rankproof.papers.spwnn.empirical import rules
from rankproof.papers.spwnn.experiments.published import DEPTHS, METHODS, RANKS


def run(rmse, seed=1, *, settled=True, **settings):
    return Run("made:up", settings, seed, {"rmse": rmse, "rmse_of_zero": 1.0, "settled": settled})


def table(error):
    """Table 2 on three seeds, with the errors `error(depth, method)` and a little scatter."""
    rng = np.random.default_rng(0)
    return [
        run(
            error(depth, method) * rng.uniform(0.98, 1.02),
            seed,
            **{"depth": depth, "method": method, "rank": rank},
            protocol="inferred" if method == "lnn" else "fast",
        )
        for depth, method, rank, seed in product(DEPTHS, METHODS, RANKS, (1, 2, 3))
    ]


def with_twin(runs, depth, factor=1.0):
    fast = rules.table_runs(runs, depth, "nuclear")[0]
    return [*runs, run(fast["rmse"] * factor, fast.seed, **fast.settings | {"protocol": "inferred"})]


def cut_short(runs, method):
    return [replace(r, result=r.result | {"settled": r["method"] != method}) for r in runs]


def test_best_needs_a_win_at_every_depth():
    assert rules.best_at_every_depth(table(lambda _, method: 1 + (method != "spwnn"))).holds is True
    assert rules.best_at_every_depth(table(lambda d, method: 1 + (method != "spwnn" and d < 5))).holds is None


def test_a_loss_counts_only_from_settled_runs_of_a_protocol_shown_faithful():
    losing = table(lambda depth, method: 1 if method == "spwnn" else 0.5 if depth == 2 else 2)
    assert rules.best_at_every_depth(with_twin(losing, 2)).holds is False
    assert rules.best_at_every_depth(losing).holds is None
    assert rules.best_at_every_depth(with_twin(losing, 1)).holds is None
    assert rules.best_at_every_depth(with_twin(losing, 2, factor=1.5)).holds is None
    assert rules.best_at_every_depth(cut_short(with_twin(losing, 2), "spwnn")).holds is None


@pytest.mark.parametrize(("plain", "spwnn", "holds"), [(1, 1e-4, True), (0.1, 1e-4, False), (1, 0.5, None)])
def test_depth_one(plain, spwnn, holds):
    assert rules.depth_needs_a_penalty(table(lambda _, m: plain if m == "lnn" else spwnn)).holds is holds


@pytest.mark.parametrize(("spwnn", "holds"), [(2, True), (0.99, None), (0.5, False)])
def test_deep_networks(spwnn, holds):
    runs = with_twin(table(lambda _, method: {"lnn": 1, "spwnn": spwnn}.get(method, 3)), 5)
    assert rules.no_gain_from_a_penalty(runs).holds is holds


@pytest.mark.parametrize(
    ("ours", "theirs", "holds"), [(1e-4, 1e-2, True), (0.05, 0.1, False), (1e-3, 1e-4, False)]
)
def test_restored_singular_values(ours, theirs, holds):
    shrunk = {m: (1 - (ours if m == "spwnn" else theirs)) * np.array([10, 8, 6]) for m in rules.PENALTIES}
    runs = [run(1, method=m, size=9, rank=3, spectrum=values.tolist()) for m, values in shrunk.items()]
    assert rules.restores_singular_values(runs).holds is holds


def noisy(spwnn, best_mu):
    """The test error falls with μ, so a rule that chose on it would choose otherwise than on validation."""
    return [
        run(
            (spwnn if method == "spwnn" else 1) / mu,
            seed,
            **{"method": method, "noise": 0.1, "rank": 20, "mu": mu, "validation_rmse": abs(mu - best_mu)},
        )
        for method, mu, seed in product(rules.PENALTIES, (1, 2, 3), (1, 2, 3))
    ]


@pytest.mark.parametrize(
    ("spwnn", "best_mu", "holds"),
    [(0.8, 2, True), (1.2, 2, False), (1, 2, None), (0.8, 3, None), (1.2, 1, None)],
)
def test_noise(spwnn, best_mu, holds):
    assert rules.more_robust_to_noise(noisy(spwnn, best_mu)).holds is holds


@pytest.mark.parametrize(
    ("paced", "holds"), [((0.5, 0.6, 0.5), True), ((1, 1, 1), False), ((0.9, 1, 1.1), None), ((1, 1), None)]
)
def test_pacing(paced, holds):
    runs = [
        run(error if variant == "paper" else 1, seed, parameter=0.1, noise=0, rank=20, variant=variant)
        for (seed, error), variant in product(enumerate(paced), ("paper", "no pacing"))
    ]
    assert rules.pacing_contributes(runs).holds is holds


@pytest.mark.parametrize(
    "rule",
    [
        rules.best_at_every_depth,
        rules.depth_needs_a_penalty,
        rules.no_gain_from_a_penalty,
        rules.restores_singular_values,
        rules.more_robust_to_noise,
        rules.pacing_contributes,
    ],
)
def test_no_runs_and_diverged_runs_decide_nothing(rule):
    settings = {"size": 9, "noise": 0.1, "parameter": 0.1, "mu": 1, "variant": "paper"}
    diverged = [Run("made:up", r.settings | settings, r.seed, status="diverged") for r in table(lambda *_: 1)]
    assert rule([]).holds is None
    assert rule(diverged).holds is None
