"""The steps of a display that has no mark."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rankproof.errors import InputError
from rankproof.manuscripts.outline import read_outline

from .test_displays import PIECES


@pytest.fixture
def display(outline):
    def run(body, kind="align", preamble=""):
        (found,) = outline(f"{preamble}\\begin{{{kind}}}{body}\\end{{{kind}}}").displays
        return found

    return run


def formulas(display):
    return "; ".join(step.formula for step in display.steps).replace(" ", "")


@pytest.mark.parametrize(
    ("kind", "body", "steps"),
    [
        ("align", r"a &= b \nonumber \\[2pt] &\leqslant c, \\ &< g.", r"a=b; b\le c; c<g"),
        ("align", r"& a \\ ={}& b \\ & + c \\ &\quad - g \le h", r"a=b+c-g; b+c-g\le h"),
        ("align", r"a &= b + \\ &\quad + c = \\ &= g", "a=b+c; b+c=g"),
        ("align", r"a &= b \\ -c &= g", "a=b; -c=g"),
        ("align", r"a &= b & 2c &= g \\ &\le h & &< s", r"a=b; b\le h; 2c=g; g<s"),
        ("align", r"a &= b =& c \\ g &= h =& s", "a=b; b=c; g=h; h=s"),
        ("align", r"a &= b. \intertext{So} c &= g", "a=b; c=g"),
        ("align", r"a :&= b \\ c &\overset{\Delta}{=} g \\ h &\doteq s", "a:=b; c:=g; h:=s"),
        ("align", r"a &= b \\ &\vdots \\ &= c", r"a=b; \vdots=c"),
        ("align", r"\text{One:} \quad a &= b \\ \text{Two:} \quad c &= g", "a=b; c=g"),
        ("eqnarray", r"a &=& b \\ && - c \\ &\le& g", r"a=b-c; b-c\le g"),
        ("IEEEeqnarray", r"{rCl} a &=& b \\ &\le& g", r"a=b; b\le g"),
        ("numcases", r"{a =} 1 & x > 0 \\ 0 & x < 0", r"a=\begin{cases}1&x>0\\0&x<0\end{cases}"),
        ("alignat", r"{2} a &= b &&+ c \\ &= g &&- h", "a=b+c; b+c=g-h"),
        ("alignat", r"{2} &a &&= b \\ &c &&= g \\ & &&\le h", r"a=b; c=g; g\le h"),
        ("multline", r"a = b \\ - c = g", "a=b-c; b-c=g"),
        ("equation", r"\sum_{i=1}^n P(x \le 1) \approx [a > 0]", r"\sum_{i=1}^{n}P(x\le1)\approx[a>0]"),
        ("equation", r"a = \begin{cases} 1 & x > 0 \end{cases}", r"a=\begin{cases}1&x>0\end{cases}"),
        (
            "equation",
            r"a = \left\{ \begin{array}{ll} 1 & x > 0 \end{array} \right.",
            r"a=\begin{cases}1&x>0\end{cases}",
        ),
        ("equation", r"\left\{ \begin{aligned} a &= b \\ c &= g \end{aligned} \right.", "a=b; c=g"),
        ("equation", r"a = b \quad \text{and} \quad c = g, h = s", "a=b; c=g; h=s"),
        ("equation", r"\text{total error} = \text{bias}^2", r"\text{totalerror}=\text{bias}^{2}"),
        ("equation", r"a = <x, y> + 1 \not= 0", r"a=\langle x,y\rangle+1; \langle x,y\rangle+1\ne0"),
        ("equation", r"{a \over b} = \underset{x}{\min} \cancel{c}", r"\frac{a}{b}=\min_{x}c"),
        ("equation", r"y = A x \in S \subseteq T", r"y=Ax; S\subseteq T"),
        ("equation", r"\min_x f(x)", ""),
    ],
)
def test_each_sign_outside_brackets_is_a_step(display, kind, body, steps):
    found = display(body, kind)
    assert formulas(found) == steps.replace(" ", "")
    assert [step.problem for step in found.steps if step.problem] == []


@pytest.mark.parametrize(
    ("beside", "kind", "latex"),
    [
        (r"\quad \forall x > 0", "for all", "x>0"),
        (r"\quad \text{for all $x > 0$.}", "for all", "x>0"),
        (r", \quad i = 1, \dots, n", "bare", r"i=1,\dots ,n"),
        (r"\ i = 1, \dots, n", "bare", r"i=1,\dots ,n"),
        (r"\qquad (0 < x < 1).", "bare", "0<x<1"),
        (r"&& \text{if } x \in S", "if", r"x\in S"),
        (r", \text{ where } c = 2a \text{ and } g = 1", "where", "c=2a, g=1"),
        (r"\quad \text{for some } c > 0", "for some", "c>0"),
        (r"\quad \text{with probability } 1 - p", "other", "1-p"),
    ],
)
def test_a_condition_is_a_remark_and_no_step(display, beside, kind, latex):
    found = display("a &= b " + beside)
    assert formulas(found) == "a=b"
    assert [(remark.kind, remark.latex) for remark in found.chains[0].remarks] == [(kind, latex)]


def test_a_condition_may_come_first_and_each_row_keeps_its_own(display):
    (chain,) = display(r"\forall x > 0: \quad a = b").chains
    assert (chain.latex, chain.remarks[0].latex) == ("a=b", "x>0")
    chains = display(r"a &= b && \text{if } x > 0 \\ a &= c && \text{if } x < 0").chains
    assert [[remark.latex for remark in chain.remarks] for chain in chains] == [["x>0"], ["x<0"]]


def test_reasons_and_labels_stay_with_their_steps(display):
    body = r"""a &\overset{(i)}{=} b \label{one} \\ &= c && \text{by \eqref{x}, as $c = 1$} \\
        \intertext{By convexity,} &\le g \tag{Jensen} \label{three}"""
    steps = display(body).steps
    assert [[reason.text for reason in step.reasons] for step in steps] == [
        ["$(i)$"],
        [r"by \ref{x}, as $c=1$"],
        ["By convexity,", "Jensen"],
    ]
    assert [step.labels for step in steps] == [("one",), (), ("three",)]


def test_a_connective_starts_a_chain(display):
    body = r"a &= b \\ \implies c &= g \iff h = s \quad \text{or} \quad h = 0 \\ \text{s.t.} \quad u &= v"
    assert [(chain.connective, chain.latex) for chain in display(body).chains] == [
        ("", "a=b"),
        (r"\implies", "c=g"),
        (r"\iff", "h=s"),
        ("or", "h=0"),
        ("subject to", "u=v"),
    ]


def test_a_step_has_its_line_and_the_authors_own_text(display):
    preamble = "\\def\\below{\\leq} \\newcommand\\n[1]{\\|#1\\|}\n"
    found = display(
        "\n\\n{x}^2 &= \\frac12 \\big(a\\big) \\nonumber \\\\\n & + b\n \\below c.", preamble=preamble
    )
    assert [(step.place.line, step.written) for step in found.steps] == [
        (3, (r"\n{x}^2", "=", r"\frac12 \big(a\big) + b")),
        (5, (r"\frac12 \big(a\big) + b", r"\below", "c")),
    ]


def test_a_display_goes_on_only_from_the_one_right_before_it(outline):
    steps = outline("$$ a = b $$\n\n$$ \\le c $$ $$ = g $$ As before, $$ = h $$").steps
    assert [(step.formula, bool(step.problem)) for step in steps] == [
        ("a = b", False),
        (r"b \le c", False),
        ("c = g", False),
        ("= h", True),
    ]


def test_a_brace_gives_its_note(display):
    found = display(r"a = \underbrace{b + c}_{=: T} + g")
    assert (formulas(found), found.braces[0].subject) == ("a=b+c+g", "b+c")


@pytest.mark.parametrize(
    ("preamble", "part", "cause"),
    [
        ("", r"\mine{x > 0}", r"the command \mine is not known"),
        (r"\def\q{\q}", r"\q", "never ends"),
        (r"\def\q{\ifdim\x>0pt 1\else 2\fi}", r"\q", r"the condition \ifdim is not read"),
        (r"\def\q{a} \ifdim\x>0pt \def\q{b} \fi", r"\q", "under a condition"),
        (r"\def\q{a} \appto\q{+ 1}", r"\q", r"\appto changes it"),
        (r"\def\q{\@inner{a}}", r"\q", "is not known"),
        ("", "(c", "has no partner"),
    ],
)
def test_what_cannot_be_read_costs_only_the_steps_beside_it(outline, preamble, part, cause):
    found = outline(rf"\makeatletter {preamble} \[ a = b = {part} + 1 = g = h \]")
    assert [cause in step.problem for step in found.steps] == [False, True, True, False]
    assert [cause in problem.message for problem in found.problems] == [True]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r"&a = b \\ &-c = g", "may continue"),
        (r"&a \\ &= b \\ &c \\ &= g", "may continue"),
        (r"a &= b && (c + g)", "may continue"),
        (r"a \stackrel{?}{=} b", "asked"),
        (r"a = b \text{ times the } c", "may continue"),
        (r"a \overset{d}{=} b", "with “d” on it"),
        (r"&= b", "nothing stands before"),
    ],
)
def test_a_doubtful_step_says_so(display, body, cause):
    assert cause in display(body).steps[0].problem


@pytest.mark.parametrize(
    ("text", "silenced"),
    [
        ("\\begin{align}\na &= b \\\\ % rankproof: ignore\n&= c\n\\end{align}", [True, False]),
        ("\\begin{align}\na &= b \\\\\n% rankproof: ignore, it is known\n&= c\n\\end{align}", [False, True]),
        ("\\begin{align}\na &= b \\\\\n&= c \\\\\n& + g % rankproof: ignore\n\\end{align}", [False, True]),
        ("% rankproof: ignore\n\\[\na = b\n= c\n\\]\n\\[ g = h \\]", [True, True, False]),
        ("\\[ a = b \\] % rankproof: ignore\n\\[ g = h \\]", [True, False]),
    ],
)
def test_a_comment_silences_a_step_and_is_no_mark(outline, read, text, silenced):
    assert [step.silenced for step in outline(text).steps] == silenced
    assert read(text) == []


def test_a_marked_display_has_its_mark(outline):
    marked, plain = outline("% rankproof: a > 0\n\\[ a = b \\] \\[ a = c \\]").displays
    assert (marked.mark.given, plain.mark) == (("a>0",), None)


MORE = r"""\item \section \footnote \ref \( \) \sim \text{where} \text{a~b} \dots < > :
\over \intertext \foreach \ifnum"""


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from((PIECES + " " + MORE).split()), max_size=14), min_size=2, max_size=2)
)
def test_any_text_has_an_outline(tmp_path_factory, pieces):
    path = tmp_path_factory.getbasetemp() / "any.tex"
    path.write_text("{} \\begin{{align}} {} \\end{{align}}".format(*map(" ".join, pieces)))
    try:
        places = [problem.place for problem in read_outline(path).problems]
    except InputError as error:
        pytest.fail(str(error))
    assert set(places) <= {("any.tex", 1)}
