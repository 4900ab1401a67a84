"""The decision rules, on made-up runs whose right verdict is plain."""

import math
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from rankproof.experiments.model import Run
from rankproof.papers.spwnn.empirical import rules
from rankproof.papers.spwnn.empirical.bounds import UNKNOWN, Bounds, median_of
from rankproof.papers.spwnn.experiments import ablations, effective_rank, speed
from rankproof.papers.spwnn.experiments.published import DEPTHS, METHODS, RANKS


def run(rmse, seed=1, *, taken=400_000, **settings):
    result = {"rmse": rmse, "rmse_of_zero": 1.0, "settled": True, "steps": taken}
    return Run("made:up", settings, seed, result)


def table(error, *, twins=None, seeds=(1, 2, 3)):
    """Table 2 with the errors `error(depth, method)`, and twins that are off by a factor."""
    rng = np.random.default_rng(0)
    runs = [
        run(
            error(depth, method) * rng.uniform(0.98, 1.02),
            seed,
            **{"depth": depth, "method": method, "rank": rank},
            protocol="inferred" if method == "lnn" else "fast",
        )
        for depth, method, rank, seed in product(DEPTHS, METHODS, RANKS, seeds)
    ]
    for depth, factors in (twins or dict.fromkeys(DEPTHS, (1.0, 1.0))).items():
        fast = [each for each in runs if (each["depth"], each["method"]) == (depth, "nuclear")]
        for each, factor in zip(fast, factors, strict=False):
            runs.append(run(each["rmse"] * factor, each.seed, **each.settings | {"protocol": "inferred"}))
    return runs


def changed(runs, how, seeds=None, **settings):
    """The runs, with those of these settings and seeds missing, cut short or diverged."""
    kept = []
    for each in runs:
        if not (settings.items() <= each.settings.items() and each.seed in (seeds or [each.seed])):
            kept.append(each)
        elif how == "cut short":
            kept.append(replace(each, result=each.result | {"settled": False, "steps": 10_000}))
        elif how == "diverged":
            kept.append(replace(each, status="diverged", result={}))
    return kept


def best_at_every_depth(runs):
    return rules.best_at_depths(runs, DEPTHS)


def winning(_, method):
    return 1 if method == "spwnn" else 2


def losing(depth, method):
    return 3 if (depth, method) == (2, "spwnn") else winning(depth, method)


@pytest.mark.parametrize(("count", "ends"), [(5, UNKNOWN), (6, (1, 6)), (12, (3, 10)), (20, (6, 15))])
def test_the_interval_of_the_median_is_that_of_the_tables_of_the_sign_test(count, ends):
    assert median_of([Bounds(value, value) for value in range(1, count + 1)]) == ends


def test_an_unknown_value_widens_the_interval_both_ways():
    known = [Bounds(value, value) for value in range(1, 12)]
    assert median_of([*known, UNKNOWN]) == (2, 10)
    assert median_of([*known, Bounds(math.inf, math.inf)]) == (3, 10)


def test_best_needs_a_win_at_every_depth():
    assert best_at_every_depth(table(winning)).holds is True
    assert best_at_every_depth(table(losing)).holds is False
    assert best_at_every_depth(table(lambda d, method: winning(d, method) if d < 5 else 1)).holds is None


@pytest.mark.parametrize("error", [winning, losing])
@pytest.mark.parametrize("factors", [(), (1.0,), (1.0, 1.5), (1.0, 1.0, 0.5)])
def test_fast_runs_that_are_not_shown_faithful_count_neither_way(error, factors):
    runs = table(error, twins={1: (1.0, 1.0), 2: factors, 5: (1.0, 1.0)})
    assert best_at_every_depth(runs).holds is None


@pytest.mark.parametrize(("slow", "holds"), [(1, True), (3, False)])
def test_where_the_protocols_differ_the_papers_rate_decides(slow, holds):
    runs = table(winning, twins={1: (1.0, 1.0), 2: (1.0, 1.0)}) + [
        run(slow if method == "spwnn" else 2.5, seed, depth=5, method=method, rank=rank, protocol="inferred")
        for method, rank, seed in product(rules.PENALTIES, rules.RANKS, (1, 2, 3))
    ]
    assert best_at_every_depth(runs).holds is holds


@pytest.mark.parametrize("error", [winning, losing])
@pytest.mark.parametrize("how", ["missing", "cut short"])
@pytest.mark.parametrize("method", ["spwnn", None])
def test_two_seeds_decide_nothing(error, how, method):
    which = {"method": method} if method else {}
    decision = best_at_every_depth(changed(table(error), how, [3], **which))
    assert decision.holds is None
    assert decision.lacking


