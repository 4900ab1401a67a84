"""Which displays are marked, in which files."""

import pytest

from rankproof.errors import InputError

MARK = "% rankproof:\n"
GOOD, HIDDEN = MARK + "\\[ a = a \\]\n", MARK + "\\[ a = b \\]\n"


@pytest.mark.parametrize(
    "text",
    [
        MARK + "$$ a = a $$",
        MARK + r"Since $a$$b$ and \$, \\[2pt] \begin{displaymath} a = a \end{displaymath} \[ a = b \]",
        "Text. %RankProof\n\\begin{subequations}\\begin{flalign*} a = a \\end{flalign*}\\end{subequations}",
        "%% rankproof:\n\\[ a = a \\]",
        "\\[ a = b \\] \\begin{equation} " + MARK + "a = a \\end{equation}",
        r"\def\be{\begin{equation}} \def\ee{\end{equation}}" + MARK + r"\be a = a \ee",
        r"\newcommand{\eq}[1]{\begin{align}#1\end{align}}" + MARK + r"\eq{a &= a}",
        r"\newenvironment{eq}{\begin{equation}\begin{split}}{\end{split}\end{equation}}"
        + MARK
        + r"\begin{eq} a &= a \end{eq} \[ a = b \]",
        "% % rankproof:\n% \\[ a = b \\]\n\\[ a = b \\]" + GOOD,
        "%% rankproof:\n%\\[ a = b \\]\n\\[ a = b \\]" + GOOD,
        "% rankproof is a tool\n\\[ a = b \\] 5\\% rankproof:\n\\[ a = b \\]" + GOOD,
        rf"\iffalse {HIDDEN} \ifx\a\b $a \iff b$ \fi {HIDDEN} \else {GOOD} \fi",
        rf"\if0 {HIDDEN} \fi \iftrue {GOOD} \else {HIDDEN} \fi",
        rf"\begin{{verbatim}}{HIDDEN} \iffalse \end{{verbatim}} \verb|\iffalse $$| \url{{a%20b}} {GOOD}",
        rf"\begin{{comment}}{HIDDEN} \input{{gone}} \end{{comment}} {GOOD}",
        rf"\newcommand{{\hide}}[1]{{}} \hide{{{HIDDEN}}} {GOOD}",
        rf"\begin{{document}} {GOOD} \end{{document}} {HIDDEN}",
        r"\input{glyphtounicode} \IfFileExists{gone}{\input{gone}}{} % \input{gone}" + "\n" + GOOD,
    ],
)
def test_only_the_marked_display_is_read(read, text):
    assert [display.formula for display in read(text)] == ["a=a"]


def test_included_files_are_read_in_order_with_their_own_lines(read):
    files = {
        "mine.sty": r"\RequirePackage{more} \def\my@q{a} \newcommand\q{\my@q} \endinput \def\q{b}",
        "more.sty": r"\RequirePackage{mine} \def\size{\def\x{}\ifnum1>0 \size\fi} \size \def\r{\q} {",
        "parts/one.tex": "\n" + MARK + r"\[ \r = 1 \] \input{near}",
        "parts/near.tex": GOOD,
        "two.tex": r"\documentclass[paper]{subfiles} \def\q{b} \begin{document}"
        + MARK
        + r"\[ \q = 2 \] \end{document}",
        "parts/three.tex": GOOD,
    }
    text = r"\usepackage[x]{amsmath, mine} \def\dir{parts} \begin{document} \include{\dir/one} \subfile{two}"
    displays = read(text + "\\import{parts/}{three} \\input parts/near.tex\n" + GOOD, files)
    assert [(str(display.place), display.formula) for display in displays] == [
        ("parts/one.tex:3", "a=1"),
        ("parts/near.tex:2", "a=a"),
        ("two.tex:2", "a=2"),
        ("parts/three.tex:2", "a=a"),
        ("parts/near.tex:2", "a=a"),
        ("paper.tex:3", "a=a"),
    ]


def test_a_macro_may_wrap_a_long_proof(read):
    text = r"\def\long#1{\begin{proof}#1\end{proof}} \long{" + "Words. " * 5000 + GOOD + "}"
    assert [display.formula for display in read(text)] == ["a=a"]


def test_a_subfile_has_the_preamble_of_its_main_file(read):
    main = r"\documentclass{article} \def\q{a} \begin{document} \subfile{paper}" + HIDDEN
    text = r"\documentclass[main.tex]{subfiles} \begin{document}" + MARK + r"\[ \q = a \]"
    assert [display.formula for display in read(text, {"main.tex": main})] == ["a=a"]


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8-sig", "\r\n"), ("cp1252", "\r"), ("utf-16", "\n"), ("utf-8", " \t\n")]
)
def test_a_file_reads_the_same_however_it_was_saved(read, encoding, line_end):
    text = "Hölder\n\n% rankproof: a > 0\n\\begin{align}\na &= b \\\\\n&= c\n\\end{align}\n"
    assert read(text.replace("\n", line_end).encode(encoding)) == read(text)


@pytest.mark.parametrize(
    ("text", "problem"),
    [
        (MARK, "paper.tex:1: no display follows this mark"),
        (MARK + r"\begin{align} a = b", "paper.tex:2: this display is never closed"),
        (
            MARK + r"\begin{IEEEeqnarray}{c} a \end{IEEEeqnarray} \[ a = a \]",
            "paper.tex:2: the environment IEEEeqnarray is not read. Use align",
        ),
    ],
)
def test_a_mark_without_a_whole_display_is_reported(read, text, problem):
    assert [display.problem for display in read(text)] == [problem]


def test_an_unclosed_display_does_not_swallow_the_next(read):
    bad, good = read(MARK + "\\begin{align} a = b \\end{equation}\n" + GOOD)
    assert (bad.problem, good.formula) == ("paper.tex:2: this display is never closed", "a=a")


@pytest.mark.parametrize(
    ("text", "files", "cause"),
    [
        ("\n\\input{gone}", {}, r"paper.tex:2: \input names “gone”, and there is no such file"),
        (r"\input{a}", {"a.tex": r"\input{paper}"}, "circular: paper.tex → a.tex → paper.tex"),
        (r"\input{0}", {f"{k}.tex": rf"\input{{{k + 1}}}" for k in range(40)}, "nested 30 deep"),
        (r"\input{a}" * 40, {"a.tex": r"\input{b}" * 40, "b.tex": ""}, "1,000 files"),
        (r"\input{a}", {"a.tex": "a" * 5_000_001}, "limit of 5 MB"),
        (GOOD * 1001, {}, "limit of 1,000"),
        ("{" * 300, {}, "nested more than 250"),
        (r"\iffalse" + GOOD, {}, r"paper.tex:1: no \fi ends"),
        (r"\newcommand{\q}{a" + GOOD, {}, r"paper.tex:1: no } ends the argument of \newcommand"),
        (r"\def\q#1{\def\r{}\q{#1}} \q{" + GOOD + "}", {}, r"the macro \q never ends"),
        (r"\begin{verbatim}" + GOOD, {}, r"no \end{verbatim}"),
    ],
    ids=lambda value: str(value)[:25],
)
def test_a_manuscript_that_cannot_be_followed_is_refused(read, text, files, cause):
    with pytest.raises(InputError) as refusal:
        read(text, files)
    assert cause in str(refusal.value)
