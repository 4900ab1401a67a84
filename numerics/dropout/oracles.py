"""Slow computations of the dropout regularizer that share no arithmetic with the recursion."""

import math
from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise, product
from typing import Any

import numpy as np

from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.arguments import (
    Keep,
    Matrix,
    Scalar,
    checked_network,
    float_cov,
    float_weights,
    fraction_array,
    keep_rates,
)

MAX_MASKED_UNITS = 16


def subsets(depth: int) -> Iterator[tuple[int, ...]]:
    """The non-empty sets J of hidden layers, numbered from 1, smallest first."""
    for size in range(1, depth + 1):
        yield from combinations(range(1, depth + 1), size)


def subset_terms(weights: Iterable[Matrix], cov: Matrix | None = None) -> dict[tuple[int, ...], Scalar]:
    """R_J of Proposition 2.1, without its factor λ^#J, for every set J of hidden layers.

    R_J sums (α β ⋯ β γ)² over one unit of each layer in J. The sum over units is taken as a chain of
    matrix-vector products, and the partial products of the weights are formed once for all J.
    """
    factors = _SquaredFactors(weights, cov)
    terms = {}
    for subset in subsets(factors.depth):
        paths = factors.alpha[subset[0]]
        for below, above in pairwise(subset):
            paths = factors.beta[below, above] @ paths
        terms[subset] = factors.gamma[subset[-1]] @ paths
    return terms


def squared_path_terms(weights: Iterable[Matrix], cov: Matrix | None, subset: Sequence[int]) -> Matrix:
    """(α β ⋯ β γ)² for each choice of one unit in every layer of `subset`, with one axis for each layer."""
    factors = _SquaredFactors(weights, cov)
    if not subset or list(subset) != sorted(set(subset) & set(factors.alpha)):
        raise ValueError(f"subset={subset!r} must list hidden layers from 1 to {factors.depth}, in order")
    paths = factors.alpha[subset[0]]
    for below, above in pairwise(subset):
        paths = paths[..., None] * factors.beta[below, above].T
    return paths * factors.gamma[subset[-1]]


def subset_sum(weights: Iterable[Matrix], cov: Matrix | None = None, *, keep: Keep) -> Scalar:
    """R = Σ_J λ^#J R_J as the paper writes it, with 2^k − 1 terms."""
    layers, cov, variances = checked_network(weights, cov, keep)
    terms = subset_terms(layers, cov)
    return sum(math.prod(variances[j - 1] for j in subset) * term for subset, term in terms.items())


def masks(width: int, keep: Fraction) -> Iterator[tuple[Fraction, np.ndarray]]:
    """Every vector of zeros and ones of one layer, after its probability."""
    for bits in product((0, 1), repeat=width):
        yield keep ** sum(bits) * (1 - keep) ** (width - sum(bits)), np.array(bits, dtype=object)


def masked_maps(weights: Iterable[Matrix], *, keep: Keep, scaled: bool = True) -> list[tuple[Fraction, Any]]:
    """W_{k+1} diag(b_k) ⋯ diag(b_1) W_1 for every setting of the masks, after its probability, exactly.

    With `scaled`, each mask is divided by its keep rate, as dropout does.
    """
    layers = [fraction_array(layer) for layer in checked_network(weights, None, keep).weights]
    units = sum(len(layer) for layer in layers[:-1])
    if units > MAX_MASKED_UNITS:
        raise ValueError(
            f"{units} hidden units have 2^{units} masks: at most {MAX_MASKED_UNITS} are enumerated"
        )
    outcomes = [(Fraction(1), layers[0])]
    for layer, rate in zip(layers[1:], map(Fraction, keep_rates(keep, len(layers) - 1)), strict=True):
        factor = layer / rate if scaled else layer
        masked = [(chance, factor * mask) for chance, mask in masks(layer.shape[1], rate)]
        outcomes = [(p * q, above @ below) for p, below in outcomes for q, above in masked]
    return outcomes


