"""The classical theorems: all the mathematics that the kernel takes without proof.

Each is a statement of the language, so the tests attack it with the search, as they would a user's.
"""

from collections.abc import Iterator, Mapping
from functools import cache

from ..notation import Statement
from . import algebra, functions, norms, order, scalars, spectra

_WRITTEN = {
    name: text
    for part in (algebra, order, norms, spectra, scalars, functions)
    for name, text in part.THEOREMS.items()
}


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
