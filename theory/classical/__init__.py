"""The classical theorems: all the mathematics that the kernel cites, and does not prove itself.

Each is a statement of the language, so the tests attack it with the search, as they would a user's.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache

from ..notation import Statement
from ..operators import (
    AtPoint,
    Block,
    Cos,
    DiagonalMatrix,
    Exp,
    Gamma,
    Hadamard,
    Kronecker,
    Log,
    PseudoInverse,
    Sin,
    Tan,
    Tanh,
)
from ..terms import Term, walk
from . import algebra, functions, norms, order, scalars, sets, spectra

_WRITTEN = {
    name: text
    for part in (algebra, order, norms, spectra, scalars, functions, sets)
    for name, text in part.THEOREMS.items()
}

_RARE = {  # what a theorem is written with, and the operators of which it then needs one to be of use
    r"f : \\mathbb": (AtPoint,),
    r"\\otimes": (Kronecker,),
    r"\\odot": (Hadamard,),
    r"\\dagger": (PseudoInverse,),
    r"\\(sin|cos|tan)": (Sin, Cos, Tan, Tanh),
    r"\\(exp|log)": (Exp, Log),
    r"pmatrix": (Block,),
    r"\{diag\}": (DiagonalMatrix,),
    r"\\Gamma": (Gamma,),
}


def idle_theorems(*formulas: Term) -> set[str]:
    """Those that speak of something that these formulas lack. A search need not spend time reading them."""
    parts = list(walk(*formulas))
    lacking = [text for text, kinds in _RARE.items() if not any(isinstance(part, kinds) for part in parts)]
    unused = {name for name, written in _WRITTEN.items() if any(re.search(text, written) for text in lacking)}
    return unused | set(sets.THEOREMS)  # the search cites those by their names


@cache
def _read(name: str) -> Statement:
    formula, *given = _WRITTEN[name].split(";")
    return Statement(formula, given)


class _Library(Mapping[str, Statement]):
    def __getitem__(self, name: str) -> Statement:
        return _read(name)

    def __iter__(self) -> Iterator[str]:
        return iter(_WRITTEN)

    def __len__(self) -> int:
        return len(_WRITTEN)


LIBRARY: Mapping[str, Statement] = _Library()
