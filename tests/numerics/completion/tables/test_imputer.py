import pickle
import subprocess
import sys
import warnings
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LinearRegression
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from rankproof.numerics import LowRankImputer
from rankproof.numerics.completion.tables.imputer import PENALTIES, UndeterminedWarning

pytestmark = pytest.mark.filterwarnings("error")
nan = np.nan


def low_rank(rows, columns, rank, *, noise=0.0, seen=0.9, seed=0):
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=(rows, rank)) @ rng.normal(size=(rank, columns)) / np.sqrt(rank)
    truth += noise * rng.normal(size=truth.shape)
    return truth, np.where(rng.random(truth.shape) < seen, truth, nan)


def error(filled, truth, table):
    return np.sqrt(np.mean(((filled - truth) / truth.std(axis=0))[np.isnan(table)] ** 2))


def test_scikit_learn_accepts_it():
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        results = check_estimator(LowRankImputer())
    assert sum(result["status"] == "passed" for result in results) > 40


@pytest.mark.parametrize(("shape", "rank"), [((40, 40), 20), ((150, 30), 19), ((30, 150), 19), ((8, 6), 1)])
def test_exact_low_rank_is_recovered_on_any_column_scales(shape, rank):
    truth, table = low_rank(*shape, rank)
    scales = np.logspace(-150, 150, shape[1])
    imputer = LowRankImputer()
    filled = imputer.fit_transform(table * scales)
    assert (imputer.exact_, imputer.rank_, imputer.converged_) == (True, rank, True)
    assert error(filled / scales, truth, table) < 1e-9
    assert imputer.holdout_error_ < 1e-9


def test_column_offsets_add_one_to_the_exact_rank():
    truth, table = low_rank(60, 20, 3)
    offsets = np.linspace(-1e4, 1e4, 20)
    imputer = LowRankImputer()
    assert error(imputer.fit_transform(table + offsets) - offsets, truth, table) < 1e-7
    assert imputer.rank_ == 4


def test_rounded_entries_are_still_exact_up_to_their_rounding():
    truth, table = low_rank(50, 50, 15)
    imputer = LowRankImputer()
    assert error(imputer.fit_transform(table.round(6)), truth, table) < 1e-5
    assert (imputer.exact_, imputer.rank_) == (True, 15)


@pytest.mark.parametrize("shape", [(600, 20), (80, 80), (40, 450)])
def test_noise_is_told_from_rank_and_the_reported_error_is_true(shape):
    truth, table = low_rank(*shape, 3, noise=0.2, seen=0.8)
    imputer = LowRankImputer()
    measured = error(imputer.fit_transform(table), truth, table)
    assert (imputer.exact_, imputer.rank_) == (False, 3)
    assert measured < 1.3 * np.sqrt(np.mean(0.2**2 / truth.var(axis=0)))
    assert imputer.holdout_error_ == pytest.approx(measured, rel=0.15)


def test_a_noisy_fill_follows_a_change_of_units():
    _, table = low_rank(300, 10, 2, noise=0.3)
    scales, offsets = np.logspace(-6, 6, 10), np.logspace(-6, 6, 10) * 1000
    moved = LowRankImputer().fit_transform(table * scales + offsets)
    np.testing.assert_allclose((moved - offsets) / scales, LowRankImputer().fit_transform(table), atol=1e-8)


@pytest.mark.parametrize(("noise", "bound"), [(0.0, 1e-9), (0.1, 0.2)])
def test_new_rows_are_completed_and_seen_values_kept(noise, bound):
    truth, table = low_rank(400, 16, 3, noise=noise)
    before = table.copy()
    imputer = pickle.loads(pickle.dumps(LowRankImputer().fit(truth[:300])))
    filled = imputer.transform(table[300:])
    assert error(filled, truth[300:], table[300:]) < bound
    np.testing.assert_array_equal(np.where(np.isnan(table[300:]), nan, filled), table[300:])
    np.testing.assert_array_equal(table, before)
    np.testing.assert_allclose(imputer.transform(table[307:308]), filled[7:8], atol=1e-10)


def test_a_pipeline_keeps_a_data_frame_s_labels():
    truth, table = low_rank(60, 8, 2)
    frame = pd.DataFrame(table, columns=list("abcdefgh"), index=range(100, 160))
    pipeline = make_pipeline(LowRankImputer(), LinearRegression()).set_output(transform="pandas")
    assert pipeline.fit(frame, truth[:, 0]).score(frame, truth[:, 0]) == pytest.approx(1)
    pd.testing.assert_frame_equal(
        pipeline[0].transform(frame), pd.DataFrame(truth, frame.index, frame.columns)
    )


@pytest.mark.parametrize("dtype", [object, "Int64", "Float64", "string", "category"])
def test_other_column_types_are_converted(dtype):
    frame = pd.DataFrame(
        {"a": pd.Series([1, None, 3, 4], dtype=dtype), "b": [2, 4, 6, 8], "c": [3, 6, 9, 12]}
    )
    assert LowRankImputer().fit_transform(frame)[1, 0] == pytest.approx(2)


def test_a_masked_array_s_mask_marks_the_gaps():
    table = np.ma.masked_equal([[1, 2, 3], [2, -9, 6], [3, 6, 9], [4, 8, 12]], -9)
    assert LowRankImputer().fit_transform(table)[1, 1] == pytest.approx(4)


