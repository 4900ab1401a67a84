"""The prose, environments and files of a whole manuscript."""

import pytest

from rankproof.errors import InputError
from rankproof.manuscripts.blocks import Begin, End, Equations, Heading, Prose, Restated
from rankproof.manuscripts.outline import read_outline


def told(block):
    match block:
        case Prose():
            return block.text
        case Begin():
            return block.kind, block.name, block.title and block.title.text, *block.labels
        case Heading():
            return block.level, block.title.text, *block.labels
        case End():
            return "end"
    return type(block)


def test_the_blocks_are_in_the_order_of_the_text(outline):
    style = r"\def\R{\mathbb{R}} \newtheorem{lem}{Key Lemma} \def\lemref#1{\hyperref[#1]{Lemma~\ref{lem:#1}}}"
    found = outline(
        r"""\documentclass{article} \usepackage{mine} \title{On $x$\thanks{All.}} \author{A. Name}
        \newcommand\cvx{convex\xspace} \newenvironment{sproof}{\begin{proof}[Sketch]}{\end{proof}}
        \begin{document} \section{H\"older}\label{sec}
        Let $f$ be \cvx on \ensuremath{\R^n}\footnote{Or $\R$.} \cite[p.~1]{a}. % Not this.

        \begin{lem}[For \(f\)] \label{lem:a} \begin{enumerate}[(a)] \item One. \label{i} \item[B] Two.
        \end{enumerate} \end{lem}
        \begin{sproof} By \lemref{a}, \[ a = b \] \emph{as} \cref{x,y} say. \end{sproof} \end{document}""",
        {"mine.sty": style},
    )
    assert (found.title, found.files, found.problems) == ("On x", ("paper.tex", "mine.sty"), ())
    assert list(map(told, found.blocks)) == [
        (2, "Hölder", "sec"),
        r"Let $f$ be convex on $\mathbb{R}^{n}$ […].",
        ("footnote", "Footnote", None),
        r"Or $\mathbb{R}$.",
        "end",
        ("theorem", "Key Lemma", "For $f$", "lem:a"),
        ("list", "Enumerate", None),
        *(("item", "Item", None, "i"), "One.", "end", ("item", "Item", "B"), "Two.", "end"),
        *("end", "end"),
        ("proof", "Proof", "Sketch"),
        r"By Lemma \ref{lem:a},",
        Equations,
        r"as \ref{x}\ref{y} say.",
        "end",
    ]
    assert found.blocks[1].place.line == 4


def test_a_restated_theorem_stands_again_and_counts_once(outline):
    found = outline(r"\begin{restatable}{lemma}{main}\label{a} \[ a = b \] \end{restatable} \main*")
    *first, again = found.blocks
    assert (told(first[0]), type(again), list(again.blocks)) == (
        ("theorem", "Lemma", None, "a"),
        Restated,
        first,
    )
    assert len(list(found.steps)) == 1


def test_every_environment_ends(outline):
    blocks = outline(r"\begin{proof} \begin{example} a \end{proof} \end{lemma} \begin{remark}").blocks
    assert [block.kind for block in blocks if isinstance(block, End)] == ["example", "proof", "remark"]


