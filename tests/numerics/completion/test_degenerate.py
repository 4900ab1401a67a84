"""On degenerate data both estimators give a finite result, or an error that names the cause."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rankproof.numerics import LowRankImputer, RatingCompleter
from rankproof.numerics.completion.tables.imputer import PENALTIES

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::UserWarning")

FORMS = {
    "constant": lambda row, column: 3 + 0 * row * column,
    "zero": lambda row, column: 0 * row * column,
    "by row": lambda row, column: row + 0 * column,
    "by column": lambda row, column: 2.0 * (column > 0) + 0 * row,
    "additive": lambda row, column: row + column,
    "rank one": lambda row, column: row * column,
    "rank two": lambda row, column: row * column + row**2 * column**2,
    "one spike": lambda row, column: 1.0 * (row == row[0]) * (column == column[0]),
    "far from zero": lambda row, column: 1e12 + row * column,
}


@st.composite
def tables(draw, scales):
    """A table with at least one seen entry."""
    rows, columns = (draw(st.sampled_from([1, 2, 3, 9, 14])) for _ in range(2))
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    form = FORMS[draw(st.sampled_from(list(FORMS)))]
    table = form(rng.integers(-4, 5, (rows, 1)), rng.integers(-4, 5, columns)) * draw(st.sampled_from(scales))
    hidden = rng.random(table.shape) < draw(st.sampled_from([0, 0.2, 0.7]))
    hidden[0, 0] = False
    return np.where(hidden, np.nan, table)


@given(tables([1.0, 1e-320, 1e-300, 1e-30, 1e30, 1e290]), st.sampled_from(PENALTIES))
def test_fills_are_finite_and_seen_entries_stay(table, penalty):
    imputer = LowRankImputer(penalty)
    filled, seen = imputer.fit_transform(table), ~np.isnan(table)
    assert np.isfinite(filled).all()
    assert np.isfinite(imputer.transform(np.full_like(table, np.nan))).all()
    np.testing.assert_array_equal(filled[seen], table[seen])


@given(tables([1.0, 1e-320, 1e-300, 1e-30, 1e30, 1e80]))
def test_predictions_stay_within_the_ratings(table):
    seen = ~np.isnan(table)
    model = RatingCompleter().fit(np.argwhere(seen), table[seen])
    predictions = model.predict([*np.ndindex(table.shape), (99, 99)])
    assert ((table[seen].min() <= predictions) & (predictions <= table[seen].max())).all()
    assert np.isfinite(list(model.validation_rmse_.values())).all()


@pytest.mark.parametrize("scale", [1, 1e-200, 1e90])
@pytest.mark.parametrize("rating", [lambda u, i: 2.0 * (i > 3), lambda u, i: u + 2.0 * i, lambda u, i: u % 2])
def test_ratings_that_biases_explain_come_back(rating, scale):
    pairs = np.array(list(np.ndindex(12, 9)))
    values = rating(*pairs.T)
    predictions = RatingCompleter().fit(pairs, values * scale).predict(pairs)
    np.testing.assert_allclose(predictions / scale, values, atol=1e-3)


@pytest.mark.parametrize(
    "table",
    [
        np.array([["2024-01-01", "NaT"], ["2024-01-02", "2024-01-03"]], dtype="datetime64[ns]"),
        np.array([[1, "NaT"], [2, 3]], dtype="timedelta64[s]"),
        np.array([[1.0, np.datetime64("NaT", "ns")], [2.0, 3.0]], dtype=object),
        [[1.0, pd.NaT], [2.0, 3.0]],
    ],
)
def test_times_are_not_taken_for_numbers(table):
    with pytest.raises(ValueError, match="dates or durations"):
        LowRankImputer().fit(table)


@pytest.mark.parametrize("box", [np.array, pd.Series, list])
@pytest.mark.parametrize("dtype", ["datetime64[ns]", "timedelta64[ns]"])
def test_times_are_not_taken_for_ratings(box, dtype):
    with pytest.raises(ValueError, match=r"the ratings are (datetime|timedelta)64"):
        RatingCompleter().fit([(1, 2), (1, 3)], box(np.array([5, "NaT"], dtype=dtype)))


def test_ratings_too_large_to_square_are_refused():
    with pytest.raises(ValueError, match="finite number within"):
        RatingCompleter().fit([(1, 2), (1, 3)], [1e300, 0])
