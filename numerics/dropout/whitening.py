"""The change of variables M ↦ MC^½, for a second moment C that may be badly scaled or singular."""

from typing import NamedTuple

import numpy as np

from .arguments import Matrix, float_cov, float_matrix

EPS = float(np.finfo(float).eps)


class Whitening(NamedTuple):
    """C = LLᵀ with L = diag(units) · basis · diag(roots), which has full column rank.

    L and C^½ differ by a rotation on the right, so ML and MC^½ have the same singular values.
    """

    units: np.ndarray  # the root mean square of each input
    basis: np.ndarray  # orthonormal: the directions that the rescaled inputs span
    roots: np.ndarray  # their root mean squares along those directions
    unseen: np.ndarray  # orthonormal: the other directions
    cutoff: float  # a second moment of the rescaled inputs up to this one counts as zero

    @property
    def factor(self) -> np.ndarray:
        return self.units[:, None] * self.basis * self.roots

    @property
    def inverse(self) -> np.ndarray:
        """A left inverse of `factor`."""
        return (self.basis / self.roots / self.units[:, None]).T

    def least_norm(self, matrix: np.ndarray) -> np.ndarray:
        """The smallest matrix that acts on the inputs as `matrix` does."""
        # Rounding in `unseen` would be magnified by the small unit of an input that takes no part in it.
        unseen = np.where(np.abs(self.unseen) > self.cutoff, self.unseen, 0)
        null_space = np.linalg.qr(unseen / self.units[:, None]).Q
        return matrix - matrix @ null_space @ null_space.T


class Spectrum(NamedTuple):
    """The singular values of MC^½ along a basis of M's range. A zero marks a direction that C hides."""

    directions: np.ndarray  # orthonormal, outputs × rank M
    values: np.ndarray  # descending, one for each direction


def whitening(cov: Matrix | None, size: int) -> Whitening:
    """Factor C after rescaling each input to a unit second moment, so that units do not decide its rank."""
    moment, precision = float_cov(cov, size), _precision(cov)
    diagonal = moment.diagonal()
    largest = diagonal.max() if diagonal.max() > 0 else 1.0
    for squares in (np.where(diagonal > 0, diagonal, largest), np.full(size, largest)):
        units = np.sqrt(squares)
        values, vectors = np.linalg.eigh(moment / units / units[:, None])
        if values[0] >= -(precision ** (2 / 3)) * values[-1]:
            break  # otherwise a small diagonal entry was rounding, which rescaling magnified
    cutoff = max(max(size, 16) * precision * values[-1], -values[0])
    seen = values > cutoff
    return Whitening(units, vectors[:, seen], np.sqrt(values[seen]), vectors[:, ~seen], float(cutoff))


def range_spectrum(matrix: Matrix, cov: Matrix | None = None) -> Spectrum:
    """The spectrum of MC^½, with as many values as M has rank. Rounding in M adds none."""
    # A product of several layers carries more rounding than one matrix does, so the margin is wide.
    matrix, rounding = float_matrix(matrix, "matrix"), _precision(matrix) ** (3 / 4)
    white = whitening(cov, matrix.shape[1])
    if not matrix.any():
        return Spectrum(matrix[:, :0], np.zeros(0))
    # A direction counts if it stands out of rounding in the units of M or in those of the data.
    rescaled = matrix * white.units
    both = np.hstack([matrix / np.abs(matrix).max(), rescaled / np.abs(rescaled).max()])
    left, sizes, _ = np.linalg.svd(both, full_matrices=False)
    span = left[:, sizes > rounding * sizes[0]]

    turn, found, _ = np.linalg.svd(span.T @ matrix @ white.factor)
    if white.unseen.size and found.size:
        # Rounding tilts the null space of C by cutoff/root², which lets this much of M through.
        found = found[found > np.linalg.norm(rescaled, 2) * white.cutoff / white.roots.min()]
    return Spectrum(span @ turn, np.pad(found, (0, span.shape[1] - found.size)))


def whitened_spectrum(matrix: Matrix, cov: Matrix | None = None) -> np.ndarray:
    """The singular values of MC^½ that are not zero, in descending order.

    >>> whitened_spectrum([[1, 0], [0, 1]], cov=[[4, 0], [0, 0]]).tolist()
    [2.0]
    """
    values = range_spectrum(matrix, cov).values
    return values[values > 0]


def _precision(matrix: Matrix | None) -> float:
    """The machine epsilon of an array or a tensor as it was passed."""
    return float(np.finfo(np.float32).eps) if "float32" in str(getattr(matrix, "dtype", "")) else EPS
