"""Which gaps of a table its seen entries do not determine."""

import numpy as np
from scipy.sparse import block_array, csr_array
from scipy.sparse.csgraph import connected_components

from rankproof.numerics.completion.tables.fills import NO_BETTER
from rankproof.numerics.completion.tables.rows import Model
from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.solution import Mask

_NEARLY_ALL = 0.95


def linked_groups(seen: Mask) -> tuple[np.ndarray, np.ndarray]:
    """A number for each row and each column, which they share if a chain of seen entries links them."""
    if seen.all(axis=0).any() or seen.all(axis=1).any():
        return np.zeros(len(seen), dtype=int), np.zeros(seen.shape[1], dtype=int)
    links = csr_array(seen)
    groups = connected_components(block_array([[None, links.T], [links, None]]), directed=False)[1]
    return groups[seen.shape[1] :], groups[: seen.shape[1]]


def unpredicted_columns(table: Array, model: Model) -> Mask:
    """The columns of a noisy table whose held-out entries are predicted no better than by their mean.

    One that holds the same value nearly throughout needs no predicting.
    """
    ratios = np.full(table.shape[1], np.nan) if model.column_ratios is None else model.column_ratios
    unpredicted = np.where(np.isnan(ratios), not model.error <= NO_BETTER, ratios > NO_BETTER)
    for column in np.flatnonzero(unpredicted):
        seen = table[~np.isnan(table[:, column]), column]
        unpredicted[column] = len(seen) < 2 or np.mean(seen == np.median(seen)) < _NEARLY_ALL
    return unpredicted
