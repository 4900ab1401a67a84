"""The renderer: stable bytes, text that stays text, and values that cannot be drawn."""

import math
from xml.etree import ElementTree

import matplotlib
import pytest

from rankproof.figures import Heatmap, Plot, Series
from rankproof.figures.drawing import png, svg

HOSTILE = r'$\frac{a$ <b> & "評価"'


def texts(figure, **options):
    root = ElementTree.fromstring(svg(figure, **options))
    return [node.text for node in root.iter("{http://www.w3.org/2000/svg}text")]


def test_the_bytes_depend_on_the_figure_alone():
    plot = Plot(
        "Decay", "step", "error", [Series("a", [1, 2], [1, 1e-6], low=[0, 0], high=[2, 1])], log_y=True
    )
    first = svg(plot)
    with matplotlib.rc_context({"font.size": 30, "axes.facecolor": "black"}):
        assert svg(plot) == first
    assert "10⁻⁶" in first
    assert png(plot).startswith(b"\x89PNG")


@pytest.mark.filterwarnings("error")
def test_text_stays_text():
    plot = Plot(HOSTILE, HOSTILE, "y\x00", [Series("_hidden", [1], [1]), Series(HOSTILE, [2], [2], "points")])
    assert texts(plot).count(HOSTILE) == 3
    assert "_hidden" in texts(plot)
    assert texts(plot, titled=False).count(HOSTILE) == 2
    assert texts(Heatmap(HOSTILE, [HOSTILE], ["c"], [[1.0]])).count(HOSTILE) == 2


@pytest.mark.parametrize("log_y", [False, True])
def test_the_last_digits_of_a_constant_are_not_stretched_into_a_trend(log_y):
    def ticks(values):
        plot = Plot("", "", "", [Series("", [100, 200, 300], values)], log_y=log_y)
        return [tick for tick in map(float, texts(plot)) if tick < 100]

    flat = ticks([0.7959955, 0.7959974, 0.7959975])
    assert min(flat) <= 0.5 < 0.8 <= max(flat)
    assert min(ticks([0.7, 0.75, 0.8])) >= 0.65


def test_a_heat_map_prints_each_ratio():
    ratios = [[None, 0.0, 1.234, 5678.0, 2e-7, math.inf]]
    assert {"–", "0", "1.23", "5700", "2·10⁻⁷", "∞"} <= set(
        texts(Heatmap("", ["row"], list("abcdef"), ratios))
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "figure",
    [
        Plot("t", "x", "y", []),
        Plot("t", "x", "y", [Series("s", [1, 2, 3], [0, None, math.inf])], log_y=True),
        Heatmap("t", [], [], []),
    ],
)
def test_nothing_to_draw_is_said(figure):
    assert "no values to draw" in texts(figure)
