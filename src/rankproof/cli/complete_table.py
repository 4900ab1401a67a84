"""`rankproof complete table`: the user's own file, with its gaps filled."""

import math
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from rankproof.errors import InputError
from rankproof.io.written import writing_own

from .common import stdout
from .completing import (
    DecimalOption,
    SeparatorOption,
    reading_flag,
    reading_option,
    refuse_overwrite,
    replacement_note,
    requiring_convergence,
    showing_progress,
    speaking_aside,
    warn,
)

if TYPE_CHECKING:
    import numpy as np

    from rankproof.io.tables.files import NumericTable

_FEW_SEEN = 30


def _option(text: str, metavar: str) -> Any:
    return typer.Option(help=text, metavar=metavar)


def table(
    file: Annotated[
        Path, typer.Argument(help="A CSV file or an .xlsx workbook.", exists=True, dir_okay=False)
    ],
    out: Annotated[Path | None, _option("Where to write the filled copy.", "FILE")] = None,
    holdout: Annotated[
        float | None, _option("Hide this share of the seen cells and print the RMSE.", "F")
    ] = None,
    penalty: Annotated[str, _option("spwnn, nuclear, schatten, weighted or ratio.", "NAME")] = "spwnn",
    seed: Annotated[int, typer.Option(help="Chooses the held-out cells.", min=0, metavar="N")] = 0,
    max_iter: Annotated[int, typer.Option(help="The most steps of a fit.", min=1, metavar="N")] = 300,
    sheet: Annotated[str | None, reading_option("The sheet, if not the first with gaps.", "NAME")] = None,
    header: Annotated[int | None, reading_option("The row of column names, or 0 for none.", "ROW")] = None,
    decimal: DecimalOption = None,
    missing: Annotated[
        list[str] | None,
        reading_option("A further mark of a gap, like -999, or none if no other number is one.", "MARK"),
    ] = None,
    keep: Annotated[
        list[str] | None, reading_option("A column to leave out, by name or number.", "COLUMN")
    ] = None,
    separator: SeparatorOption = None,
    fill: Annotated[
        list[str] | None, reading_option("A column to fill, though it looks like ids or dates.", "COLUMN")
    ] = None,
    short_rows: Annotated[bool, reading_flag("--short-rows", "A short row lacks its last cells.")] = False,
    one_table: Annotated[bool, reading_flag("--one-table", "No blank row starts another table.")] = False,
    guess: Annotated[
        bool, typer.Option("--guess", help="Also fill the gaps that the data do not determine.")
    ] = False,
) -> None:
    """Fill the gaps of a table of numbers. Everything else in the file comes back as it was."""
    if out is None and holdout is None:
        raise InputError("give --out FILE for the filled table, or --holdout 0.1 to measure the error")
    if holdout is not None and not 0 < holdout < 1:
        raise InputError(f"--holdout {holdout:g} must be a share between 0 and 1, such as 0.1")
    if out is not None:
        refuse_overwrite(out, file)

    from rankproof.io.tables.files import WORKBOOK_SUFFIXES, TableOptions, read_table
    from rankproof.numerics.completion.tables.imputer import PENALTIES, LowRankImputer

    if penalty not in PENALTIES:
        raise InputError(f"--penalty {penalty} is not one of {', '.join(PENALTIES)}")
    suffixes = {path.suffix.lower() for path in (file, out or file)}
    if len(suffixes) > 1 and suffixes & {*WORKBOOK_SUFFIXES, ".xls"} and file.suffix.lower() != ".xls":
        raise InputError(
            f"--out {out} must end in {file.suffix or '.csv'}: the file comes back in its own format"
        )

    options = TableOptions(
        sheet, header, decimal, missing or (), keep or (), separator, fill or (), short_rows, one_table
    )
    with speaking_aside(out):
        with showing_progress() as show:
            show("reading")
            read = read_table(file, options)
        stdout.print(f"Read {read.description}")
        if read.empty:
            warn(f"nothing is seen in {', '.join(map(repr, read.empty))}: left empty")
        imputer = LowRankImputer(penalty, max_iter=max_iter, random_state=seed % 2**32)
        if holdout is not None:
            _score(read, imputer, holdout, seed)
        if out is not None:
            _fill(read, imputer, out, read.are_named(options.fill) | guess)


def _converging(imputer: Any) -> AbstractContextManager[None]:
    return requiring_convergence(f"Allow more steps, as in --max-iter {max(10 * imputer.max_iter, 300)}")


def _score(read: "NumericTable", imputer: Any, share: float, seed: int) -> None:
    from rankproof.numerics.completion.tables.holdout import holdout_errors

    with showing_progress() as show, _converging(imputer):
        imputer.set_params(progress=lambda message: show(f"holdout: {message}"))
        try:
            count, errors = holdout_errors(imputer, read.values, share, seed, like_column=True)
        except ValueError as error:
            raise InputError(f"--holdout: {error}") from error
    stdout.print(f"RMSE on {count:,} hidden cells, in the table's units and in column standard deviations:")
    for name, (plain, standardized) in errors.items():
        stdout.print(f"  {name:<22}{plain:>12.4g}{standardized:>12.4g}")


