"""Statements, proofs and symbolic derivations: exact, and independent of ``rankproof.numerics``.

Each name is imported on first use, so that reading and proving a statement does not load sympy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .symbolic.derivation import Derivation
    from .symbolic.evaluation import evaluate
    from .symbolic.symbols import (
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
    from .symbolic.typeset import latex

_HOMES = {"Derivation": "derivation", "evaluate": "evaluation", "latex": "typeset"}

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


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(".symbolic." + _HOMES.get(name, "symbols"), __name__), name)
