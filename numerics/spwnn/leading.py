"""The singular triplets of a matrix above a level, without the whole SVD where that would be slow."""

from dataclasses import dataclass

import numpy as np

from .pacing import Array

_WHOLE_SVD_CELLS = 160_000
_SPARE = 10  # directions carried beyond those above the level


@dataclass(frozen=True)
class Triplets:
    """Leading singular values in falling order, with their vectors in the columns of `left` and `right`."""

    left: Array
    sigma: Array
    right: Array

    def count_above(self, level: float) -> int:
        return int(np.count_nonzero(self.sigma > level))

    def above(self, level: float) -> "Triplets":
        count = self.count_above(level)
        return Triplets(self.left[:, :count], self.sigma[:count], self.right[:, :count])

    def matrix(self) -> Array:
        return (self.left * self.sigma) @ self.right.T


def leading_triplets(matrix: Array, level: float, most: int, previous: Triplets | None = None) -> Triplets:
    """The triplets above `level` and at least one more, or more than `most` triplets.

    A large matrix gets subspace iteration, started from the `previous` triplets of a matrix near it.
    """
    side = min(matrix.shape)
    right = previous.right if previous else np.zeros((matrix.shape[1], 0))
    width = (min(previous.count_above(level), most) if previous else 0) + _SPARE
    while matrix.size > _WHOLE_SVD_CELLS and width < side // 3:
        fresh = np.random.default_rng(width).standard_normal((len(right), max(width - right.shape[1], 0)))
        right = np.hstack([right[:, :width], fresh])
        for _ in range(3 if fresh.size else 1):
            basis = np.linalg.qr(matrix @ right).Q
            right, sigma, rotation = np.linalg.svd(matrix.T @ basis, full_matrices=False)
        if sigma[-_SPARE // 2] <= level or width > most:
            return Triplets(basis @ rotation.T, sigma, right)
        width = min(2 * width, most + _SPARE)
    left, sigma, right = np.linalg.svd(matrix, full_matrices=False)
    return Triplets(left, sigma, right.T)
