"""Sorts, terms, their one binder, and a proposition as plain data. Each operator is in `operators`."""

from .binding import fresh, has_widths, rewritten, substitute, walk
from .domains import conditions
from .propositions import Proposition
from .sizes import INDEX, ONE, SCALAR, Shape, Size, Width
from .sorts import (
    FORMULA,
    INTEGER,
    REAL,
    WIDTHS,
    Distribution,
    Family,
    Map,
    Outcomes,
    Real,
    Region,
    Sort,
    Subset,
    count_names,
    indices_of,
    is_ragged,
    sizes_of,
    widths_of,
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