def test_a_diverged_run_is_a_loss_for_its_method():
    assert best_at_every_depth(changed(table(winning), "diverged", method="spwnn")).holds is False
    assert best_at_every_depth(changed(table(winning), "diverged", [2], method="spwnn")).holds is None
    assert best_at_every_depth(changed(table(winning), "diverged", method="ratio")).holds is True


def test_a_run_at_full_length_replaces_the_one_that_was_cut_short():
    runs = table(winning)
    longer = [replace(each, settings=each.settings | {"steps": 400_000}) for each in runs]
    assert best_at_every_depth([*longer, *changed(runs, "cut short")]).holds is True


@pytest.mark.parametrize(("plain", "spwnn", "holds"), [(1, 1e-4, True), (0.1, 1e-4, False), (1, 0.5, False)])
def test_depth_one(plain, spwnn, holds):
    runs = table(lambda _, method: plain if method == "lnn" else spwnn)
    assert rules.depth_needs_a_penalty(runs).holds is holds
    assert rules.depth_needs_a_penalty(changed(runs, "cut short", [2])).holds is None


@pytest.mark.parametrize(("spwnn", "holds"), [(2, True), (0.99, None), (0.5, False)])
def test_deep_networks(spwnn, holds):
    runs = table(lambda _, method: {"lnn": 1, "spwnn": spwnn}.get(method, 3), seeds=range(1, 13))
    assert rules.no_gain_from_a_penalty(runs).holds is holds
    assert rules.no_gain_from_a_penalty([each for each in runs if each.seed <= 3]).holds is None
    early = [replace(r, result=r.result | {"steps": 90_000}) if r["method"] == "lnn" else r for r in runs]
    assert rules.no_gain_from_a_penalty(early).holds is None


def test_a_gain_at_one_high_rank_is_not_hidden_by_a_loss_at_the_other():
    runs = table(lambda _, method: 1 if method == "lnn" else 3, seeds=range(1, 13))
    runs = [
        replace(each, result=each.result | {"rmse": 0.9})
        if (each["method"], each["rank"]) == ("ratio", 50)
        else each
        for each in runs
    ]
    assert rules.no_gain_from_a_penalty(runs).holds is False


def spectra(ours, theirs, protocol="inferred"):
    return [
        replace(made, result=made.result | {"spectrum": [(1 - off) * value for value in (10, 8, 6)]})
        for size, method, seed in product((100, 400), rules.PENALTIES, (1, 2, 3))
        for made, off in [
            (
                run(1, seed, method=method, size=size, rank=3, protocol=protocol),
                [theirs, ours][method == "spwnn"],
            )
        ]
    ]


@pytest.mark.parametrize(
    ("ours", "theirs", "holds"), [(1e-4, 1e-2, True), (0.05, 0.1, False), (1e-3, 1e-4, False)]
)
def test_restored_singular_values(ours, theirs, holds):
    assert rules.restores_singular_values(spectra(ours, theirs)).holds is holds
    assert rules.restores_singular_values(spectra(ours, theirs, "fast")).holds is None


@pytest.mark.parametrize(
    ("how", "method", "holds"),
    [("cut short", "spwnn", None), ("diverged", "spwnn", False), ("cut short", "ratio", None)],
)
def test_a_size_at_which_a_run_failed_is_not_dropped(how, method, holds):
    runs = changed(spectra(1e-4, 1e-2), how, size=100, method=method)
    assert rules.restores_singular_values(runs).holds is holds


def noisy(spwnn, best):
    """The test error falls with μ, so a rule that chose on it would choose otherwise than on validation."""
    runs = []
    for cell in ablations.STUDIES["noise"]():
        method = cell.settings["method"]
        factor = cell.settings.get("mu", 1e-5) / ablations.NOISY_MU[method]
        made = run((spwnn if method == "spwnn" else 1) / factor, cell.seed, **cell.settings)
        runs.append(replace(made, result=made.result | {"validation_rmse": 1 + abs(factor - best)}))
    return runs


@pytest.mark.parametrize(
    ("spwnn", "best", "holds"),
    [(0.8, 2, True), (1.2, 2, False), (0.995, 2, None), (0.8, 4, None), (1.2, 0.25, None)],
)
def test_noise(spwnn, best, holds):
    assert rules.more_robust_to_noise(noisy(spwnn, best)).holds is holds


