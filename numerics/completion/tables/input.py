"""Turn what a user hands to the imputer into numbers, and name the rows and columns in its messages."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import issparse

from rankproof.numerics.spwnn.pacing import Array

MAX_CELLS = 20_000_000
BYTES_PER_CELL = 130  # the peak of a fit


def check_size(shape: Sequence[int]) -> None:
    """Refuse a table past the limit, before any copy of it is made."""
    if len(shape) == 2 and (cells := shape[0] * shape[1]) > MAX_CELLS:
        raise ValueError(
            f"a table of {shape[0]:,} × {shape[1]:,} has {cells:,} cells and would need about "
            f"{cells * BYTES_PER_CELL / 1e9:.1f} GB; the limit is {MAX_CELLS:,}. "
            "Fit on a sample of the rows, and complete the rest in batches"
        )


def with_numeric_columns(table: Any) -> Any:
    """Convert a DataFrame's columns of objects to numbers, and a masked array's mask to NaN."""
    if not isinstance(table, pd.DataFrame) and not issparse(table):
        _refuse_times(np.asarray(table))
    if np.ma.isMaskedArray(table):
        return np.ma.filled(table.astype(float), np.nan)
    if not isinstance(table, pd.DataFrame):
        return table
    converted = table.copy(deep=False)
    for position, dtype in enumerate(table.dtypes):
        if pd.api.types.is_numeric_dtype(dtype):
            continue
        column = table.iloc[:, position].astype(object)
        numbers = pd.to_numeric(column, errors="coerce")
        if len(wrong := column[numbers.isna().to_numpy() & column.notna().to_numpy()]):
            raise ValueError(
                f"column {table.columns[position]!r} holds {wrong.iloc[0]!r} in row {wrong.index[0]!r}, "
                "which is not a number: drop or encode the column, or mark a missing entry with NaN"
            )
        converted.isetitem(position, numbers.astype(float))
    return converted


def _refuse_times(array: np.ndarray) -> None:
    """numpy would turn them into counts of their unit, and NaT into −9.2e18."""
    types = set(map(type, array.flat)) if array.dtype == object else {array.dtype.type}
    if times := types & {np.datetime64, np.timedelta64, pd.Timestamp, pd.Timedelta, type(pd.NaT)}:
        raise ValueError(
            f"the table holds dates or durations ({min(kind.__name__ for kind in times)}): "
            "drop them, or convert them to numbers with NaN for each NaT"
        )


class Labels:
    """A DataFrame's row and column labels, or the positions in an array."""

    def __init__(self, table: Any) -> None:
        self.axes = {"row": table.index, "column": table.columns} if isinstance(table, pd.DataFrame) else {}

    def name(self, axis: str, positions: Sequence[int] | np.ndarray, most: int = 10) -> str:
        """As in "rows 3, 'x' and 20 more"."""
        first = np.asarray(positions[:most])
        shown = ", ".join(map(repr, (self.axes[axis][first] if self.axes else first).tolist()))
        more = f" and {len(positions) - most:,} more" if len(positions) > most else ""
        return f"{axis}{'s' * (len(positions) > 1)} {shown}{more}"

    def check_finite(self, values: Array) -> None:
        if np.isinf(values).any():
            row, column = np.argwhere(np.isinf(values))[0]
            raise ValueError(
                f"{self.name('row', [row])}, {self.name('column', [column])} is {values[row, column]}: "
                "entries must be finite, with NaN for a missing one"
            )
