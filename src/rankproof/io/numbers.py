"""Numbers as people write them, and the marks that stand for a missing one."""

import math
import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntEnum

from rankproof.errors import InputError

Value = str | float  # a cell: spreadsheets hold numbers as such

MISSING = frozenset(
    {"na", "n/a", "n.a.", "nan", "<na>", "null", "none", "missing", "?", ".", "..", "-", "--", "–", "—"}
    | {"#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"}
)
_AFFIX = re.compile(r"\s*[$€£¥₹%]\s*")
_DIGITS = {
    ".": re.compile(r"[+-]?(?:(?:[1-9]\d{0,2}(?:[, '’]\d{3})+|\d+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"),
    ",": re.compile(r"[+-]?(?:(?:[1-9]\d{0,2}(?:[. '’]\d{3})+|\d+)(?:,\d+)?|,\d+)(?:[eE][+-]?\d+)?"),
}
_TO_PLAIN = {".": str.maketrans("", "", ", '’"), ",": str.maketrans(",", ".", ". '’")}


class Kind(IntEnum):
    BLANK = 0
    MARK = 1  # of a missing number
    NUMBER = 2
    TEXT = 3


def parse_number(text: str, decimal: str) -> float | None:
    """The number under one decimal mark. Thousands marks, currency, % and accountants' signs are read.

    >>> [parse_number(text, ",") for text in ("1.234,5 €", "(12)", "−3", "1.5")]
    [1234.5, -12.0, -3.0, None]
    """
    bare = _AFFIX.sub("", unicodedata.normalize("NFKC", text).replace("−", "-"), count=1).strip()
    if bare.startswith("(") and bare.endswith(")"):
        bare = f"-{bare[1:-1]}"
    elif bare.endswith("-"):
        bare = f"-{bare[:-1]}"
    return float(bare.translate(_TO_PLAIN[decimal])) if _DIGITS[decimal].fullmatch(bare) else None


def read_row(row: Sequence[Value], decimal: str, missing: frozenset[str]) -> tuple[list[Kind], list[float]]:
    """Each cell's kind, and its number or NaN."""
    kinds, numbers = [Kind.NUMBER] * len(row), [math.nan] * len(row)
    for column, cell in enumerate(row):
        if cell == "":
            kinds[column] = Kind.BLANK
        elif (number := read_cell(cell, decimal)) is not None:
            numbers[column] = number
        elif bare := str(cell).strip().lower():
            kinds[column] = Kind.MARK if bare in missing else Kind.TEXT
        else:
            kinds[column] = Kind.BLANK
    return kinds, numbers


def is_number(field: str) -> bool:
    """Whether a field is a finite number under either decimal mark."""
    return (number := read_cell(field, ".")) is not None and math.isfinite(number)


def read_cell(cell: Value, decimal: str) -> float | None:
    """A cell's number under the decimal mark, or else under the other."""
    if not isinstance(cell, str):
        return cell
    if "_" not in cell and (decimal == "." or "." not in cell):
        try:
            number = float(cell if decimal == "." else cell.replace(",", "."))
            return None if math.isnan(number) else number
        except ValueError:
            if cell.isalpha():
                return None
    number_or_none = parse_number(cell, decimal)
    return parse_number(cell, "," if decimal == "." else ".") if number_or_none is None else number_or_none


def decimal_evidence(cells: Iterable[Value]) -> tuple[set[str], str | None]:
    """The decimal marks that some cell proves, and the first cell, like 1.234, that reads under both."""
    proven, ambiguous = set(), None
    for cell in cells:
        if isinstance(cell, str) and ("." in cell or "," in cell):
            point, comma = parse_number(cell, "."), parse_number(cell, ",")
            if (point is None) != (comma is None):
                proven.add("." if comma is None else ",")
            elif point != comma:
                ambiguous = ambiguous or cell.strip()
    return proven, ambiguous


def check_decimal(named: str | None) -> None:
    if named not in (None, ".", ","):
        raise InputError(f"--decimal {named} must be . or ,")


def decimal_mark(cells: Iterable[Value], separator: str | None) -> str:
    """The decimal mark that the cells prove, or else that their separator suggests."""
    proven, ambiguous = decimal_evidence(cells)
    if len(proven) == 1:
        return proven.pop()
    if ambiguous and (proven or separator == ";" or ("," in ambiguous and separator != ",")):
        raise ValueError(
            f"{ambiguous!r} may have a decimal mark or a thousands mark, so it is ambiguous: write "
            f"{ambiguous.replace(',', '.')} or {re.sub('[.,]', '', ambiguous)}. "
            "Or name the decimal mark with --decimal . or --decimal ,"
        )
    return "," if separator == ";" and not proven else "."


def write_like(number: float, sample: Value, decimal: str) -> str:
    """A number with the decimal mark, and with the currency or % of a `sample` from its column."""
    digits = repr(abs(number)).removesuffix(".0").replace(".", decimal)
    if isinstance(sample, str) and (affix := _AFFIX.search(sample := sample.strip())):
        leads = not any(map(str.isdigit, sample[: affix.start()]))
        digits = affix[0] + digits if leads else digits + affix[0]
    return f"-{digits}" if number < 0 else digits