def test_noise_is_judged_on_ten_fresh_seeds_at_least():
    runs = noisy(0.8, 2)
    assert rules.more_robust_to_noise(changed(runs, "missing", [1, 2, 3, 4, 5])).holds is True
    assert rules.more_robust_to_noise(changed(runs, "cut short", [4, 5, 6], mu=0.006)).holds is None


@pytest.mark.parametrize(
    ("paced", "holds"), [((0.5, 0.6), True), ((1, 1), False), ((0.9, 1.1), None), ((1, 1, 1, 1, 0.2), False)]
)
def test_pacing(paced, holds):
    runs = [
        run(
            paced[cell.seed % len(paced)] if cell.settings["variant"] == "paper" else 1,
            cell.seed,
            **cell.settings,
        )
        for cell in ablations.STUDIES["pacing"]()
    ]
    assert rules.pacing_contributes(runs).holds is holds


@pytest.mark.parametrize("paced", [0.5, 2])
def test_the_fast_runs_that_scatter_count_neither_way(paced):
    runs = [
        run(
            paced if (cell.settings["parameter"], cell.settings["variant"]) == (0.5, "paper") else 1,
            cell.seed,
            **cell.settings,
        )
        for cell in ablations.STUDIES["pacing"]()
        if cell.settings["protocol"] == "fast"
    ]
    assert rules.pacing_contributes(runs).holds is None


def race(pace):
    """Both errors fall along a line. The plain one stops at ½, and SPWNN's falls `pace` times as fast."""
    steps, runs = np.arange(100, 50_001, 100), []
    for cell in speed.EXPERIMENT.grid("default"):
        plain = cell.settings["method"] == "lnn"
        errors = np.maximum(1 - steps / 80_000 * (1 if plain else pace), 0.5 if plain else 0.0)
        made = run(errors[-1], cell.seed, taken=50_000, **cell.settings)
        runs.append(replace(made, result=made.result | {"errors": errors.tolist(), "settled": plain}))
    return runs


@pytest.mark.parametrize(("pace", "holds"), [(1.05, True), (1.005, None), (0.95, False), (0.1, False)])
def test_speed_is_the_steps_to_the_plain_networks_error(pace, holds):
    runs = race(pace)
    assert rules.converges_faster(runs).holds is holds
    assert rules.converges_faster(changed(runs, "cut short", [4, 5], method="lnn")).holds is None
    assert rules.converges_faster(changed(runs, "diverged", method="spwnn")).holds is False
    fast = [replace(each, settings=each.settings | {"protocol": "fast"}) for each in runs]
    assert rules.converges_faster(fast).holds is None


@pytest.mark.parametrize(
    ("plain", "spwnn", "holds"),
    [
        ((1.3, 1.1, 1.0), (1, 1, 1), True),
        ((1.3, 1.4, 1.0), (1, 1, 1), False),
        ((1.3, 1.295, 1.0), (1, 1, 1), None),
        ((1.3, 1.1, 1.05), (1, 1, 1), False),
        ((1.3, 1.1, 1.0), (1.05, 1, 1), False),
        ((1.3, 1.1, 1.0), (1, 0.5, 1), False),
    ],
)
def test_effective_rank(plain, spwnn, holds):
    runs = table(winning, twins={1: (1.0, 1.0), 2: (1.0, 1.0)})
    for cell in effective_rank.EXPERIMENT.grid("default"):
        made = run(1, cell.seed, **cell.settings)
        true = 1 / effective_rank.over_the_truth(replace(made, result={"effective_rank": 1}))
        factor = (plain if made["method"] == "lnn" else spwnn)[DEPTHS.index(made["depth"])]
        runs.append(replace(made, result=made.result | {"effective_rank": factor * true}))
    assert rules.effective_rank_by_depth(runs).holds is holds
    assert rules.effective_rank_by_depth(changed(runs, "missing", [4, 5])).holds is None


@pytest.mark.parametrize(
    "rule",
    [
        best_at_every_depth,
        rules.depth_needs_a_penalty,
        rules.no_gain_from_a_penalty,
        rules.restores_singular_values,
        rules.more_robust_to_noise,
        rules.pacing_contributes,
        rules.converges_faster,
        rules.effective_rank_by_depth,
    ],
)
def test_no_runs_decide_nothing_and_are_said_to_lack(rule):
    decision = rule([])
    assert (decision.holds, decision.lacking) == (None, len(decision.rows))
