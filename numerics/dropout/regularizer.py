"""The explicit regularizer of dropout in a deep linear network, by a recursion over the layers."""

import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import overload

import numpy as np

from rankproof.numerics.arrays import Entries, MatrixLike, Tensor, is_tensor
from rankproof.numerics.dropout.arguments import (
    Keep,
    Matrix,
    Scalar,
    checked_network,
    checked_widths,
    noise_variances,
)


@overload
def dropout_regularizer(  # type: ignore[overload-overlap]
    weights: Iterable[Entries], cov: Entries | None = None, *, keep: Keep
) -> float | Fraction: ...
@overload
def dropout_regularizer(
    weights: Iterable[MatrixLike], cov: MatrixLike | None = None, *, keep: Keep
) -> Tensor: ...
def dropout_regularizer(
    weights: Iterable[MatrixLike], cov: MatrixLike | None = None, *, keep: Keep
) -> float | Fraction | Tensor:
    """R, the amount that dropout adds to the expected squared error, in time linear in the depth.

    From P = W_1 C W_1ᵀ and N = 0, each later layer W makes N ← W (N + λ diag(P + N)) Wᵀ and P ← W P Wᵀ,
    with λ = (1 − θ)/θ. Then R = tr N. Carrying the noise N apart from the signal P avoids a difference of
    traces, so R stays accurate as θ nears 1.

    Args:
        weights: [W_1, …, W_{k+1}], each out × in. Tensors give a differentiable tensor, Fractions a Fraction.
        cov: C = E[xxᵀ], the uncentred second moment of the inputs. None is the identity.
        keep: θ, the probability that a unit is kept: one number, or one for each hidden layer.

    >>> float(dropout_regularizer([[[1]], [[1]], [[1]]], keep=0.5))
    3.0
    """
    layers, cov, variances = checked_network(weights, cov, keep)
    return noise_energy(_first_moment(layers[0], cov), layers[1:], variances)


def noise_energy(signal: Matrix, layers: Sequence[Matrix], variances: Sequence[Scalar]) -> Scalar:
    """tr N after unchecked `layers`, for activations of second moment `signal`.

    Before each layer, every unit is multiplied by independent noise of mean one and the given variance.
    """
    noise = signal * 0
    for depth, (layer, variance) in enumerate(zip(layers, variances, strict=True), start=1):
        noise = noise + variance * diagonal_part(signal + noise)
        if depth == len(layers):
            return _trace_after(layer, noise)
        noise, signal = layer @ noise @ layer.T, layer @ signal @ layer.T
    return noise.sum()


@overload
def sub_regularizers(weights: Iterable[Entries], cov: Entries | None = None, *, keep: Keep) -> np.ndarray: ...  # type: ignore[overload-overlap]
@overload
def sub_regularizers(
    weights: Iterable[MatrixLike], cov: MatrixLike | None = None, *, keep: Keep
) -> Tensor: ...
def sub_regularizers(
    weights: Iterable[MatrixLike], cov: MatrixLike | None = None, *, keep: Keep
) -> np.ndarray | Tensor:
    """R_1, …, R_k, which sum to R, in time quadratic in the depth.

    R_l holds the terms of R with l factors λ, and includes them. From S_0 = W_1 C W_1ᵀ, each later layer
    makes S_l ← W (S_l + λ diag S_{l−1}) Wᵀ, and R_l = tr S_l. The arguments are `dropout_regularizer`'s.

    >>> sub_regularizers([[[1]], [[1]], [[1]]], keep=0.5).tolist()
    [2.0, 1.0]
    """
    layers, cov, variances = checked_network(weights, cov, keep)
    orders = [_first_moment(layers[0], cov)]
    if not variances:
        return orders[0][0, :0]
    for depth, (layer, variance) in enumerate(zip(layers[1:], variances, strict=True), start=1):
        raised = [variance * diagonal_part(moment) for moment in orders]
        orders = [orders[0], *(a + b for a, b in zip(orders[1:], raised, strict=False)), raised[-1]]
        if depth < len(variances):
            orders = [layer @ moment @ layer.T for moment in orders]
    values = [_trace_after(layers[-1], moment) for moment in orders[1:]]
    return sys.modules["torch"].stack(values) if is_tensor(layers[0]) else np.array(values)


def effective_regularization(hidden_widths: Iterable[int], *, keep: Keep) -> float | Fraction:
    """ν = ∏(1 + λ_j/d_j) − 1, the weight of the squared nuclear norm in the convex envelope of R.

    Args:
        hidden_widths: d_1, …, d_k, without the widths of the input and the output.
        keep: θ, one number or one for each hidden layer. Fractions give a Fraction.

    >>> effective_regularization([2, 2], keep=0.5)
    1.25
    """
    widths = checked_widths(hidden_widths)
    nu: Scalar = 0 if widths else 0.0
    for width, variance in zip(widths, noise_variances(keep, len(widths)), strict=True):
        nu += (1 + nu) * variance / width  # never the product minus one, which cancels for small λ
    return nu


def diagonal_part(matrix: Matrix) -> Matrix:
    """The matrix with its entries off the diagonal set to zero."""
    return matrix.diagonal().diag() if is_tensor(matrix) else np.diag(matrix.diagonal())


def _first_moment(first: Matrix, cov: Matrix | None) -> Matrix:
    return first @ first.T if cov is None else first @ cov @ first.T


def _trace_after(layer: Matrix, moment: Matrix) -> Scalar:
    """tr(W S Wᵀ), without the outputs × outputs matrix."""
    return ((layer @ moment) * layer).sum()
