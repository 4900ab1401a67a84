"""Networks built from a spectrum: diagonal factors, rotated until all units of a layer carry equal energy."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from .whitening import EPS, Spectrum

HIDDEN_SHARE = EPS**0.5  # stands in for the zero singular value of a direction that C hides


def levelling_rotation(values: np.ndarray, size: int) -> np.ndarray:
    """Q, size × len(values) with orthonormal columns, for which Q diag(values) Qᵀ has a constant diagonal.

    Each Givens rotation brings one entry to the mean and carries the remainder on to an entry on the mean's
    other side, which no rotation has touched yet.

    >>> (levelling_rotation(np.array([3.0]), 4) ** 2).round(12).ravel().tolist()
    [0.25, 0.25, 0.25, 0.25]
    """
    excess = np.pad(values, (0, size - len(values))) - values.sum() / size
    rotation = np.eye(size, len(values))
    order = np.argsort(excess).tolist()
    carrier, low, high = order[-1], 0, size - 2
    while low <= high and excess[carrier] != 0:
        if excess[carrier] > 0:
            partner, low = order[low], low + 1
        else:
            partner, high = order[high], high - 1
        if np.sign(excess[partner]) == np.sign(excess[carrier]):
            break  # all that remains is rounding
        sin, cos = np.sqrt(np.abs(excess[[carrier, partner]] / (excess[carrier] - excess[partner])))
        rotation[[carrier, partner]] = np.array([[cos, sin], [-sin, cos]]) @ rotation[[carrier, partner]]
        excess[partner] += excess[carrier]
        carrier = partner
        if excess[carrier] == 0 and low <= high:
            carrier, high = order[high], high - 1
    return rotation


def relative_values(spectrum: Spectrum) -> np.ndarray:
    """The singular values over the largest one, with a small positive stand-in for each zero."""
    values = spectrum.values
    if not values.any():
        return np.ones_like(values)
    return np.where(values > 0, np.maximum(values / values[0], EPS), HIDDEN_SHARE)


def levelled_network(
    matrix: np.ndarray,
    spectrum: Spectrum,
    widths: Sequence[int],
    signals: Sequence[np.ndarray],
    moments: Sequence[np.ndarray],
) -> list[np.ndarray]:
    """A factorization of `matrix` that sends each singular direction along a path of its own.

    At hidden layer j, direction i has the energy `signals[j][i]` without dropout and `moments[j][i]` with it,
    both up to a factor for the whole layer. The layer is rotated so that each unit gets an equal share of the
    latter. No inverse of C is formed, so the product is `matrix` even where C is singular.
    """
    if not widths:
        return [matrix.copy()]
    if not spectrum.values.size:
        sizes = [matrix.shape[1], *widths, matrix.shape[0]]
        return [np.zeros((rows, columns)) for columns, rows in pairwise(sizes)]
    rotations = [levelling_rotation(moment, width) for moment, width in zip(moments, widths, strict=True)]
    values = relative_values(spectrum)
    amplitudes = [np.sqrt(signal) for signal in signals]
    gain = np.abs(matrix).max() ** (1 / (len(widths) + 1))  # spreads the scale of M evenly over the layers
    coordinates = spectrum.directions.T @ matrix / gain ** len(widths)

    weights = [(rotations[0] * amplitudes[0] / values) @ coordinates]
    for (below, above), (before, after) in zip(pairwise(rotations), pairwise(amplitudes), strict=True):
        weights.append(gain * (above * after / before) @ below.T)
    weights.append(gain * (spectrum.directions * values / amplitudes[-1]) @ rotations[-1].T)
    return weights