def test_each_penalty_gives_its_own_fit():
    truth, table = low_rank(150, 12, 2, noise=0.3)
    fills = [LowRankImputer(penalty).fit_transform(table) for penalty in PENALTIES]
    assert all(error(fill, truth, table) < 0.9 for fill in fills)
    assert all(error(first, second, table) > 1e-3 for first, second in combinations(fills, 2))


def test_the_nuclear_norm_misses_a_rank_that_spwnn_recovers():
    _, table = low_rank(30, 30, 18)
    assert LowRankImputer("spwnn").fit(table).exact_
    assert not LowRankImputer("nuclear").fit(table).exact_


def test_a_floor_that_many_entries_share_is_not_crossed():
    _, table = low_rank(300, 10, 2, noise=0.1)
    assert LowRankImputer().fit_transform(np.maximum(table, 0)).min() == 0


def test_guessing_zeros_is_not_taken_for_exact_low_rank():
    rng = np.random.default_rng(0)
    counts = rng.poisson(0.03, (120, 15)).astype(float)
    with pytest.warns(UndeterminedWarning):
        assert not LowRankImputer().fit(np.where(rng.random(counts.shape) < 0.8, counts, nan)).exact_


def test_an_empty_column_is_kept_and_named():
    with pytest.warns(UndeterminedWarning, match="Nothing is seen in column 1"):
        filled = LowRankImputer().fit_transform([[4, nan], [5, nan], [3, nan]])
    assert filled.tolist() == [[4, 0], [5, 0], [3, 0]]


def test_poorly_seen_lines_are_named_and_the_rest_is_recovered():
    truth, table = low_rank(60, 30, 4)
    table[5, 2:], table[9], table[12:, 20], table[:10, 20] = nan, nan, nan, nan
    frame = pd.DataFrame(table).rename(index="r{}".format, columns="c{}".format)
    with pytest.warns(UndeterminedWarning) as caught:
        filled = (imputer := LowRankImputer()).fit_transform(frame)
    assert [str(warning.message).split("determine ")[1].split(" at")[0] for warning in caught] == [
        "column 'c20'",
        "rows 'r5', 'r9'",
    ]
    assert (imputer.undetermined_rows_.tolist(), imputer.undetermined_columns_.tolist()) == ([5, 9], [20])
    assert np.abs(np.delete(np.delete(filled - truth, [5, 9], 0), 20, 1)).max() < 1e-8
    assert np.abs(filled).max() < 2 * np.abs(truth).max()
    with pytest.warns(UndeterminedWarning, match="row 'r5'"):
        imputer.transform(frame.iloc[4:7])


@pytest.mark.parametrize("noise", [0.0, 0.1])
def test_two_tables_that_share_no_row_or_column_do_not_determine_each_other(noise):
    _, table = low_rank(80, 20, 2, noise=noise, seen=1)
    table[:40, 10:] = table[40:, :10] = nan
    with pytest.warns(UndeterminedWarning, match="Too few entries"):
        LowRankImputer().fit(table)


def test_a_column_that_no_other_explains_is_named():
    _, table = low_rank(200, 30, 3)
    table[:, 7] += np.random.default_rng(1).normal(size=200)
    with pytest.warns(UndeterminedWarning, match="determine column 7 at rank 4"):
        LowRankImputer().fit(table)


def test_unrelated_columns_are_reported():
    _, table = low_rank(400, 6, 1, noise=1e3)
    with pytest.warns(UndeterminedWarning, match="no better than by column means"):
        assert LowRankImputer().fit(table).rank_ == 0


@pytest.mark.parametrize("noise", [0.0, 0.1])
def test_too_few_steps_are_reported(noise):
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        assert not LowRankImputer(max_iter=2).fit(low_rank(40, 20, 3, noise=noise)[1]).converged_


@pytest.mark.parametrize(
    "table",
    [[[1, nan]], [[1], [nan], [2]], [[0, 0], [0, nan]], [[7, 7], [nan, 7]], [[1, nan], [nan, 1]], np.eye(3)],
)
@pytest.mark.parametrize("penalty", PENALTIES)
def test_degenerate_tables_get_a_finite_fill(table, penalty):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UndeterminedWarning)
        filled = LowRankImputer(penalty).fit_transform(table)
    assert np.isfinite(filled).all()
    np.testing.assert_array_equal(np.where(np.isnan(table), nan, filled), table)


@pytest.mark.parametrize(
    ("settings", "table", "cause"),
    [
        ({}, pd.DataFrame({"n": pd.Series([1, None], dtype=object), "town": ["x", "y"]}), "'town' holds 'x'"),
        ({}, pd.DataFrame({"n": [1, 2], "day": pd.date_range("2020-01-01", periods=2)}), "column 'day'"),
        ({}, [[1, 2], [np.inf, nan]], "row 1, column 0 is inf"),
        ({}, [[nan, nan]], "no seen entry"),
        ({}, np.broadcast_to(1.0, (10**6, 10**5)), "GB; the limit is 20,000,000"),
        ({"penalty": "lasso"}, [[1]], "penalty='lasso' is not one of spwnn"),
        ({"p": 1}, [[1]], "p=1 must"),
        ({"max_iter": 0}, [[1]], "max_iter=0"),
    ],
)
def test_bad_input_is_refused_by_cause(settings, table, cause):
    with pytest.raises(ValueError, match=cause):
        LowRankImputer(**settings).fit(table)


def test_it_does_not_load_torch():
    code = "import sys; from rankproof.numerics import LowRankImputer; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
