"""Equalized networks: those on which the regularizer meets its lower bound ν‖MC^½‖_*²."""

from collections.abc import Iterable, Sequence

import numpy as np

from rankproof.numerics.arrays import MatrixLike, network_map

from .arguments import (
    Keep,
    Matrix,
    Scalar,
    checked_widths,
    float_cov,
    float_matrix,
    float_weights,
    noise_variances,
)
from .levelling import levelled_network, relative_values
from .regularizer import sub_regularizers
from .whitening import range_spectrum, whitened_spectrum


def equalized_network(
    matrix: MatrixLike, hidden_widths: Iterable[int], cov: MatrixLike | None = None
) -> list[np.ndarray]:
    """Weights [W_1, …, W_{k+1}] with product M, on which R = ν‖MC^½‖_*² at every keep rate.

    They exist if M fits through the narrowest layer and, with two hidden layers or more, has rank at most
    one. If C is singular, MC^½ must also be zero or have the rank of M. Otherwise a ValueError says which
    condition fails; `induced_regularizer` then gives the network that comes closest.

    Args:
        matrix: M, outputs × inputs.
        hidden_widths: d_1, …, d_k.
        cov: C = E[xxᵀ]. None is the identity.

    >>> [layer.shape for layer in equalized_network([[2, 0], [0, 1]], [3])]
    [(3, 2), (2, 3)]
    """
    spectrum = range_spectrum(matrix, cov)
    matrix, widths = float_matrix(matrix, "matrix"), checked_widths(hidden_widths)
    rank, visible = spectrum.values.size, np.count_nonzero(spectrum.values)
    if rank > min(widths, default=rank):
        raise ValueError(
            f"matrix has rank {rank}, so no network with hidden_widths={widths} computes it: "
            f"widen each hidden layer to {rank} units"
        )
    if len(widths) > 1 and visible > 1:
        raise ValueError(
            f"matrix has rank {rank}, and with {len(widths)} hidden layers only maps of rank one have an "
            "equalized network: induced_regularizer(…).weights comes closest"
        )
    if widths and 0 < visible < rank:
        raise ValueError(
            f"matrix has rank {rank} but only {visible} on the inputs, since cov is singular, so it has no "
            "equalized network: project its rows onto the range of cov"
        )
    energies = [relative_values(spectrum)] * len(widths)
    return levelled_network(matrix, spectrum, widths, energies, energies)


def equalization_gap(weights: Iterable[MatrixLike], cov: MatrixLike | None = None, *, keep: Keep) -> float:
    """The largest of `equalization_gaps`: zero on an equalized network, and positive on any other.

    >>> round(equalization_gap([[[1], [0]], [[1, 0]]], keep=0.5), 12)  # one of two units does all the work
    1.0
    """
    return float(equalization_gaps(weights, cov, keep=keep).max(initial=0))


def equalization_gaps(weights: Iterable[Matrix], cov: Matrix | None = None, *, keep: Keep) -> np.ndarray:
    """R_l over its lower bound ν_l‖MC^½‖_*², minus one, for l = 1, …, k.

    The gap is zero where both are zero, as at keep = 1, and infinite where only the bound is. The arguments
    are `dropout_regularizer`'s; the result is in float64 and is not differentiable.
    """
    layers = [_normalized(layer) for layer in float_weights(weights)]
    if cov is not None:
        cov = _normalized(float_cov(cov, layers[0].shape[1]))
    # The ratios ignore a factor common to all λ_j. Without it, λ^l underflows as keep nears 1.
    variances = np.array(noise_variances(keep, len(layers) - 1), dtype=float)
    largest = variances.max(initial=0)
    rates = 1 / (1 + variances / largest) if largest else np.ones_like(variances)

    values = sub_regularizers(layers, cov, keep=rates)
    nuclear = whitened_spectrum(network_map(layers), cov).sum()
    bounds = nuclear**2 * np.array(order_coefficients([len(layer) for layer in layers[:-1]], keep=rates))
    ratios = np.divide(values, bounds, out=np.where(values > 0, np.inf, 1.0), where=bounds > 0)
    return np.maximum(ratios - 1, 0)  # a negative gap is rounding


def order_coefficients(hidden_widths: Iterable[int], *, keep: Keep) -> list[Scalar]:
    """ν_1, …, ν_k, which sum to ν: ν_l adds up ∏_{j∈J} λ_j/d_j over the sets J of l hidden layers.

    >>> order_coefficients([2, 2], keep=0.5)
    [1.0, 0.25]
    """
    widths = checked_widths(hidden_widths)
    sums: Sequence[Scalar] = [1]
    for width, variance in zip(widths, noise_variances(keep, len(widths)), strict=True):
        sums = [a + b * variance / width for a, b in zip([*sums, 0], [0, *sums], strict=True)]
    return list(sums[1:])


def _normalized(matrix: np.ndarray) -> np.ndarray:
    """Scaled by a power of two to entries near one, which rounds nothing."""
    return np.ldexp(matrix, -np.frexp(np.abs(matrix).max())[1])
