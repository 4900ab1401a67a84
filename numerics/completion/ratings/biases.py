"""The plain bias model: a rating is the mean, plus its user's offset, plus its item's offset."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from rankproof.numerics.completion.ratings.data import Codes

_SWEEPS = 20
_RIDGES = 1e-9, 1e9  # the estimates run to 0 or ∞ on ratings that the offsets explain exactly


@dataclass(frozen=True)
class Biases:
    """A mean, two vectors of offsets and their ridges. A user or an item without ratings has offset 0."""

    mean: float
    user: NDArray[np.float64]
    item: NDArray[np.float64]
    ridges: tuple[float, float] = (1.0, 1.0)

    def predict(self, users: Codes, items: Codes) -> NDArray[np.float64]:
        """Predictions for pairs of codes, not clipped to the scale. The code −1 stands for an unseen id."""
        return self.mean + np.append(self.user, 0.0)[users] + np.append(self.item, 0.0)[items]


def fit_biases(users: Codes, items: Codes, values: NDArray[np.floating], shape: tuple[int, int]) -> Biases:
    """Fit the offsets by alternating ridge regressions.

    Each side's ridge is the noise variance over the variance of its offsets. Both are estimated along the
    way, as in a random-effects model, so there is nothing to tune and the scale does not matter.
    """
    mean = float(np.mean(values))
    residuals = np.asarray(values, dtype=np.float64) - mean
    offsets = [np.zeros(size) for size in shape]
    if np.ptp(values) == 0:
        return Biases(float(values[0]), offsets[0], offsets[1])
    unit = np.ldexp(1.0, np.frexp(np.ptp(values))[1])  # so that no square vanishes
    residuals /= unit
    counts = [np.bincount(users, minlength=shape[0]), np.bincount(items, minlength=shape[1])]
    ridges = [1.0, 1.0]
    for _ in range(_SWEEPS):
        for side, codes in enumerate((users, items)):
            count, precision = counts[side], counts[side] + ridges[side]
            fitted = (np.bincount(codes, residuals, shape[side]) + count * offsets[side]) / precision
            residuals -= (fitted - offsets[side])[codes]
            offsets[side] = fitted
            noise = residuals @ residuals / max(len(residuals) - np.sum(count / precision), 1.0)
            if noise > 0:
                variance = np.mean((fitted**2 + noise / precision)[count > 0])
                ridges[side] = float(np.clip(noise / variance, *_RIDGES))
    return Biases(mean, unit * offsets[0], unit * offsets[1], (ridges[0], ridges[1]))
