"""Figures as plain data. They are stored in ``results.json`` and drawn by the report."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

__all__ = ["Figure", "Heatmap", "Plot", "Series", "Table"]


@dataclass(frozen=True)
class Series:
    """One line or set of points. `low` and `high` shade a band around it."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "dashed", "points"] = "line"
    low: Sequence[float] | None = None
    high: Sequence[float] | None = None


@dataclass(frozen=True)
class Plot:
    """Series on shared axes. Labels are plain Unicode text; the title says what to see."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False
    log_y: bool = False
    kind: Literal["plot"] = "plot"


@dataclass(frozen=True)
class Heatmap:
    """Ratios on a logarithmic colour scale centred on 1, whose ends are `span` and 1/`span`.

    A cell of None was not run.
    """

    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    ratios: Sequence[Sequence[float | None]]
    span: float = 100.0
    kind: Literal["heatmap"] = "heatmap"


@dataclass(frozen=True)
class Table:
    """Rows of text or numbers under a header."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str | float | None]]
    kind: Literal["table"] = "table"


Figure = Plot | Heatmap | Table
