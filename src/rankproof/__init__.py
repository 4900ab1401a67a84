"""Check mathematical claims by symbolic derivation and by numerical search.

Each name is imported on first use: the command line and the pytest plugin start without sympy or torch.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from . import _compat

if TYPE_CHECKING:
    from rankproof import checks, figures, numerics, strategies, theory

    from .claims import claim

__version__ = "0.1.0"
__all__ = ["checks", "claim", "figures", "numerics", "strategies", "theory"]

_compat.install()


def __getattr__(name: str) -> Any:
    if name == "claim":
        return import_module(".claims", __name__).claim
    if name in __all__:
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