@pytest.mark.parametrize(
    ("preamble", "written", "meant"),
    [
        (r"\def\m#1{\csdef{v#1}{\bm{#1}}} \forcsvlist{\m}{x, y}", r"\vy", r"\bm{y}"),
        (
            r"\foreach \x in {A,...,Z}{\expandafter\xdef\csname c\x\endcsname{\noexpand\mathcal{\x}}}",
            r"\cK",
            r"\mathcal{K}",
        ),
        (r"\@for\x:=a,b\do{\expandafter\edef\csname q\x\endcsname{\x}}", r"\qa \qb", "ab"),
        (r"\@ifpackageloaded{unicode-math}{\def\q{a}}{\def\q{b}}", r"\q", "b"),
        (r"\def\draft{1} \ifnum\draft=1 \def\q{a} \else \def\q{b} \fi", r"\q", "a"),
        (r"\def\up#1#2{\raisebox{1pt}{$#1#2$}} \def\T{^{\mathpalette\up\top}}", r"A\T", r"A^{\top}"),
        (r"\def\q{\mathbin{\mathchoice{\odot}{a}{b}{c}}}", r"A \q B", r"A\odot B"),
        (r"\def\q#1{\mkern 1.5mu\overline{\mkern-1.5mu#1}}", r"\smash{\q x}", r"\overline{x}"),
        (r"\def\hat#1{\setbox0\hbox{#1}\kern\wd0}", r"\hat x", r"\hat{x}"),
        (r"\newcommand\q[1][]{x\ifx\relax#1\relax\else_{#1}\fi}", r"\q + \q[i]", "x+x_{i}"),
        (r"\newcommand\q[1]{x\if\relax\detokenize{#1}\relax\else_{#1}\fi}", r"\q{} + \q{i}", "x+x_{i}"),
        (r"\newcommand\q[1]{\ifthenelse{\equal{#1}{}}{a}{#1}}", r"\q{} + \q{b}", "a+b"),
        (r"\def\q{\@ifnextchar[\r{a}} \def\r[#1]{#1}", r"\q + \q[b]", "a+b"),
        (r"\NewDocumentCommand\q{e{_} r()}{\IfValueT{#1}{#1}|#2|}", r"\q_a(f(x)) + \q(y)", "a|f(x)|+|y|"),
        (r"\DeclarePairedDelimiterXPP\q[1]{E}[]{_2}{#1}", r"\q*{x}", r"E\left [x\right ]_{2}"),
        (r"\DeclareMathOperator*{\E}{\mathbb{E}}", r"\E x", r"\mathbb{E}x"),
        (r"\newtoggle{t} \toggletrue{t} \iftoggle{t}{\def\q{a}}{\def\q{b}}", r"\q", "a"),
        (r"\newboolean{t} \ifthenelse{\boolean{t}}{\def\q{a}}{\def\q{b}}", r"\q", "b"),
        (r"\def\({\left(} \def\){\right)}", r"\(a\)", r"\left (a\right )"),
        (r"\newenvironment{row}{[}{]}", r"\begin{row} a \end{row}", "[a]"),
        (r"\usepackage{esdiff}", r"\diffp[2]{f}{x}", r"\frac{\partial^{2}f}{\partial x^{2}}"),
        (r"\usepackage{physics}", r"\pdv{f}{x} \qty(a)", r"\frac{\partial f}{\partial x}(a)"),
        (r"\newcommand{\widebar}[1]{\tilde{#1}}", r"\widebar x", r"\tilde{x}"),
    ],
)
def test_the_macros_of_real_sources_are_expanded(outline, preamble, written, meant):
    found = outline(rf"\makeatletter {preamble} \[ {written} = 0 \]")
    assert ([step.left for step in found.steps], found.problems) == ([meant], ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\input{gone}", "there is no such file"),
        (r"\input{paper}", "is circular"),
        (r"\newcommand{\q}{a", "no } ends"),
        (r"\iffalse", r"no \fi ends"),
        (r"\def\q{\q a} \q", "never ends"),
        ("\\begin{align} a = b\n\nText.", "never closed"),
        (r"\[ a = {b \]", "no } ends"),
        (r"\[ \mine{a = b} \]", r"\mine is not known"),
        (r"\begin{mine} a &= b \end{mine}", "seems to be a display"),
        (r"$\mine$", r"\mine is not known"),
    ],
)
def test_what_cannot_be_read_is_reported_and_the_rest_is_read(outline, text, cause):
    found = outline(f"\n{text}\n\n\\[ c = g \\]")
    assert [(problem.place.line, cause in problem.message) for problem in found.problems] == [(2, True)]
    assert [step.formula for step in found.steps] == ["c = g"]


