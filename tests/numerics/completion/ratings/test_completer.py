import os
import subprocess
import sys
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import eye_array
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning, NotFittedError
from sklearn.model_selection import cross_val_score

from rankproof.io.datasets import locate
from rankproof.io.ratings.files import read_ratings
from rankproof.numerics import RatingCompleter
from rankproof.numerics.completion.ratings import data as rating_data
from rankproof.numerics.completion.ratings import search as rating_search
from rankproof.numerics.completion.ratings.search import rmse

PLAIN = {"spectral_weights": False, "pattern": False}


def test_predictions_are_closer_to_the_truth_than_the_noise(planted, model):
    _, values, pairs, truth = planted
    predictions = model.predict(pairs)
    assert rmse(predictions, truth) < 0.3 < rmse(model.predict_biases(pairs), truth)
    assert values.min() <= predictions.min() <= predictions.max() <= values.max()
    assert model.converged_


def test_low_rank_ratings_credit_the_spectral_weights_and_not_the_pattern(model):
    assert model.settings_.p > 0
    assert model.contributions_["spectral weights"] > 2 * abs(model.contributions_["pattern"])


def test_a_telling_pattern_is_credited():
    rng = np.random.default_rng(0)
    liked = rng.choice([-1, 1], (600, 1)) * rng.choice([-1, 1], 60)
    pairs = np.argwhere(rng.random(liked.shape) < np.where(liked > 0, 0.25, 0.05))
    values = 0.5 * liked[pairs[:, 0], pairs[:, 1]] + rng.normal(size=len(pairs))
    model = RatingCompleter(max_rank=4, validation_fraction=0.3).fit(pairs, values)
    assert model.contributions_["pattern"] > max(model.contributions_["spectral weights"], 0.01)
    assert np.isfinite(model.settings_.pattern_ridge)


@pytest.mark.parametrize("order", [[0, 1], [1, 0]])
def test_large_data_are_compared_on_a_sample_and_retuned(monkeypatch, planted, order):
    monkeypatch.setattr(rating_search, "SAMPLE_SIZE", 700)
    pairs, values, asked, truth = planted
    steps = []
    model = RatingCompleter().fit(pairs[:, order], values, progress=steps.append)
    stages = list(dict.fromkeys(step.partition(",")[0] for step in steps))
    assert stages == ["choosing settings on a sample", "tuning them on all ratings", "fitting"]
    assert rmse(model.predict(asked[:, order]), truth) < 0.3


def test_parts_can_be_switched_off(planted):
    model = RatingCompleter(**PLAIN).fit(*planted[:2])
    assert (model.settings_.p, model.settings_.pattern_ridge, model.contributions_) == (0, np.inf, {})
    assert list(model.validation_rmse_) == ["mean", "biases", "nuclear norm"]


@pytest.mark.parametrize(("factor", "shift"), [(25, -100), (1e-9, 0), (1e9, 1e12)])
def test_the_rating_scale_does_not_matter(planted, model, factor, shift):
    pairs, values, asked, _ = planted
    scaled = RatingCompleter().fit(pairs, factor * values + shift)
    np.testing.assert_allclose((scaled.predict(asked) - shift) / factor, model.predict(asked), atol=1e-3)


@pytest.mark.parametrize(
    "spell",
    [
        lambda pairs: pairs.astype(str),
        lambda pairs: pairs.astype(float),
        lambda pairs: [(f" {user}", float(item)) for user, item in pairs],
        lambda pairs: pd.DataFrame(pairs, columns=["who", "what"]).astype("category"),
    ],
)
def test_every_spelling_of_an_id_is_that_id(planted, model, spell):
    asked = planted[2][:50]
    assert model.count_fallbacks(spell(asked)) == 0
    np.testing.assert_array_equal(model.predict(spell(asked)), model.predict(asked))


def test_distinct_ids_stay_distinct():
    users = ["007", "7", 2**53, 2**53 + 1, "1.1", "1.10", "1e3", 1000, "NA", 0.5]
    assert len(RatingCompleter().fit([(user, 1.5) for user in users], range(10)).user_ids_) == 10


def test_unseen_ids_fall_back_to_biases_and_are_counted(planted, model):
    pairs, values = planted[:2]
    asked = [("new", "new"), *(("new", item) for item in range(50)), (0, "new"), (0, 0)]
    predictions = model.predict(asked)
    assert model.count_fallbacks(asked) == 52
    assert predictions[0] == pytest.approx(values.mean())
    assert (
        np.corrcoef(predictions[1:51], [values[pairs[:, 1] == item].mean() for item in range(50)])[0, 1] > 0.9
    )
    np.testing.assert_array_equal(predictions[:52], model.predict_biases(asked[:52]))


def test_the_last_rating_of_a_pair_counts(planted, model):
    pairs, values, asked, _ = planted
    repeated = RatingCompleter().fit(np.vstack([pairs[:1], pairs]), np.append(100, values))
    assert (repeated.n_repeats_, model.n_repeats_) == (1, 0)
    np.testing.assert_array_equal(repeated.predict(asked), model.predict(asked))