def enumerated_energy(
    weights: Iterable[Matrix], cov: Matrix | None = None, *, keep: Keep, scaled: bool = True
) -> Fraction:
    """E‖W_{k+1} diag(b_k) ⋯ diag(b_1) W_1 x‖² as an exact average over all masks."""
    outcomes = masked_maps(weights, keep=keep, scaled=scaled)
    moment = None if cov is None else fraction_array(cov)
    return sum((chance * _energy(matrix, moment) for chance, matrix in outcomes), Fraction(0))


def enumerated_regularizer(weights: Iterable[Matrix], cov: Matrix | None = None, *, keep: Keep) -> Fraction:
    """R = E‖f(x)‖² − E‖Mx‖² by enumeration of the masks. Floats count as the fractions that they are."""
    layers = [fraction_array(layer) for layer in weights]
    moment = None if cov is None else fraction_array(cov)
    return enumerated_energy(layers, moment, keep=keep) - _energy(network_map(layers), moment)


def enumerated_loss(
    weights: Iterable[Matrix],
    inputs: Matrix,
    targets: Matrix,
    *,
    keep: Keep,
    biases: Sequence[Matrix] | None = None,
) -> Fraction:
    """The mean over rows of E‖y − f(x)‖², by running the network under every mask, exactly."""
    layers = [fraction_array(layer) for layer in weights]
    shifts = [fraction_array(bias) for bias in biases] if biases else [0] * len(layers)
    outcomes = [(Fraction(1), fraction_array(inputs) @ layers[0].T + shifts[0])]
    rates = map(Fraction, keep_rates(keep, len(layers) - 1))
    for layer, shift, rate in zip(layers[1:], shifts[1:], rates, strict=True):
        masked = [(chance, (layer * mask / rate).T) for chance, mask in masks(layer.shape[1], rate) if chance]
        outcomes = [(p * q, rows @ matrix + shift) for p, rows in outcomes for q, matrix in masked]
    wanted = fraction_array(targets)
    return sum((chance * ((wanted - rows) ** 2).sum() for chance, rows in outcomes), Fraction(0)) / len(
        wanted
    )


def gaussian_regularizer(weights: Iterable[Matrix], cov: Matrix | None, variances: Sequence[float]) -> float:
    """R under normal masks of mean one, by Gauss–Hermite quadrature with three nodes for each unit.

    That rule is exact up to degree five, and the loss is quadratic in each unit's mask.
    """
    layers = float_weights(weights)
    nodes, shares = np.polynomial.hermite_e.hermegauss(3)
    chances, maps = np.ones(1), layers[0][None]
    for layer, variance in zip(layers[1:], variances, strict=True):
        for unit in range(layer.shape[1]):
            factors = np.ones((len(nodes), 1, layer.shape[1], 1))
            factors[:, 0, unit, 0] += math.sqrt(variance) * nodes
            maps = np.concatenate(factors * maps)
            chances = np.outer(shares / shares.sum(), chances).ravel()
        maps = layer @ maps
    noise = maps - network_map(layers)
    return float(chances @ (noise @ float_cov(cov, layers[0].shape[1]) * noise).sum(axis=(1, 2)))


def _energy(matrix: np.ndarray, cov: np.ndarray | None) -> Fraction:
    return ((matrix if cov is None else matrix @ cov) * matrix).sum()


class _SquaredFactors:
    """α², β² and γ² of Proposition 2.1, by the numbers of the hidden layers that they touch."""

    def __init__(self, weights: Iterable[Matrix], cov: Matrix | None) -> None:
        layers, cov, _ = checked_network(weights, cov, 1)
        self.depth = len(layers) - 1
        self.alpha, self.beta, self.gamma = {}, {}, {}
        for j in range(1, self.depth + 1):
            below = network_map(layers[:j])
            self.alpha[j] = ((below if cov is None else below @ cov) * below).sum(1)
            between = layers[j]
            for above in range(j + 1, self.depth + 1):
                self.beta[j, above] = between**2
                between = layers[above] @ between
            self.gamma[j] = (between**2).sum(0)
