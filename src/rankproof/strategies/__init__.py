"""Hypothesis strategies for the cases of a claim. Any other strategy of plain data works as well."""

from ..case import Case
from .basic import cases, matrices, orthogonal, rationals, reals, scales, sizes, vectors

__all__ = ["Case", "cases", "matrices", "orthogonal", "rationals", "reals", "scales", "sizes", "vectors"]
