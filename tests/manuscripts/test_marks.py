"""Every mark is checked, or is an error with its line."""

import pytest

from rankproof.errors import InputError

MARK = "% rankproof:\n"
DISPLAY = "\\[ a = a \\]\n"


@pytest.mark.parametrize(
    "comment",
    [
        "% rankproof a > 0",
        "% rank proof: a > 0",
        "% Rank-Proof : a > 0",
        "% rankprof: a > 0",
        "% rnakproof a > 0",
        "%! rankproof; a > 0",
        "% rankproof：a > 0",
        "%% rankproof: a > 0\n% A note.",
    ],
)
def test_a_mistyped_mark_counts(read, comment):
    assert [display.given for display in read(f"{comment}\n{DISPLAY}")] == [("a>0",)]


@pytest.mark.parametrize("comment", ["% proof: see below", "% rank: full", "% rankproof's report is in out/"])
def test_other_comments_do_not(read, comment):
    assert read(f"{comment}\n{DISPLAY}") == []


@pytest.mark.parametrize(
    "text",
    [
        MARK + "Clearly $a^2 < 0$. Also\n",
        MARK + r"Clearly \(a \le b\), and",
        r"\def\below{\leq}" + MARK + r"Clearly $a \below b$, and",
        r"\newcommand\claim{$a = b$}" + MARK + r"\claim",
        MARK + r"\begin{mathpar} a \end{mathpar}",
        MARK + r"\iffalse \[ a = b \] \fi",
        r"\def\hide#1{}" + MARK + r"\hide{\[ a = b \]}",
        MARK + "% \\[ a = b \\]\nLater,\n",
        MARK + "One paragraph.\n\nAnother.\n",
        MARK + "\\section{Next}\n",
        MARK + "\\begin{document}\n",
        r"\[ a = b \] " + MARK + "Later,\n",
        r"\def\long#1{\begin{proof}#1\end{proof}} \long{" + MARK + "So $a < 0$. " + DISPLAY + "}",
    ],
)
def test_a_mark_does_not_move_to_a_later_display(read, text):
    (display,) = read(text + DISPLAY)
    assert display.problem.startswith("paper.tex:1: this mark has no display")


@pytest.mark.parametrize(
    "between",
    [
        "\\begin{lemma}[Name]\\label{a}\n\nLet $A \\in \\mathbb{R}^{n}$ be given.\nThen\n\n",
        "% \\[ a = b \\]\n",
        "% Here a = b.\nThen % of course\nwe have\n",
    ],
)
def test_words_may_lead_up_to_the_display(read, between):
    assert [display.formula for display in read(MARK + between + DISPLAY)] == ["a=a"]


def test_a_mark_enters_an_included_file_and_never_leaves_one(read):
    assert [each.formula for each in read(MARK + r"\input{a}", {"a.tex": DISPLAY})] == ["a=a"]
    (display,) = read(r"\input{a}" + DISPLAY, {"a.tex": MARK})
    assert display.problem == "a.tex:1: no display follows this mark"


@pytest.mark.parametrize(
    "text",
    [
        r"\InputIfFileExists{parts/a}{}{} \InputIfFileExists{gone}{}{}",
        r"\inputfrom{parts/}{a}",
        r"\subincludefrom*{parts}{a.tex}",
        r"\subfileinclude{parts/a}",
        r"\def\name{parts/a} \input\name",
        r"\def\blind{0} \if0\blind \input{parts/a} \fi \def\blind{1} \if0\blind \input{parts/a} \fi",
        r"\def\mode{} \ifx\mode\empty \input{parts/a} \fi",
        r"\usepackage{mine} \part{a}",
        r"\ifdefined\short \end{document} \fi \input{parts/a}",
        r"\ifdefined\short \excludecomment{extra} \fi \begin{extra} \input{parts/a} \end{extra}",
        r"\newenvironment{comment}{}{} \begin{comment} \input{parts/a} \end{comment}",
    ],
)
def test_marks_are_found_however_their_file_is_included(read, text):
    files = {"parts/a.tex": MARK + DISPLAY, "mine.sty": r"\def\part#1{\input{parts/#1}}"}
    assert [str(display.place) for display in read(text, files)] == ["parts/a.tex:2"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\ifdefined\long \input{aa} \fi", "no such file"),
        (r"\ifthenelse{\boolean{long}}{\input{aa}}{}", "no such file"),
        (r"\IfFileExists{a}{\input{aa}}{}", "no such file"),
        (r"\newcommandtwoopt\part[1]{\input{#1}} \part{a}", "the marks in a.tex would go unchecked"),
        (r"\NewDocumentCommand\part{v}{\input{#1}} \part|a|", "the marks in a.tex would go unchecked"),
        (r"\ExecuteMetaData[a.tex]{tag}", "the marks in a.tex would go unchecked"),
        (r"\includestandalone[width=3cm]{a}", "the marks in a.tex would go unchecked"),
    ],
)
def test_a_file_that_is_not_read_is_an_error(read, text, cause):
    with pytest.raises(InputError, match=f"paper.tex:2: .*{cause}"):
        read("\n" + text, {"a.tex": MARK + DISPLAY})


def test_a_file_that_is_only_shown_is_no_error(read):
    assert read(r"\lstinputlisting{a.tex} \label{a} \includeonly{a}", {"a.tex": MARK + DISPLAY}) == []


def test_a_mark_in_a_package_is_an_error(read):
    (display,) = read(r"\usepackage{mine}", {"mine.sty": r"\input{a}", "a.tex": MARK + DISPLAY})
    assert display.problem.startswith("a.tex:1: ")


@pytest.mark.parametrize(
    ("encoding", "prose"),
    [("shift_jis", "次の不等式が成り立つ。証明は次の表"), ("cp1251", "Следующее неравенство верно всегда")],
)
def test_a_manuscript_in_another_code_page_is_read(read, encoding, prose):
    text = f"\\title{{{prose}}}\n{prose}{MARK}{prose}{DISPLAY}"
    assert [(each.formula, each.title) for each in read(text.encode(encoding))] == [("a=a", prose)]


def test_hypotheses_are_not_lost_in_a_plain_comment(read):
    assert "seems to go on" in read("% rankproof: a > 0;\n% b > 0\n" + DISPLAY)[0].problem


def test_a_mark_is_not_lost_as_an_argument(read):
    with pytest.raises(InputError, match=r"paper\.tex:1: this mark stands between"):
        read(r"\def\both#1#2{\begin{proof}#2\end{proof}} \both" + MARK + "{a}{" + DISPLAY + "}")
