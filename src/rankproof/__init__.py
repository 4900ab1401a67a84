"""Check mathematical claims by symbolic derivation and by numerical search.

Each name is imported on first use: the command line and the pytest plugin start without sympy or torch.
"""

import builtins
import os
import sys
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rankproof import checks, figures, numerics, strategies, theory

    from .checking import check
    from .model.claims import claim
    from .model.paper import Paper, Part
    from .theory.notation import Statement
    from .theory.operators import Function
    from .theory.terms import Unreadable

__version__ = "0.3.0"
__all__ = [
    "Function",
    "Paper",
    "Part",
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
_HOMES = {"Paper": ".model.paper", "Part": ".model.paper", "check": ".checking", "claim": ".model.claims"}
_HOMES |= {"Function": ".theory.operators", "Statement": ".theory.notation", "Unreadable": ".theory.terms"}


def _locate_z3() -> None:
    """Tell z3 where its library is. Left to itself, it loads one that lies in the working folder."""
    if (z3 := find_spec("z3")) and z3.origin:
        home = os.path.dirname(z3.origin)
        folders = [home, os.path.join(home, "lib"), os.path.join(sys.prefix, "lib")]
        vars(builtins).setdefault("Z3_LIB_DIRS", folders)


_locate_z3()


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name], __name__), name)
    if name in __all__:
        return import_module(f".{name}", __name__)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
