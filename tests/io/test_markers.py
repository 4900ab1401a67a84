import numpy as np
import pytest
from sklearn import datasets

from rankproof.io.markers import find_marker

RNG = np.random.default_rng(0)
NEAR_20 = RNG.normal(20, 2, 40).round(1)
INCOMES = RNG.uniform(2e3, 9e4, 40).round()
ANSWERS = np.tile([1, 2, 3, 4, 5], 8)


@pytest.mark.parametrize(
    ("column", "marks"),
    [
        *(
            (NEAR_20, [mark] * 4)
            for mark in (-999, -9999, 999, 99.9, -99.99, -1, -500, 9.96921e36, -32768, 888)
        ),
        (NEAR_20, [-999]),
        (NEAR_20, [-1]),
        (NEAR_20 + 100, [0] * 4),
        (NEAR_20, [-999, -888, 9999]),
        (NEAR_20[:3], [-999]),
        (NEAR_20 - 20, [-999] * 60),
        (INCOMES, [-999]),
        (INCOMES, [9999] * 4),
        (ANSWERS, [98, 99]),
        (ANSWERS, [-1, -1, -1]),
        (ANSWERS - 1, [-9, -9]),
        (ANSWERS > 2, [-99]),
    ],
)
def test_a_mark_of_a_gap_is_found(column, marks):
    assert find_marker(np.r_[column, marks, np.nan]) in marks


@pytest.mark.parametrize(
    "column",
    [
        ANSWERS - 3,
        ANSWERS - 2,
        np.sign(NEAR_20 - 20),
        np.arange(100.0),
        np.r_[NEAR_20, 2000],
        np.r_[INCOMES, [0] * 9],
        np.tile([1.99, 2.49, 2.99, 9.99], 5),
        np.array([10, 20, 88]),
        np.geomspace(1e18, 1e30, 30),
        np.full(5, -999),
    ],
)
def test_real_values_are_no_marks(column):
    assert find_marker(column.astype(float)) is None


@pytest.mark.parametrize("load", [datasets.load_digits, datasets.load_wine, datasets.load_breast_cancer])
def test_real_tables_have_no_marks(load):
    assert {find_marker(column) for column in load().data.T} == {None}
