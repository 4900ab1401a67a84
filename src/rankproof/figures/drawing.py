"""Draws `Plot` and `Heatmap` data with matplotlib. The same figure always gives the same bytes."""

import io
import math
import re
import textwrap
import warnings
from collections.abc import Sequence
from html import escape
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from rankproof.figures import Heatmap, Plot, Series

WIDTH = 5.4  # inches: scaled to a phone's 360 pixels, the text is still 9 pixels high
INK, MUTED, FAINT = "#1f2933", "#52606d", "#e4e7eb"
# Okabe and Ito's palette, which stays distinct under colour blindness, without its pale yellow.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222")
MARKERS = "os^DvPXh<"  # more than there are colours, so that a colour returns with another marker
RATIO_COLOURS = LinearSegmentedColormap.from_list(
    "ratio", ["#08457e", "#74add1", "#f7f7f5", "#f4a259", "#9c3400"]
).with_extremes(bad="#d9dde2")
STYLE: dict[Any, Any] = {
    "font.family": "sans-serif",
    "font.sans-serif": ["DejaVu Sans", "Verdana"],
    "font.size": 10,
    "text.parse_math": False,
    "text.color": INK,
    "axes.labelcolor": INK,
    "axes.edgecolor": MUTED,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "grid.color": FAINT,
    "legend.frameon": False,
    "legend.fontsize": 9.5,
    "svg.fonttype": "none",
}
_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def svg(figure: Plot | Heatmap, *, titled: bool = True) -> str:
    """An ``<svg>`` element, fit for a file or a page. Leave `titled` off where a caption gives the title."""
    text = _render(figure, titled, format="svg", metadata={"Date": None, "Creator": None}).decode()
    text = re.sub(r" *<metadata>.*?</metadata>\n", "", text[text.index("<svg") :], count=1, flags=re.DOTALL)
    text = re.sub(r'<g id="[\w.]+_\d+"', "<g", text)  # these would repeat when figures share a page
    return text.replace("<svg", f'<svg role="img" aria-label="{escape(_printable(figure.title))}"', 1)


def png(figure: Plot | Heatmap, *, titled: bool = True) -> bytes:
    """The same picture as `svg`, in pixels."""
    return _render(figure, titled, format="png", dpi=150, metadata={"Software": None})