def _fill(read: "NumericTable", imputer: Any, out: Path, anyway: "np.ndarray") -> None:
    """Write the file with the fills that the data determine, and with all those of the columns `anyway`."""
    import numpy as np

    from rankproof.io.tables.files import list_names

    bare, replaced = np.isnan(read.values).all(axis=1), replacement_note(out)
    has_gaps, filled = np.isnan(read.values[~bare]).any(), read.values.copy()
    undetermined: list[tuple[int, str]] = []
    with showing_progress() as show, _converging(imputer):
        if has_gaps:
            filled[~bare], undetermined = _fills(read, imputer.set_params(progress=show), ~bare, anyway)
        show("writing")
        with writing_own(out):
            withheld = read.write_filled(out, filled)
    if has_gaps:
        _say_fit(imputer, int(np.count_nonzero(~np.isnan(read.values))))
    beyond = (filled < np.nanmin(read.values, axis=0)) | (filled > np.nanmax(read.values, axis=0))
    if beyond.any():
        where = list_names(np.array(read.columns)[beyond.any(axis=0)].tolist())
        stdout.print(
            f"Fills outside the range of their column's observed values: {beyond.sum():,}, in {where}"
        )
    bare_rows = list_names(np.array(read.places())[bare].tolist(), quote=False)
    left = [
        *read.left,
        *undetermined,
        (read.values[bare].size, f"on {bare_rows}: no number in the row"),
        (withheld, "in formulas or merged cells"),
    ]
    if lines := [f"  {count:,} {why}" for count, why in left if count]:
        stdout.print("\n".join(["Gaps left:", *lines]))
    if read.formulas:
        count = sum(map(len, read.formulas.values()))
        stdout.print(
            f"Text cells given an apostrophe, so that no spreadsheet runs them as formulas: {count:,}"
        )
    count = int(np.isnan(read.values).sum() - np.isnan(filled).sum()) - withheld
    stdout.print(f"Wrote {out} with {count:,} {'cell' if count == 1 else 'cells'} filled{replaced}")


def _fills(
    read: "NumericTable", imputer: Any, rows: "np.ndarray", anyway: "np.ndarray"
) -> tuple["np.ndarray", list[tuple[int, str]]]:
    """These rows filled, and for each group of gaps that stay their number, and where they are and why."""
    import numpy as np
    import pandas as pd

    from rankproof.io.tables.files import list_names
    from rankproof.numerics.completion.tables.fills import like_columns

    values = read.values if rows.all() else read.values[rows]
    places, columns = np.array(read.places())[rows], np.array(read.columns)
    frame = pd.DataFrame(values, places, _distinct(read.columns), copy=False)
    fills, free, unpredicted = imputer.fit_determined(frame, anyway)
    fills = like_columns(_rounded(fills, 0.0 if imputer.exact_ else imputer.holdout_error_), values)
    fills[free | unpredicted] = np.nan

    def where(gaps: np.ndarray) -> str:
        lines = list_names(places[gaps.any(axis=1)].tolist(), quote=False, most=3)
        return f"in {list_names(columns[gaps.any(axis=0)].tolist())}, on {lines}"

    reasons = (
        (free, "too few numbers are seen to determine them"),
        (unpredicted, "the other columns predict them no better than the mean"),
    )
    return fills, [(int(gaps.sum()), f"{where(gaps)}: {why}; --guess fills them") for gaps, why in reasons]


def _say_fit(imputer: Any, seen: int) -> None:
    found = f"Exact rank {imputer.rank_}" if imputer.exact_ else f"Noisy, of rank about {imputer.rank_}"
    error = f"; held-out error {imputer.holdout_error_:.2g} column standard deviations"
    stdout.print(found if math.isnan(imputer.holdout_error_) else found + error)
    if not imputer.exact_ and seen < _FEW_SEEN:
        warn(f"The held-out error is no guide with only {seen} seen numbers")


def _distinct(names: list[str]) -> list[str]:
    """scikit-learn refuses repeated column names."""
    return names if len(set(names)) == len(names) else [f"{name} ({n})" for n, name in enumerate(names, 1)]


def _rounded(filled: Any, error: float) -> Any:
    """Keep two digits beyond an error given as a share of each column's deviation, and ten at most."""
    import numpy as np

    from rankproof.numerics.completion.tables.rows import column_moments

    for column, deviation in zip(filled.T, column_moments(filled)[1], strict=True):
        if deviation > 0:
            digits = 2 - int(np.floor(np.log10(deviation * np.fmax(error, 1e-8))))
            column[:] = column.round(np.clip(digits, 0, 300))
    return filled
