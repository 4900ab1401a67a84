import re
import warnings

import numpy as np
import pytest

from rankproof.numerics import LowRankImputer
from rankproof.numerics.completion.tables.fills import find_doubts, like_columns
from rankproof.numerics.completion.tables.imputer import UndeterminedWarning

nan = np.nan


def noisy(rows=120, seed=0):
    rng = np.random.default_rng(seed)
    return rng.normal(size=(rows, 1)) * [1, 2, -1, 3, 1] + 0.2 * rng.normal(size=(rows, 5)), rng


@pytest.mark.parametrize(
    ("seen", "fill", "expected"),
    [
        ([0, 1, 1], 0.704, 1),
        ([0, 1, 1], -0.8, 0),
        ([-1, 1] * 4, 0.2, 1),
        ([3, 4, 9], 4.8, 5),
        ([2, 6], 4.1, 4),
        ([3, 4.5, 9], 4.8, 4.8),
        ([3, 4.5, 5] * 4, 3.6, 3.5),
    ],
)
def test_a_fill_takes_its_column_s_form(seen, fill, expected):
    assert like_columns(np.c_[[*seen, fill]], np.c_[[*seen, nan]])[-1, 0] == expected


def lowest_half(table, rng):
    table[table[:, 0] < np.median(table[:, 0]), 0] = nan


def mostly_high(table, rng):
    table[rng.random(len(table)) < np.where(table[:, 1] > 0, 0.6, 0.05), 0] = nan


def first_half_with_a_level_of_its_own(table, rng):
    table[:60, 0] = nan


def outage(table, rng):
    table[52:68, 0] = nan


def unrelated(table, rng):
    table[:, 0] = np.where(rng.random(len(table)) < 0.2, nan, rng.normal(size=len(table)))


@pytest.mark.parametrize(
    ("hide", "reason"),
    [
        (lowest_half, "fills leave the range"),
        (mostly_high, "rows with gaps differ"),
        (first_half_with_a_level_of_its_own, "gaps lie together"),
        (outage, "gaps lie together"),
        (unrelated, "where the gaps are"),
    ],
)
def test_gaps_that_held_out_entries_do_not_resemble_are_named(hide, reason):
    table, rng = noisy()
    hide(table, rng)
    with pytest.warns(UndeterminedWarning) as caught:
        LowRankImputer().fit_transform(table)
    assert any(re.search(f"no guide to column 0: .*{reason}", str(each.message)) for each in caught)


def test_a_column_that_the_others_do_not_predict_is_named_though_all_have_gaps():
    table, rng = noisy()
    table[:, 0] = rng.normal(size=len(table))
    table[rng.random(table.shape) < 0.1] = nan
    with pytest.warns(UndeterminedWarning, match="no guide to column 0: .*no better than the mean"):
        LowRankImputer().fit_transform(table)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_fills_stay_on_a_scale_that_all_columns_share():
    filled = LowRankImputer().fit_transform([[5, 3, nan], [4, nan, 1], [nan, 2, 2], [1, 1, 5]])
    assert (filled.min(), filled.max()) == (1, 5)


def test_random_gaps_seldom_raise_a_doubt():
    alarms = 0
    for seed in range(200):
        truth, rng = noisy(20 + 3 * seed, seed)
        alarms += bool(find_doubts(np.where(rng.random(truth.shape) < 0.2, nan, truth), truth, None, 0.2))
    assert alarms <= 6


def test_an_exact_table_may_be_extrapolated():
    table = np.outer(np.arange(1.0, 41), [1, 2, 3])
    table[:20, 0] = nan
    with warnings.catch_warnings(action="error"):
        assert LowRankImputer().fit_transform(table)[0, 0] == pytest.approx(1)