@pytest.mark.parametrize(
    "text",
    [
        r"\def\[#1\]{\begin{align}#1\end{align}} \[ a &= b \]",
        r"\def\##1\#{\begin{align}#1\end{align}} \# a &= b \#",
        r"\let\[\equation \let\]\endequation \[ a = b \]",
        r"\newenvironment{mine}{\csname align*\endcsname}{\endalign} \begin{mine} a &= b \end{mine}",
        r"\NewEnviron{mine}{\[\begin{split}\BODY\end{split}\]} \begin{mine} a &= b \end{mine}",
        r"$$ \eqalign{a &= b \cr} \eqno(1) $$",
    ],
)
def test_authors_have_their_own_ways_to_open_a_display(outline, text):
    found = outline(text + r" Then $$ c = g $$")
    assert ([step.formula for step in found.steps], found.problems) == (["a = b", "c = g"], ())


def test_an_included_file_that_is_no_text_costs_only_itself(outline):
    found = outline(
        r"\input{plot} $$ a = b $$", {"plot.tex": bytes(range(128, 256)) * 9 + bytes(range(32)) * 99}
    )
    assert [problem.message for problem in found.problems] == ["plot.tex cannot be read: it is not text"]
    assert [step.formula for step in found.steps] == ["a = b"]


def test_a_macro_that_gets_its_argument_late_stops_nothing(outline, read):
    text = "\\def\\q#1{$#1$} \\texttt{\\q}\n% rankproof:\n\\[ a = a \\]"
    assert (outline(text).problems, [display.formula for display in read(text)]) == ((), ["a=a"])


def test_files_are_named_from_the_main_file_and_stamped(outline, tmp_path):
    files = {"text/parts/a.tex": "\n$$ a = b $$", "common.tex": "$$ c = g $$"}
    found = outline(r"\input{parts/a} \input{../common} \input{later}", files, "text/main.tex")
    assert [str(step.place) for step in found.steps] == ["parts/a.tex:2", "../common.tex:1"]
    read_outline(tmp_path / "text/main.tex", stamps := {})
    assert stamps[tmp_path / "text/parts/a.tex"]
    assert stamps[tmp_path / "text/later.tex"] is None


@pytest.mark.parametrize(
    ("text", "name", "cause"),
    [
        ("a" * 5_000_001, "paper.tex", "limit of 5 MB"),
        ("\\[" + "a=" * 1500 + "a\\]", "paper.tex", "more steps than the limit"),
        (r"\def\a{ " * 3000, "paper.tex", "never closed"),
        ("", "paper.tex", "is empty"),
        (b"%PDF-1.5", "paper.pdf", "is no source"),
        (bytes(range(128, 256)) * 9 + bytes(range(32)) * 99, "paper.tex", "is not text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_input_past_a_limit_is_refused(outline, monkeypatch, text, name, cause):
    monkeypatch.setattr("rankproof.manuscripts.writer.MAX_STEPS", 1000)
    with pytest.raises(InputError, match=cause):
        outline(text, name=name)


def test_what_is_remembered_reads_as_it_does_afresh(tmp_path, monkeypatch):
    path, cache = tmp_path / "paper.tex", tmp_path / "cache.json"
    body = "So $\\q$ is\n\\begin{align}\n\\q &= b \\label{x} \\\\\n&< c \\tag{\\ref{y}}\n\\end{align}\n"
    versions = [
        r"\def\q{a}" + body,
        "\\def\\q{a}\n\n\n" + body + body,
        r"\def\q{g}" + body,
        "\\def\\q{a}" + body.replace("\\begin", "% rankproof: ignore\n\\begin"),
        "\\def\\q{a}" + body.replace("is\n", "is\n% rankproof:\n"),
        r"\newif\ifa \def\q{\ifa a\else b\fi}" + body + r"\atrue" + body,
        "\n" + body,
        body,
    ]
    for text in versions:
        path.write_text(text)
        assert read_outline(path, cache=cache) == read_outline(path)
    assert [step.left for step in read_outline(path, cache=cache).steps] == [r"\q", "b"]
    path.write_text(versions[1])
    expected = read_outline(path)
    monkeypatch.setattr("rankproof.manuscripts.document.Body", None)
    assert read_outline(path, cache=cache) == expected
