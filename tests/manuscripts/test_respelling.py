"""A repair in the author's own notation."""

import pytest

from rankproof.manuscripts.respelling import respelled

MACROS = r"""\def\T{^\top} \def\vx{\mathbf{x}} \def\vy{\mathbf{y}} \newcommand\sq[1]{\norm{#1}^2}
\DeclarePairedDelimiter\norm\lVert\rVert \newcommand\both[1]{#1 + #1} \let\phi\varphi"""


@pytest.mark.parametrize(
    ("written", "old", "new", "meant", "changed"),
    [
        (r"\norm*{\vx - \vy} \leq 1", "-", "+", r"\norm*{\vx + \vy} \leq 1", "+"),
        (r"\norm{\vx} = \frac12", "{2}", "{2L}", r"\norm{\vx} = \frac1{2L}", "{2L}"),
        (r"A\T B = B", "= B", r"= B^{\top}", r"A\T B = B\T", r"\T"),
        (r"a\,\vx = 2 \vy", r"a\mathbf{x}", r"a\mathbf{y}", r"a\,\vy = 2 \vy", r"\vy"),
        (r"\sq{a} = \norm{b}", r"\rVert^{2}", r"\rVert", r"\norm{a} = \norm{b}", r"\norm{a}"),
        (r"\both{a} = c", "a+a", "a+b", "a+b = c", "a+b"),
        (r"\alpha\beta \geq c", r"\beta", " x", r"\alpha x \geq c", "x"),
        (r"a \geq b", r"\ge", r"\le", r"a \le b", r"\le"),
    ],
)
def test_only_the_edit_is_written_anew(outline, written, old, new, meant, changed):
    (display,) = outline(rf"{MACROS} \[ {written} \]").displays
    (step,) = display.steps
    found = respelled(step.formula.replace(old, new), " ".join(step.written), display.shorthands)
    assert (found.latex, found.latex[found.start : found.end]) == (meant, changed)


def test_what_the_macros_cannot_say_is_left_expanded(outline):
    (display,) = outline(rf"{MACROS} \[ \phi = a \]").displays
    assert respelled(r"\phi = b", r"\phi = a", display.shorthands).latex == r"\phi = b"


def test_a_marked_display_has_its_own_text(read):
    (display,) = read(MACROS + "% rankproof:\n\\begin{align} \\vx &= a \\\\ &\\le b \\end{align}")
    edited = display.formula.replace("=a", "=2a")
    assert respelled(edited, display.written, display.shorthands).latex == r"\vx = 2a \le b"