def _render(figure: Plot | Heatmap, titled: bool, **saving: Any) -> bytes:
    settings = {**STYLE, "svg.hashsalt": f"{figure.kind} {figure.title}"}
    with matplotlib.style.context(["default", settings]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser's fonts draw the text
        canvas = Figure(layout="constrained")
        height = _plot(canvas, figure) if isinstance(figure, Plot) else _heatmap(canvas, figure)
        if titled and figure.title:
            title = _wrap(figure.title, 58)
            canvas.suptitle(title, x=0.01, ha="left", fontsize=10.5, fontweight="bold")
            height += 0.1 + 0.19 * len(title.splitlines())
        canvas.set_size_inches(WIDTH, height)
        picture = io.BytesIO()
        canvas.savefig(picture, **saving)
    return picture.getvalue()


def _plot(canvas: Figure, plot: Plot) -> float:
    """Draw the plot, and return the height that it needs, in inches."""
    axes = canvas.add_subplot()
    axes.grid()
    axes.set_xlabel(_wrap(plot.x_label, 60))
    axes.set_ylabel(_wrap(plot.y_label, 36))
    handles = [_series(axes, plot, series, index) for index, series in enumerate(plot.series)]
    xs = [x for series in plot.series for x in _drawable(series.x, plot.log_x) if np.isfinite(x)]
    if not np.isfinite(axes.dataLim.bounds).all():
        axes.text(0.5, 0.5, "no values to draw", ha="center", color=MUTED, transform=axes.transAxes)
    else:
        axes.set_xscale("log" if plot.log_x else "linear")
        axes.set_yscale("log" if plot.log_y else "linear")
        _keep_flat(axes, plot.log_y)
        _label_ticks(axes.xaxis, plot.log_x, whole=all(x.is_integer() for x in xs))
        _label_ticks(axes.yaxis, plot.log_y, whole=False)
    named = [
        (handle, series.label) for handle, series in zip(handles, plot.series, strict=True) if series.label
    ]
    if not named:
        return 3.2
    columns = max(1, min(len(named), 5, 64 // (7 + max(len(label) for _, label in named))))
    legend = canvas.legend(
        [handle for handle, _ in named],
        ["label"] * len(named),  # set below: matplotlib hides a label that starts with an underscore
        loc="outside lower center",
        ncols=columns,
        columnspacing=1.2,
    )
    for text, (_, label) in zip(legend.get_texts(), named, strict=True):
        text.set_text(_wrap(label, 60))
    return 3.2 + 0.21 * math.ceil(len(named) / columns)


def _series(axes: Axes, plot: Plot, series: Series, index: int) -> Artist:
    colour = COLOURS[index % len(COLOURS)]
    x, y = _drawable(series.x, plot.log_x), _drawable(series.y, plot.log_y)
    points = series.style == "points"
    if series.low is not None and series.high is not None:
        low, high = (_drawable(edge, log=False) for edge in (series.low, series.high))
        if points:
            axes.vlines(x, low, high, color=colour, linewidth=1.1, alpha=0.7)
        else:
            axes.fill_between(x, low, high, color=colour, alpha=0.16, linewidth=0)
    # Markers tell lines apart without colour. A long line gets only a few.
    marked = points or len(x) == 1 or (series.style == "line" and (len(plot.series) > 2 or len(x) <= 12))
    stride = 1 if points or len(x) <= 12 else len(x) // 6
    (line,) = axes.plot(
        x,
        y,
        color=colour,
        linestyle={"line": "-", "dashed": "--", "points": "none"}[series.style],
        linewidth=1.7,
        marker=MARKERS[index % len(MARKERS)] if marked else "none",
        markersize=3 if points and len(x) > 60 else 4.5,
        markeredgewidth=0,
        markevery=(index * stride // len(plot.series), stride),
        alpha=0.8 if points else 1.0,
    )
    return line


def _drawable(values: Sequence[float], log: bool) -> np.ndarray:
    """The values, with a gap for each that is missing, infinite or off a logarithmic axis."""
    array = np.array(values, dtype=float)
    return np.where(np.isfinite(array) & ((array > 0) | (not log)), array, np.nan)


def _keep_flat(axes: Axes, log: bool) -> None:
    """Widen a vertical axis that would stretch the last digits of a constant into a trend."""
    low, high = axes.get_ylim()
    if log and high < 1.1 * low:
        axes.set_ylim(low / 3, high * 3)
    elif not log and high - low < 1e-3 * max(abs(low), abs(high)):
        axes.set_ylim(min(0, 1.25 * low), max(0, 1.25 * high))


def _label_ticks(axis: Axis, log: bool, *, whole: bool) -> None:
    low, high = axis.get_view_interval()
    if not log or high < 5 * low:
        axis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=whole))
    elif high < 100 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    else:
        axis.set_major_locator(LogLocator(numticks=8))
    axis.set_minor_formatter(NullFormatter())
    powers = log and high >= 100 * low and (low < 1e-3 or high > 1e4)
    axis.set_major_formatter(FuncFormatter(lambda value, _: _number(value, powers=powers)))


def _number(value: float, *, digits: int = 9, powers: bool = False) -> str:
    """0.25, 1500, 10⁻⁶ or 2·10⁵."""
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    if value == 0 or (-4 < int(exponent) < 5 and not powers):
        return f"{float(f'{mantissa}e{exponent}') + 0.0:.{max(digits, 5)}g}".replace("-", "−")
    factor = "" if float(mantissa) == 1 else f"{float(mantissa):.{digits}g}·".replace("-", "−")
    return f"{factor}10{str(int(exponent)).translate(_SUPERSCRIPTS)}"


def _heatmap(canvas: Figure, heatmap: Heatmap) -> float:
    """Draw the heat map, and return the height that it needs, in inches."""
    axes = canvas.add_subplot()
    shape = len(heatmap.rows), len(heatmap.columns)
    if 0 in shape:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "no values to draw", ha="center", color=MUTED)
        return 1.0
    ratios = np.array(heatmap.ratios, dtype=float).reshape(shape)
    ends = 1 / heatmap.span, heatmap.span
    scale = LogNorm(*ends)
    shades = np.ma.masked_invalid(np.clip(ratios, *ends))
    mesh = axes.pcolormesh(shades, cmap=RATIO_COLOURS, norm=scale, edgecolors="white", linewidth=1.2)
    fine = heatmap.span < 3
    for (row, column), ratio in np.ndenumerate(ratios):
        text = "–" if np.isnan(ratio) else "∞" if np.isinf(ratio) else _ratio(ratio, fine)
        dark = not np.isnan(ratio) and not -0.68 < math.log(shades[row, column], heatmap.span) < 0.74
        colour = "white" if dark else INK
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", size=9, color=colour)
    headers = [_wrap(name, max(9, 46 // shape[1])) for name in heatmap.columns]
    axes.set_xticks(np.arange(shape[1]) + 0.5, headers, size=9, color=INK)
    axes.set_yticks(np.arange(shape[0]) + 0.5, [_printable(name) for name in heatmap.rows], size=9, color=INK)
    axes.invert_yaxis()
    axes.xaxis.tick_top()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    height = 0.26 * shape[0]
    ticks = [heatmap.span**power for power in (-1, -0.5, 0, 0.5, 1)]
    bar = canvas.colorbar(mesh, location="bottom", ticks=ticks, aspect=36, fraction=0.3, pad=0.08 / height)
    bar.set_ticklabels([f"×{_number(tick, digits=3 if fine else 2)}" for tick in ticks], size=9)
    bar.minorticks_off()
    bar.ax.spines[:].set_visible(False)
    if bar.solids is not None:
        bar.solids.set_rasterized(True)
    return height + 0.6 + 0.16 * max(len(header.splitlines()) for header in headers)


def _ratio(ratio: float, fine: bool) -> str:
    if 0.1 <= ratio < 10:
        return f"{ratio:.3f}" if fine else f"{ratio:.2f}"
    return _number(ratio, digits=2 if 0.01 <= ratio < 1e4 else 1, powers=ratio < 0.001)


def _wrap(text: str, width: int) -> str:
    return textwrap.fill(_printable(text), width, break_long_words=False, break_on_hyphens=False)


def _printable(text: str) -> str:
    """Without the control characters that XML forbids."""
    return re.sub(r"[\x00-\x1f]", " ", str(text))
