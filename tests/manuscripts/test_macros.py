"""The author's macros mean what they mean to TeX, or are refused."""

import pytest

from rankproof import Statement

LOOP = r"""\def\each#1{\ifx\each#1\else\one{#1}\expandafter\each\fi}
\def\one#1{\expandafter\def\csname v#1\endcsname{{\bm{#1}}}} \each xyz\each"""
SWAP = r"""\DeclarePairedDelimiter\abs{\lvert}{\rvert}
\makeatletter \let\old\abs \def\abs{\@ifstar{\old}{\old*}} \makeatother"""


def marked(formula, given=""):
    return f"\n% rankproof: {given}\n\\[ {formula} \\]\n"


@pytest.mark.parametrize(
    ("preamble", "written", "meant"),
    [
        (r"\newcommand{\n}[2][2]{\|#2\|_{#1}}", r"\n{x} + \n[1]{x}", r"\|x\|_2 + \|x\|_1"),
        (r"\newcommand*\sq[1]{(#1)^2}", r"\sq{\sq a + b}", "((a)^2 + b)^2"),
        (r"\newcommand{\q}{a} \renewcommand{\q}{b}", r"\q", "b"),
        (r"\newcommand{\q}{a} \providecommand{\q}{b} \providecommand{\r}{c}", r"\q + \r", "a + c"),
        (r"\def\q<#1,#2>{#2 - #1}", r"\q<a,{b}>", "b - a"),
        (r"\def\q{a} \let\r=\q \def\q{b}", r"\q - \r", "b - a"),
        (r"\def\q{a} \edef\r{\q} \def\q{b}", r"\q - \r", "b - a"),
        (r"\let\old\phi \let\phi\varphi \let\varphi\old", r"\phi - 2\varphi", r"\varphi - 2\phi"),
        (r"\def\q{a} \let\q\relax \newcommand\q{b}", r"\q", "b"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"\tr A", r"\operatorname{tr}(A)"),
        (r"\DeclarePairedDelimiter{\n}{\|}{\|}", r"\n*{x} + \n[\big]{y}", r"\|x\| + \|y\|"),
        (r"\DeclarePairedDelimiterX\ip[2]{\langle}{\rangle}{#1, #2}", r"\ip{x}{y}", r"\langle x, y \rangle"),
        (r"\NewDocumentCommand\q{s O{2} m}{\IfBooleanT{#1}{-}#3^{#2}}", r"\q*[3]a + \q b", "-a^3 + b^2"),
        (r"\NewDocumentCommand\q{o}{\IfNoValueTF{#1}{a}{#1}}", r"\q - \q[b]", "a - b"),
        (r"\newcommandx\q[3][1=a, 3={b + c}]{#1 #2 - #3}", r"\q{x} + \q[2]{y}[z]", "a x - b + c + 2y - z"),
        (r"\def\make#1{\def#1##1{2##1}} \make\q", r"\q a", "2a"),
        (r"\def\s{a + b}", r"2\s + \frac\s\s", r"2a + b + \frac{a + b}{a + b}"),
        (r"\def\T{\mathsf{T}}", r"x^\T y", r"x^\top y"),
        (LOOP, r"\vx^\top \vz", r"\mathbf{x}^\top \mathbf{z}"),
        (SWAP, r"\abs{a} + \abs*{b}", "|a| + |b|"),
        (r"\usepackage{physics}", r"\norm{x} + \Tr{A}", r"\|x\| + \operatorname{tr}(A)"),
        (r"\def\q{a} Text {\def\q{b}} \begin{proof}\def\q{c}\end{proof}", r"\q", "a"),
        (r"\def\q{a} \begingroup\global\def\q{b}\endgroup", r"\q", "b"),
        (r"\def\q{a} \AtBeginDocument{\renewcommand\q{b}}", r"\q", "b"),
        (r"\newif\iflong \longtrue \iflong \def\q{a} \else \def\q{b} \fi", r"\q", "a"),
        (r"\newif\iflong \iflong \ifx\a\b \else \fi \def\q{a} \else \def\q{b} \fi", r"\q", "b"),
        (r"\def\q{a} \ifdefined\q \else \def\q{b} \fi", r"\q", "a"),
        (r"\def\q{a} \ifx\q\undefined \def\q{b} \fi", r"\q", "a"),
        (r"\def\loop{\def\x{}\loop} \loop", "a", "a"),
        ("\\def\\q{a % + c\n + b}", r"\q", "a + b"),
    ],
)
def test_a_macro_is_expanded(read, preamble, written, meant):
    (display,) = read(preamble + marked(f"{written} = 0"))
    assert Statement(display.formula) == Statement(f"{meant} = 0")


def test_hypotheses_use_macros_and_add_up(read):
    text = "\\def\\R{\\mathbb{R}}\n% rankproof: $x \\in \\R$;\\; x > 0 % why" + marked("x = y", "y > 0;")
    (display,) = read(text)
    assert Statement(display.formula, display.given) == Statement("x = y", [r"x \in \mathbb{R}", "x, y > 0"])


def test_each_display_has_the_definitions_of_its_place(read):
    displays = read(r"\def\q{a}" + marked(r"\q = 0") + r"\def\q{b}" + marked(r"\q = 0"))
    assert [display.formula for display in displays] == ["a=0", "b=0"]


@pytest.mark.parametrize(
    ("preamble", "cause"),
    [
        (r"\def\q{\q}", r"the macro \q never ends"),
        (r"\def\q{\r a} \def\r{\q b}", "never ends"),
        (r"\def\q{\r{a}} \def\r#1{\r{#1#1}}", r"the macro \r never ends"),
        (
            r"\def\q{\r\r\r\r\r\r} \def\r{\s\s\s\s\s\s} \def\s{\t\t\t\t\t\t} \def\t{" + "a" * 200 + "}",
            "20,000",
        ),
        (r"\def\q{\expandafter\q\q}", "never ends"),
        (r"\def\q{\csname\q\endcsname}", "nested too deeply"),
        (r"\def\q{\iftrue\q}", "nested more than"),
        (r"\def\q{\ifdim\x>0pt a\else b\fi}", r"the condition \ifdim is not read"),
        (r"\def\q#1;{#1}", r"no ; ends the argument of \q"),
        (r"\newcommand\q[3]{#1}", r"\q lacks an argument"),
        (r"\ifnum\x>0 \def\q{a} \else \def\q{b} \fi", "under a condition that is not read"),
        (r"\def\q{a} \ifthenelse{\x}{\renewcommand\q{b}}{}", "under a condition that is not read"),
        (r"\newif\ifa \ifnum\x>0 \atrue \fi \ifa \def\q{a} \else \def\q{b} \fi", "under a condition"),
        (r"\NewDocumentCommand\q{v}{#1}", "argument type v"),
    ],
)
def test_a_macro_that_cannot_be_expanded_costs_only_its_display(read, preamble, cause):
    bad, good = read(preamble + marked(r"\label{bad} 0 = \q") + marked("a = a"))
    assert bad.problem.startswith("paper.tex:3: ")
    assert cause in bad.problem
    assert (bad.label, good.formula) == ("bad", "a=a")
