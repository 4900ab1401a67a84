"""What `verify` says of a wrong display, in the terminal and on the pages."""

from pathlib import Path

from rankproof.results import read_results

MANUSCRIPT = r"""\newcommand{\T}{^\top}
% rankproof: x, y \in \mathbb{R}^n
\begin{align}\label{chain}
  \|x-y\|^2 &= (x-y)\T (x-y) \\
    &= x\T x + 2 x\T y + y\T y
\end{align}
% rankproof: A \in \mathbb{R}^{m \times n}; x \in \mathbb{R}^n
\[ \|A x\|^2 = x\T A A x \label{shapes} \]
"""


def test_the_failing_link_comes_first_and_is_marked_and_repaired(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper.tex").write_text(MANUSCRIPT)
    code, printed = cli("verify", "paper.tex", "--jobs", 1, "--out", "out")
    assert code == 1
    assert "chain: refuted, expected: holds\n  paper.tex:5: link 2 of 2 fails: " in printed
    assert r"Write `- 2 x\T y` for `+ 2 x\T y`." in printed
    assert r"\|A x\|^2 = x\T A\T A x" in printed

    chain, shapes = (claim.evidence[0] for claim in read_results(Path("out/results.json")).claims)
    assert (chain.failing.number, chain.failing.place, shapes.failing) == (2, "paper.tex:5", None)
    assert [repair.proved for repair in (chain.repairs[0], shapes.repairs[0])] == [True, True]

    page, text = (Path("out", name).read_text(encoding="utf-8") for name in ("index.html", "README.md"))
    assert page.index("paper.tex:5") < page.index("paper.tex:3")
    assert '<mrow class="boxed">' in page
    assert page.count("<strong>Repair</strong>") == text.count("**Repair** (proved)") == 2
    assert "`paper.tex:5`: **Link 2 of 2 fails.**" in text
    assert r"\boxed{=}" in text
    assert cli("recheck", "out/results.json", "--jobs", 1)[0] == 0
