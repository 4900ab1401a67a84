"""Hypothesis strategies for the cases of a claim. Any other strategy of plain data works as well."""

from ..model.case import Case
from .basic import cases, matrices, orthogonal, rationals, reals, scales, sizes, vectors
from .equalized import disturbed_networks, equalized_networks
from .networks import covariances, covariances_with_roots, keep_rates, layer_widths, networks

__all__ = [
    "Case",
    "cases",
    "covariances",
    "covariances_with_roots",
    "disturbed_networks",
    "equalized_networks",
    "keep_rates",
    "layer_widths",
    "matrices",
    "networks",
    "orthogonal",
    "rationals",
    "reals",
    "scales",
    "sizes",
    "vectors",
]
