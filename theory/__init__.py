"""Symbolic derivations: exact, and independent of ``rankproof.numerics``."""

from .derivation import Derivation
from .evaluation import evaluate
from .symbols import (
    Diag,
    GaussianMask,
    Inner,
    Mask,
    Orthonormal,
    Sample,
    SquaredNorm,
    Symmetric,
    Unsupported,
    entry,
    expectation,
    matrix_of,
    total,
)
from .typeset import latex

__all__ = [
    "Derivation",
    "Diag",
    "GaussianMask",
    "Inner",
    "Mask",
    "Orthonormal",
    "Sample",
    "SquaredNorm",
    "Symmetric",
    "Unsupported",
    "entry",
    "evaluate",
    "expectation",
    "latex",
    "matrix_of",
    "total",
]
