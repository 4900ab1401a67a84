"""The splits of a rating set that all methods share, and the scores on their test part."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rankproof.errors import InputError
from rankproof.io.datasets import DATASETS, digest, locate
from rankproof.io.ratings.files import RatingFile, read_ratings
from rankproof.numerics.completion.ratings.biases import fit_biases
from rankproof.numerics.completion.ratings.data import Codes, keep_last
from rankproof.numerics.rmse import rmse as _rmse

VALIDATION_SHARE = 0.05  # of the observed ratings
BLOCKS = 20
RESPLITS = 20
FEWEST_RATINGS = 200


@dataclass(frozen=True)
class Part:
    """Some ratings, with the codes of their users and items."""

    users: Codes
    items: Codes
    values: NDArray[np.float64]


@dataclass(frozen=True)
class Split:
    """Models are fitted on `training`, chosen on `validation`, and scored once on `test`."""

    training: Part
    validation: Part
    test: Part
    shape: tuple[int, int]

    def scores(self, predictions: NDArray[np.floating]) -> dict[str, Any]:
        """The RMSE of predictions for the test part, which are not clipped.

        `with_fallback` predicts the training mean for a user or an item that training never saw. `blocks` are
        the mean squared errors of fixed parts of the test set, from which paired differences get their error.
        """
        training, test = self.training, self.test
        seen = np.isin(test.users, training.users) & np.isin(test.items, training.items)
        squares = (predictions - test.values) ** 2
        return {
            "rmse": _rmse(predictions, test.values),
            "with_fallback": _rmse(np.where(seen, predictions, training.values.mean()), test.values),
            "unseen_share": float(1 - seen.mean()),
            "blocks": [round(float(block.mean()), 5) for block in np.array_split(squares, BLOCKS)],
        }


def split(ratings: RatingFile, observed: float, seed: int) -> Split:
    """Shuffle the file's rows and observe the first of them. A repeated pair keeps only its last row."""
    order = np.random.default_rng(seed).permutation(len(ratings.values))
    seen = int(observed * len(order))
    kept = keep_last(ratings.users, ratings.items)
    pieces = np.split(order, [seen - round(VALIDATION_SHARE * seen), seen])
    training, validation, test = (
        Part(ratings.users[rows], ratings.items[rows], ratings.values[rows])
        for rows in (piece[np.isin(piece, kept)] for piece in pieces)
    )
    return Split(training, validation, test, ratings.shape)


def baselines(data: Split) -> dict[str, float]:
    """The test RMSE of the training mean, and of the mean plus an offset for each user and item."""
    training = data.training
    biases = fit_biases(training.users, training.items, training.values, data.shape)
    return {
        "training_mean": _rmse(biases.mean, data.test.values),
        "bias_model": _rmse(biases.predict(data.test.users, data.test.items), data.test.values),
    }


def training_mean_over_splits(ratings: RatingFile, observed: float, seed: int) -> dict[str, float]:
    """The training mean's test RMSE over many random splits: its average and standard deviation."""
    values, rng = ratings.values[keep_last(ratings.users, ratings.items)], np.random.default_rng(seed)
    splits = (np.split(rng.permutation(values), [int(observed * len(values))]) for _ in range(RESPLITS))
    errors = [_rmse(training.mean(), test) for training, test in splits]
    return {"resplit_average": float(np.mean(errors)), "resplit_deviation": float(np.std(errors, ddof=1))}


@lru_cache(maxsize=1)
def load(dataset: str, data_dir: Path | None, inputs: str) -> tuple[RatingFile, str]:
    """The ratings whose file has the digest `inputs`, and which copy of the set they are."""
    path = locate(dataset, data_dir)
    found = digest(path)
    if not found.startswith(inputs):
        raise InputError(f"{path} is not the file with which the command started: its SHA-256 is {found}")
    ratings, official = read_ratings(path), DATASETS[dataset]
    if (pairs := len(keep_last(ratings.users, ratings.items))) < FEWEST_RATINGS:
        raise InputError(f"{path} rates {pairs} pairs; a split needs at least {FEWEST_RATINGS}")
    if found == official.sha256:
        return ratings, "official"
    return ratings, "partial copy" if len(ratings.values) < official.ratings else "unverified copy"
