"""Features of the observation pattern: which entries a user or an item has, whatever their values."""

import numpy as np
from scipy.sparse import csr_array, diags_array
from sklearn.utils.extmath import randomized_svd

from rankproof.numerics.completion.ratings.rows import Table

_DIRECTIONS = 128
_COUNT_WEIGHT = 0.3
_CONSTANT = 0.1  # small, or a component with a free mean would slowly take the offsets' place


class PatternFeatures:
    """One side's features X, and the ridge regression of a table of factors on them."""

    def __init__(self, features: Table) -> None:
        self._strengths, rotation = np.linalg.eigh((features.T @ features).astype(np.float64))
        self.features = features @ rotation.astype(np.float32)  # orthogonal columns

    def explain(self, table: Table, ridge: float) -> Table:
        """X (XᵀX + ridge·I)⁻¹ Xᵀ table: the part that the pattern predicts."""
        shrinkage = (1 / (np.maximum(self._strengths, 0) + ridge)).astype(np.float32)
        return self.features @ (shrinkage[:, None] * (self.features.T @ table))


def find_patterns(matrix: csr_array, seed: int) -> tuple[PatternFeatures, PatternFeatures]:
    """The users' and the items' features: their rows of the mask in its leading directions, and log counts.

    The mask is damped by the counts first, or the busiest users and items would take every direction.
    """
    counts = np.diff(matrix.indptr), np.bincount(matrix.indices, minlength=matrix.shape[1])
    damping = [np.maximum(count, 1).astype(np.float32) ** -0.25 for count in counts]
    mask = csr_array((np.ones_like(matrix.data), matrix.indices, matrix.indptr), shape=matrix.shape)
    damped = diags_array(damping[0]) @ mask @ diags_array(damping[1])
    left, sigma, right = randomized_svd(damped, min(_DIRECTIONS, *matrix.shape), n_iter=2, random_state=seed)

    def side(index: int, vectors: Table) -> PatternFeatures:
        directions = _standardize(vectors * sigma * damping[index][:, None])
        activity = _COUNT_WEIGHT * _standardize(np.log1p(counts[index], dtype=np.float32)[:, None])
        return PatternFeatures(np.hstack([directions, activity, np.full_like(activity, _CONSTANT)]))

    return side(0, left), side(1, right.T)


def _standardize(features: Table) -> Table:
    """Centre, and give the rows a mean square of 1. Rows that differ by rounding alone become zeros."""
    centred = features - features.mean(axis=0)
    spread = np.linalg.norm(centred)
    if spread <= 1e-3 * np.linalg.norm(features):
        return np.zeros_like(features)
    return centred * np.float32(np.sqrt(len(features)) / spread)