def test_too_few_sweeps_warn(planted):
    with pytest.warns(ConvergenceWarning, match="max_iter=2"):
        model = RatingCompleter(max_iter=2).fit(*planted[:2])
    assert not model.converged_


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("value", [0.0, 0.1])
@pytest.mark.parametrize("size", [1, 400])
def test_constant_ratings(planted, size, value):
    model = RatingCompleter().fit(planted[0][:size], np.full(size, value))
    assert set(model.predict(planted[2])) == {value}


def test_no_dense_matrix_is_formed():
    rng = np.random.default_rng(0)
    pairs = rng.integers(0, 6_000, (12_000, 2))
    tracemalloc.start()
    try:
        model = RatingCompleter(max_rank=2, max_iter=20, tol=0.01).fit(pairs, rng.normal(size=len(pairs)))
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 2 * len(model.user_ids_) * len(model.item_ids_)  # half of one single-precision copy


@pytest.mark.parametrize(
    ("pairs", "values", "message"),
    [
        ([[1, 2], [1, 3]], [1, np.inf], "rating 1 is inf"),
        ([[1, 2], [1, 3]], [np.nan, 1], "rating 0 is nan"),
        ([[1, 2], [1, 3]], ["1", "good"], "rating 1 is good"),
        ([[1, 2], [1, None]], [1, 2], "row 1 of pairs has no item id"),
        ([[np.nan, 2]], [1], "row 0 of pairs has no user id"),
        ([[1, 2, 3]], [1], r"n × 2.*\(1, 3\)"),
        ([[1, 2]], [1, 2], "1 pairs and 2 ratings"),
        ([], [], "no ratings"),
        (eye_array(2), [1, 2], "sparse matrix"),
    ],
)
def test_bad_data_are_named(pairs, values, message):
    with pytest.raises(ValueError, match=message):
        RatingCompleter().fit(pairs, values)


@pytest.mark.parametrize("name", ["max_rank", "max_iter", "tol", "validation_fraction"])
def test_bad_parameters_are_named(name):
    with pytest.raises(ValueError, match=name):
        RatingCompleter(**{name: -1}).fit([[1, 2]], [3])


def test_sizes_past_the_limits_are_refused_with_an_estimate(monkeypatch, planted):
    too_many = rating_data.MAX_RATINGS + 1
    with pytest.raises(ValueError, match=r"40,000,001 ratings would need about \d\.\d GB"):
        RatingCompleter().fit(np.broadcast_to(1, (too_many, 2)), np.broadcast_to(1.0, too_many))
    monkeypatch.setattr(rating_data, "MAX_IDS", 100)
    with pytest.raises(ValueError, match="130 users and items"):
        RatingCompleter().fit(*planted[:2])


def test_it_behaves_as_a_scikit_learn_regressor(planted, model):
    with pytest.raises(NotFittedError):
        clone(model).predict([[1, 2]])
    frame = pd.DataFrame(planted[0], columns=["user", "item"])
    assert cross_val_score(RatingCompleter(**PLAIN), frame, planted[1], cv=3).min() > 0.5
    assert model.predict([]).shape == (0,)
    with pytest.raises(ValueError, match="fitted on the order"):
        RatingCompleter(**PLAIN).fit(frame, planted[1]).predict(frame[["item", "user"]])


def test_the_estimator_loads_neither_torch_nor_sympy():
    code = "import sys, rankproof.numerics.completion.ratings; print({'torch', 'sympy'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


@pytest.mark.skipif("RANKPROOF_DATA" not in os.environ, reason="needs the rating sets in RANKPROOF_DATA")
def test_movielens_100k_meets_its_target():
    file = read_ratings(locate("ml-100k", Path(os.environ["RANKPROOF_DATA"])))
    train, test = map(file.take, np.split(np.random.default_rng(0).permutation(100_000), [90_000]))
    assert rmse(RatingCompleter().fit(train.pairs, train.values).predict(test.pairs), test.values) <= 0.883


def test_spaces_of_any_kind_are_one_and_an_earlier_model_keeps_its_own_ids():
    model = RatingCompleter().fit([("a", "x y"), ("b", "x\u00a0y"), ("a", "z"), ("b", "z")], [1, 2, 4, 5])
    assert model.item_ids_.tolist() == ["x y", "z"]
    expected = model.predict([("a", "x y"), ("a", "z")]).tolist()
    model.item_ids_ = np.array(["x y", "x\u00a0y"], dtype=object)
    assert model.predict([("a", "x y"), ("a", "x\u00a0y")]).tolist() == expected
    model.item_ids_ = np.array(["x\u00a0y", "z"], dtype=object)
    assert model.predict([("a", "x y"), ("a", "z")]).tolist() == expected


def test_pairs_in_the_other_order_are_refused():
    model = RatingCompleter().fit([("a", "x"), ("b", "y")], [1, 2])
    with pytest.raises(ValueError, match="swap them"):
        model.predict([("x", "b"), ("y", "a")])
