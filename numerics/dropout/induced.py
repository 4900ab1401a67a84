"""The induced regularizer Θ(M): the least R over all networks of given widths whose product is M."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from rankproof.numerics.arrays import MatrixLike

from .arguments import Keep, checked_widths, float_cov, float_matrix, noise_variances
from .equalized import order_coefficients
from .levelling import levelled_network, relative_values
from .regularizer import dropout_regularizer
from .whitening import range_spectrum

SETTLED = 1e-9  # R is stationary, so energies that move by less than this share leave it exact to rounding
SWEEPS = 40  # times (k + 1)², the rate at which a change spreads along k layers


@dataclass(frozen=True)
class Bracket:
    """envelope ≤ lower ≤ Θ(M) ≤ upper, each up to rounding."""

    lower: float  # the Schatten bound
    upper: float  # R at `weights`
    weights: list[np.ndarray] | None  # a factorization of M; None if there is none, and then Θ is infinite
    envelope: float  # Θ**(M) = ν‖MC^½‖_*²


def induced_regularizer(
    matrix: MatrixLike, hidden_widths: Iterable[int], cov: MatrixLike | None = None, *, keep: Keep
) -> Bracket:
    """Θ(M) = inf R over the factorizations M = W_{k+1} ⋯ W_1, bracketed from both sides.

    Below is the sum of `schatten_bounds`. Above is R of a network that is returned too: the best one with
    diagonal factors, from a geometric program, levelled by Givens rotations. The two meet with one hidden
    layer, and where all the singular values of MC^½ that are not zero are equal. If the rank of M exceeds a
    hidden width, both are infinite. If a singular C hides part of M, the infimum need not be attained, and
    the network approaches it.

    Args:
        matrix: M, outputs × inputs.
        hidden_widths: d_1, …, d_k.
        cov: C = E[xxᵀ]. None is the identity.
        keep: θ, one number or one for each hidden layer.

    >>> bracket = induced_regularizer([[2, 0], [0, 1]], [2, 2], keep=0.5)
    >>> round(bracket.envelope, 4), round(bracket.lower, 4), round(bracket.upper, 4)
    (11.25, 13.3304, 13.3955)
    """
    spectrum = range_spectrum(matrix, cov)
    matrix, widths = float_matrix(matrix, "matrix"), checked_widths(hidden_widths)
    envelope = float(sum(order_coefficients(widths, keep=keep)) * spectrum.values.sum() ** 2)
    if widths and spectrum.values.size > min(widths):
        return Bracket(math.inf, math.inf, None, envelope)

    shares = np.array(noise_variances(keep, len(widths)), dtype=float) / widths
    signals, moments = _best_energies(relative_values(spectrum), shares)
    weights = levelled_network(matrix, spectrum, widths, list(signals), list(moments))
    lower = float(schatten_bounds(spectrum.values, widths, keep=keep).sum())
    upper = float(dropout_regularizer(weights, float_cov(cov, matrix.shape[1]), keep=keep))
    # Where the ends meet, rounding may put them in either order.
    return Bracket(lower, max(lower, upper), weights, min(envelope, lower))


def schatten_bounds(values: Iterable[float], hidden_widths: Iterable[int], *, keep: Keep) -> np.ndarray:
    """ν_l (Σ_i s_i^(2/(l+1)))^(l+1) ≤ R_l for l = 1, …, k, where s_i are the singular values of MC^½.

    ν_l is from `order_coefficients`. Pass a singular value that is only rounding as zero: its root is large.

    >>> schatten_bounds([1, 1], [2, 2], keep=0.5).tolist()
    [4.0, 2.0]
    """
    spectrum = np.array(list(values), dtype=float)
    if not (np.isfinite(spectrum) & (spectrum >= 0)).all():
        raise ValueError(f"values={spectrum.tolist()} must be singular values: finite and not negative")
    coefficients = enumerate(order_coefficients(hidden_widths, keep=keep), start=2)
    return np.array(
        [float(nu) * np.sum(spectrum ** (2 / factors)) ** factors for factors, nu in coefficients]
    )


def _best_energies(values: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The energy of each direction at each hidden layer, without and with dropout, that minimizes R.

    In a levelled network, layer j adds λ_j/d_j (its share) of its total energy to every direction. R is then
    a posynomial in the energies p_ji, so it is convex in their logarithms. In those of one layer it is a
    constant plus a multiple of (Σ_i p_i a_i)(Σ_i b_i/p_i), with a the gain from the noise before the layer
    and b the cost of noise after it. By Cauchy–Schwarz that is least at p = √(b/a): sweep until none moves.
    """
    depth = len(shares)
    signals = values ** (2 * np.arange(1, depth + 1)[:, None] / (depth + 1))
    gains, costs = np.ones_like(signals), np.ones_like(signals)
    for _ in range(SWEEPS * (depth + 1) ** 2 if signals.size else 0):
        before = signals.copy()
        cost = values**2
        for j in reversed(range(depth)):
            costs[j] = cost
            cost = cost + shares[j] * signals[j] * np.sum(cost / signals[j])
            cost /= cost[0]
        gain = np.ones_like(values)
        for j in range(depth):
            gains[j], signals[j] = gain, np.sqrt(costs[j] / gain)
            gain = gain + shares[j] * (signals[j] @ gain) / signals[j]
            gain /= gain[0]
        if np.abs(signals / before - 1).max() < SETTLED:
            break
    return signals, signals * gains
