"""Check mathematical claims by symbolic derivation and by numerical search.

Each name is imported on first use: the command line and the pytest plugin start without sympy or torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rankproof import checks, figures, numerics, strategies, theory

    from .checking import check
    from .model.claims import claim
    from .model.paper import Paper
    from .theory.language import Function, Statement, Unreadable

__version__ = "0.3.0"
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
_HOMES = {"Paper": ".model.paper", "check": ".checking", "claim": ".model.claims"}
_HOMES |= dict.fromkeys(("Function", "Statement", "Unreadable"), ".theory.language")


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name], __name__), name)
    if name in __all__:
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
