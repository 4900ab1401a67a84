"""Sorts, terms, their one binder, and a proposition as plain data. Each operator is in `operators`."""

from .binding import fresh, rewritten, substitute, walk
from .domains import conditions
from .propositions import Proposition
from .sizes import ONE, SCALAR, Shape, Size
from .sorts import (
    FORMULA,
    INTEGER,
    REAL,
    Distribution,
    Family,
    Map,
    Outcomes,
    Real,
    Region,
    Sort,
    Subset,
    sizes_of,
)
from .terms import (
    Lambda,
    Misfit,
    Number,
    Operator,
    ShapeError,
    Symbol,
    Term,
    Unreadable,
    integer,
    number,
    size_term,
    symbol,
)
