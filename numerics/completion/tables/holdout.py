"""Score the imputer on entries that it has not seen, beside two simple rivals."""

import warnings

import numpy as np
from sklearn.base import clone

from rankproof.numerics.completion.ratings.biases import fit_biases
from rankproof.numerics.completion.tables.fills import like_columns
from rankproof.numerics.completion.tables.imputer import LowRankImputer, UndeterminedWarning
from rankproof.numerics.completion.tables.rows import column_moments
from rankproof.numerics.rmse import rmse
from rankproof.numerics.spwnn.pacing import Array


def holdout_errors(
    imputer: LowRankImputer, table: Array, share: float, seed: int, *, like_column: bool = False
) -> tuple[int, dict[str, tuple[float, float]]]:
    """Hide a share of the seen entries. Returns their count, and each method's RMSE on them.

    The RMSE comes twice: in the table's units, and in standard deviations of each entry's column. The biases
    are an offset for each row and each column, fitted to the standardized table. With `like_column`, the
    imputer's fills are scored in the form that the command writes: whole numbers stay whole.
    """
    rng, seen = np.random.default_rng(seed), ~np.isnan(table)
    spare = seen.copy()
    spare[(rng.random(table.shape) + seen).argmax(axis=0), np.arange(table.shape[1])] = (
        False  # no column empties
    )
    count = round(share * seen.sum())
    if not 0 < count <= spare.sum():
        raise ValueError(
            f"{share:g} of {seen.sum():,} seen entries leaves none to hide, or too few to learn from"
        )
    held = np.unravel_index(rng.choice(np.flatnonzero(spare), count, replace=False), table.shape)
    training = table.copy()
    training[held] = np.nan

    mean, deviation = column_moments(training)
    unit = np.where(deviation > 0, deviation, 1.0)
    rows, columns = np.nonzero(~np.isnan(training))
    biases = fit_biases(rows, columns, ((training - mean) / unit)[rows, columns], table.shape)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", UndeterminedWarning)  # of gaps that the user's table lacks
        filled = clone(imputer).fit_transform(training)
    guesses = {
        "low rank": (like_columns(filled, training) if like_column else filled)[held],
        "column means": mean[held[1]],
        "row and column biases": mean[held[1]] + unit[held[1]] * biases.predict(*held),
    }
    errors = {name: guess - table[held] for name, guess in guesses.items()}
    return count, {name: (rmse(error), rmse(error / unit[held[1]])) for name, error in errors.items()}
