"""Rows, columns and remarks, as authors write them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rankproof import Statement
from rankproof.errors import InputError
from rankproof.manuscripts.document import read_manuscript


def marked(body, kind="align", hypotheses=""):
    return f"% rankproof: {hypotheses}\n\\begin{{{kind}}}{body}\\end{{{kind}}}\n"


@pytest.mark.parametrize(
    ("kind", "body", "formula"),
    [
        ("align", r"a &= b \nonumber \\[2pt] &\le c, \tag{$*$} \\* &< g. \\", r"a = b \le c < g"),
        ("align*", r"& a \\ ={}& b \\ & + c \\ &\quad - g \le h", r"a = b + c - g \le h"),
        ("align", r"a &= b + \\ &\quad + c = \\ &= g", "a = b + c = g"),
        ("align", r"a &= b \\ -c &= g", "a = b, -c = g"),
        ("align", r"a &= b \\ & - c = g", "a = b - c = g"),
        ("align", r"&a = b \\ &2c = g", "a = b, 2c = g"),
        ("align", r"a &= b \\ [c] &= g", "a = b, c = g"),
        ("align", r"a &= b & 2c &= g \\ &\le h & &< s", r"a = b \le h, 2c = g < s"),
        ("align", r"a &= 2 \left( b \right. \\ & \left. - c \right) \\ &\quad \times g", "a = 2(b - c)g"),
        ("align", r"a &= b && \text{(by $c = 1$)} \\ &= c && \text{since } c > 0", "a = b = c"),
        ("align", r"a &= b \quad (\text{Jensen}) \\ &= c & \eqref{x} \\ &= g \text{ by (3).}", "a=b=c=g"),
        ("align", r"a &= b \quad \left(\text{convex } c = 1\right) \\ &= c && \because c > 0", "a = b = c"),
        ("align", r"a &= b \\ \intertext{so, as $c = 1$,} &\overset{(a)}{\le} c", r"a = b \le c"),
        ("align", r"a &= b & \text{tr} A &= c", r"a = b, \operatorname{tr}(A) = c"),
        ("alignat", r"{2} a &= b &\quad& \text{why} \\ &= c", "a = b = c"),
        ("eqnarray", r"a &=& b \\ && - c \\ &\le& g", r"a = b - c \le g"),
        ("gather", r"a = b, \\ -c = g \\ = h \\ s = 2h", "a = b, -c = g = h, s = 2h"),
        ("multline", r"a = b \\ - c = g", "a = b - c = g"),
        ("equation", r"\begin{aligned}[b] a &= b \\ &= c \end{aligned}.", "a = b = c"),
        ("equation", r"\begin{array}{rcl} a &=& b \\ &=& c \end{array}", "a = b = c"),
        ("equation", r"a = b \quad \text{and} \quad 2c = g, \qquad 2h = s", "a = b, 2c = g, 2h = s"),
        ("equation", r"a \quad = \quad \boxed{b} {\color{red} - c} {+} \underbrace{g}_{=0}", "a = b - c + g"),
        (
            "equation",
            r"{\rm tr}({\bf A}) = \frac{\color{red} a + b}{c}",
            r"\mathrm{tr}(\mathbf{A}) = (a+b)/c",
        ),
        ("equation", r"\left< x, y \right> <= \sqrt[4]{a + b}", r"\langle x, y \rangle \le \sqrt[4]{a + b}"),
        ("equation", r"a > 0 \quad \implies \quad a^3 > 0", r"a > 0 \implies a^3 > 0"),
        (
            "align",
            r"A &= \begin{bmatrix} a & b \\ c & g \end{bmatrix}",
            r"A=\begin{pmatrix}a&b\\c&g\end{pmatrix}",
        ),
    ],
)
def test_the_rows_make_one_formula(read, kind, body, formula):
    (display,) = read(marked(body, kind))
    assert Statement(display.formula, display.given) == Statement(formula)


@pytest.mark.parametrize(
    ("body", "hypothesis"),
    [
        (r"a^3 &> c, \quad a > 0", "a > 0"),
        (r"a^3 &> c,\; a > 0", "a > 0"),
        (r"a^3 &> c \qquad (0 < a < 1).", "0 < a < 1"),
        (r"a^3 &> c && a \in (0, 1)", "0 < a < 1"),
        (r"a^3 &> c \quad \forall a > 0, \forall c", "a > 0"),
        (r"a^3 &> c \quad \text{for all $a > 0$.}", "a > 0"),
        (r"a^3 &> c \quad \text{(if $a > 0$)}", "a > 0"),
        (r"a^3 &> c, \text{ where } c = 2a", "c = 2a"),
        (r"\forall a > 0: \quad a^3 &> c", "a > 0"),
        (r"a^3 &> c \quad \text{for any } a, c", None),
    ],
)
def test_a_condition_beside_the_formula_is_a_hypothesis(read, body, hypothesis):
    (display,) = read(marked(body))
    assert Statement(display.formula, display.given) == Statement("a^3 > c", hypothesis or [])


def test_what_the_mark_speaks_of_is_claimed_and_not_assumed(read):
    (display,) = read(marked(r"a^2 \le 1, \quad a \le 1/2", hypotheses=r"a \in [0, 1]"))
    assert len(Statement(display.formula, display.given).conclusions) == 2


@pytest.mark.parametrize("body", [r"c &:= a^2 \ge 0", r"0 &\le a^2 =: c", r"c &\overset{\text{def}}{=} a^2"])
def test_a_defining_link_is_a_hypothesis(read, body):
    assert read(marked(body))[0].given == ("c = a^{2}",)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r"|a| &= a && \text{if } a > 0 \\ |a| &= -a && \text{if } a < 0", "a condition of one row"),
        (r"&a = b \\ &-c = g", "may continue the one above"),
        (r"a &= b - \\ &- c", "a minus ends the row above"),
        (r"a = b \quad \text{and hence} \quad 2c = g", "“and hence”"),
        (r"a = b \quad \text{and $c < 0$}", "“and $c < 0$”"),
        (r"a &= b && \text{hence } c < 0", "“hence”"),
        (r"a = b \quad \text{or} \quad a = -b", "“or”"),
        (r"a = b \quad \text{(why)} \quad \le c", "“(why)”"),
        (r"a \le b \quad \text{with probability } c", "probability"),
        (r"a \le b \quad \text{for some } b", "“for some”"),
        (r"a = b \quad \forall a, \quad 2c = g", "put the condition after"),
        (r"a &> 1 \\ \implies a &> 2 \\ \implies a &> 0", "several implications"),
        (r"a &= b \\ c > 0 &\implies c^3 > 0", "may or may not span"),
        (r"a \overset{d}{=} b", "with “d” on it"),
        (r"a &= b && 2c", "if it is a reason"),
        (r"a = {b", "no } ends"),
        ("a = " + "{" * 2000 + "}" * 2000, "nested too deeply"),
        ("a = " + "b" * 7000, "the limit is 6,000"),
    ],
    ids=lambda text: text[:30],
)
def test_what_has_no_one_reading_is_refused(read, body, cause):
    (display,) = read(marked(body))
    assert display.problem.startswith("paper.tex:2: ")
    assert cause in display.problem


def test_a_link_is_on_the_line_of_its_sign(read):
    body = "\n a &= \\sum_{i=1}^n b\n \\le c \\\\\n % &= h \\\\\n & + g \\\\\n &\\below s \\label{x}\n"
    (display,) = read("\\def\\below{<}\n" + marked(body))
    assert (display.label, display.place.line, [link.line for link in display.links]) == ("x", 3, [4, 5, 8])


PIECES = r"""a b 1 = \le := + - , . ( ) [ ] { } & \\ _ ^ $ # \quad \text{if} \text{by} \text \forall \in \left
\right \frac \overset \bf \def \let \q \newcommand \iffalse \else \fi \ifx \csname \endcsname \expandafter
\begin{split} \end{split} \begin{array} \end{array} \end{align} \begin \end \[ \] \label \implies \input \verb
\underbrace \newenvironment \usepackage \sqrt \color"""


@settings(max_examples=300)
@given(st.lists(st.lists(st.sampled_from(PIECES.split()), max_size=12).map(" ".join), min_size=3, max_size=3))
def test_any_text_is_read_or_refused(tmp_path_factory, texts):
    text = texts[0] + "\n" + marked(texts[1], hypotheses=texts[2])
    try:
        displays = read_manuscript(tmp_path_factory.getbasetemp() / "paper.tex", text=text)
        problems = [display.problem for display in displays if display.problem]
    except InputError as error:
        problems = [str(error)]
    assert all("paper.tex:" in problem for problem in problems)
