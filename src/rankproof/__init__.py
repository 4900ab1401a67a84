"""Check mathematical claims by symbolic derivation and by numerical search.

Each name is imported on first use: the command line and the pytest plugin start without sympy or torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import _compat

if TYPE_CHECKING:
    from rankproof import checks, figures, numerics, strategies, theory

    from ._checking import check
    from .claims import claim
    from .paper import Paper
    from .theory.language import Function, Statement, Unreadable

__version__ = "0.2.0"
__all__ = [
    "Function",
    "Paper",
    "Statement",
    "Unreadable",
    "check",
    "checks",
    "claim",
    "figures",
    "numerics",
    "strategies",
    "theory",
]
_HOMES = {"Paper": ".paper", "check": "._checking", "claim": ".claims"}
_HOMES |= dict.fromkeys(("Function", "Statement", "Unreadable"), ".theory.language")

_compat.install()


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name], __name__), name)
    if name in __all__:
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
