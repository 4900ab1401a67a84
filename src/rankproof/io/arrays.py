"""Read a network's data, one example in each row, from a .npy file or a table."""

import re
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError

import numpy as np

from rankproof.errors import InputError
from rankproof.io.markers import NO_MARKER
from rankproof.io.tables.files import TableOptions, read_table


def read_array(path: Path, *, rows: int | None = None, token: int | None = None) -> tuple[np.ndarray, str]:
    """A finite matrix in float64, and a few words on how the file was read.

    The expected number of `rows` tells whether a first row of 0, 1, 2, … is data or the header of pandas.
    An array whose last axis is as wide as a `token` has a row for each token, and any other is flattened.
    """
    with path.open("rb") as file:
        binary = file.read(len(np.lib.format.MAGIC_PREFIX)) == np.lib.format.MAGIC_PREFIX
    values, how = _read_npy(path, token) if binary else _read_table(path, rows)
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        raise InputError(
            f"{path}: row {row + 1}, column {column + 1} of the data is missing or infinite ({how}). "
            "Drop that row, or fill gaps with `rankproof complete table`"
        )
    return values, how


def _read_npy(path: Path, token: int | None) -> tuple[np.ndarray, str]:
    try:
        stored = np.load(path, allow_pickle=False)
    except (ValueError, EOFError, SyntaxError, TokenError) as error:
        raise InputError(f"{path} is not a complete .npy file of numbers: {error}") from error
    if stored.dtype.kind not in "biuf" or stored.ndim == 0 or stored.size == 0:
        raise InputError(
            f"{path} holds {stored.dtype} in the shape {stored.shape}: give rows of real numbers"
        )
    if stored.ndim > 2 and stored.shape[-1] == token:
        return stored.reshape(-1, stored.shape[-1]).astype(
            float
        ), f"npy, shape {stored.shape}, a row for each token"
    how = f"npy, shape {stored.shape}" + (", each example flattened" if stored.ndim > 2 else "")
    return stored.reshape(len(stored), -1).astype(float), how


def _read_table(path: Path, rows: int | None) -> tuple[np.ndarray, str]:
    as_it_stands = TableOptions(missing=[NO_MARKER], one_table=True)  # the network is given every number
    try:
        table = read_table(path, as_it_stands)
        names = table.values[0, int(np.isnan(table.values[0, 0])) :]  # an index column has no name
        numbered = (names == np.arange(len(names))).all()
        if table.layout.header is None and numbered and len(table.values) - 1 == rows:
            table = read_table(path, replace(as_it_stands, header=int(table.layout.rows[0]) + 1))
    except InputError as error:
        # The reader's advice names options of `complete table`, which this command does not have.
        cause = re.sub(r"\. [A-Z][^.]* --.*", "", str(error))
        raise InputError(f"{cause}. Give plain numbers with decimal points, or a .npy file") from error
    return table.values, table.description.removeprefix(str(path)).lstrip(":, ")
