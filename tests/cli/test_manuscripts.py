"""The commands on a manuscript, and `check --out`."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from rankproof import Statement
from rankproof.engine.manuscripts import as_manuscript, read

ROOT = Path(__file__).parents[2]
TRUE = "% rankproof:\n\\[ a^2 \\ge 0 \\label{eq:square} \\]\n"


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(text, name="paper.tex"):
    Path(name).write_text(text, encoding="utf-8")
    return name


def verdicts(folder="rankproof-out"):
    stored = json.loads(Path(folder, "results.json").read_text(encoding="utf-8"))
    return {claim["id"]: claim["verdict"] for claim in stored["claims"]}


def test_the_slip_of_the_example_is_found_as_the_guide_shows(cli):
    shutil.copytree(ROOT / "examples" / "manuscript", ".", dirs_exist_ok=True)
    code, printed = cli("verify", "paper.tex")
    assert code == 1
    assert list(verdicts().values()) == ["proved", "proved", "proved", "refuted"]
    guide = (ROOT / "docs" / "guide" / "manuscripts.md").read_text(encoding="utf-8")
    for line in guide.split("```text\n")[1].split("```")[0].splitlines():
        assert line.partition("…")[0] in printed


def test_what_cannot_be_read_is_reported_and_the_rest_runs(cli):
    bad = [r"\label{<img src=x>} a \le \text{<script>alert(1)</script>} \foo", r"a = \loop"]
    text = "\\def\\loop{\\loop}\n" + "".join(f"% rankproof:\n\\[ {formula} \\]\n" for formula in bad)
    code, printed = cli("verify", write(text + "% rankproof: a > 1; a < 0\n\\[ a = 2 \\]\n" + TRUE))
    assert code == 1
    assert verdicts() == {"img-src-x": "error", "paper:5": "error", "paper:7": "error", "eq:square": "proved"}
    assert r"paper.tex:5: the macro \loop never ends" in printed
    assert "paper.tex:7: its hypotheses contradict each other" in printed
    assert "Traceback" not in printed
    assert "<script>alert" not in Path("rankproof-out/index.html").read_text(encoding="utf-8")
    assert cli("recheck", "rankproof-out/results.json")[0] == 0


def test_list_show_and_fuzz_beside_a_claims_file(cli):
    write(
        "import rankproof\n@rankproof.claim('mine', statement='x', uses=['eq:square'])\ndef f(): ...", "a.py"
    )
    write(TRUE + TRUE.replace("a^2", "a") + TRUE.replace("a^2", r"\foo"))
    code, printed = cli("list", "a.py", "paper.tex")
    assert code == 0
    assert [line.split()[:2] for line in printed.splitlines()] == [
        ["mine"],
        ["eq:square", "unchecked"],
        ["eq:square-2", "unchecked"],
        ["eq:square-3", "unreadable"],
    ]
    assert r"a^{2} \ge 0" in cli("show", "paper.tex", "eq:square")[1]
    assert r"paper.tex:6: \foo is not in the language" in cli("show", "paper.tex", "eq:square-3")[1]
    code, printed = cli("fuzz", "paper.tex", "eq:square-2", "--seconds", 1)
    assert code == 1
    assert "replay: rankproof verify paper.tex eq:square-2" in printed
    assert cli("fuzz", "paper.tex", "eq:square-3", "--seconds", 1)[0] == 1


def test_recheck_finds_the_manuscript_and_sees_that_it_changed(cli, monkeypatch):
    assert cli("verify", write(TRUE))[0] == 0
    monkeypatch.chdir("rankproof-out")
    assert cli("recheck", "results.json")[0] == 0
    write(TRUE.replace("a^2", "a^4"), "../paper.tex")
    code, printed = cli("recheck", "results.json")
    assert code == 1
    assert "its stored statement is not the claim's" in printed
    Path("../paper.tex").unlink()
    assert "paper.tex, which is not here" in cli("recheck", "results.json")[1]


@pytest.mark.skipif(sys.platform == "win32", reason="links need a privilege")
def test_a_link_to_code_is_still_read_as_a_manuscript(cli):
    Path("paper.tex").symlink_to(write("open('ran', 'w')", "code.py"))
    code, printed = cli("verify", "paper.tex")
    assert (code, Path("ran").exists()) == (2, False)
    assert "paper.tex marks no display" in printed


@pytest.mark.parametrize(("formula", "verdict"), [(r"\|A\|_2 \le \|A\|_F", "proved"), ("a^2 > a", "refuted")])
def test_check_stores_what_it_prints_for_recheck(cli, formula, verdict):
    code, printed = cli("check", formula)
    assert list(Path().iterdir()) == []
    assert cli("check", formula, "--out", "out")[0] == code
    assert f"\n{verdict}: " in printed
    assert verdicts("out") == {"statement": verdict}
    Path("out").rename("moved")
    assert cli("recheck", "moved/results.json")[0] == 0


def test_check_writes_nothing_of_a_formula_that_it_cannot_read(cli):
    code, printed = cli("check", "a = 2", "--given", "a > 1", "--given", "a < 0", "--out", "out")
    assert (code, list(Path().glob("out/*"))) == (2, [])
    assert "cannot be read: its hypotheses contradict" in printed


def test_check_does_not_load_the_engine_without_out():
    program = "import sys; from rankproof.cli import app; app(['check', '1 < 2'], standalone_mode=False); "
    program += "sys.exit(any(name.startswith(('pylatexenc', 'rankproof.engine')) for name in sys.modules))"
    assert subprocess.run([sys.executable, "-c", program], capture_output=True).returncode == 0


def test_every_statement_of_the_benchmark_reads_back_from_its_manuscript():
    lines = (ROOT / "benchmarks" / "statements.jsonl").read_text(encoding="utf-8").splitlines()
    statements = [Statement(row["formula"], row["given"]) for row in map(json.loads, lines)]
    statements += [Statement(r"a \le b, c > 0, -a < 1", "c < 2"), Statement(r"\max_i x_i > 0", "x_i > 0")]
    for statement in statements:
        ((about, marked),) = read(Path("statement.tex"), as_manuscript(statement))
        assert marked.claim(about).statement == statement, marked


BESIDE = {
    r"A^\top A \succeq 0, \quad A \succeq 0": "error",
    r"a^2 \ge 0 \qquad a \in [0, 1]": "error",
    r"a^3 > 0, \quad a > 0, \quad b < 0": "error",
    r"a^3 > 0, \quad a > 0": "proved",
    r"a^2 \ge 0 \quad \text{for } a > 0": "proved",
    r"a^2 \ge 0 \qquad (a > 0)": "proved",
    r"\log a \le a - 1, \quad a > 0": "proved",
    r"\log a \le a - 1, \quad a > 1": "error",
    r"|x_i| \le \|x\|_2, \quad i = 1, \dots, n": "proved",
    r"a^3 > 1, \quad a > 0": "refuted",
}


def test_a_relation_beside_a_formula_is_assumed_only_if_it_is_needed(cli):
    _, printed = cli("verify", write("".join(f"% rankproof:\n\\[ {formula} \\]\n" for formula in BESIDE)))
    assert dict(zip(BESIDE, verdicts().values(), strict=True)) == BESIDE
    assert r"paper.tex:2: “A\succeq 0” may be a condition or a second claim" in printed


@pytest.mark.parametrize("start", ["elsewhere", "/"])
def test_a_report_has_the_title_and_no_full_path(cli, tmp_path, monkeypatch, start):
    Path("elsewhere").mkdir()
    paper = tmp_path / write(r"\title[S]{On \emph{Squares} \\ of H\"older\thanks{Funded.}}" + TRUE)
    monkeypatch.chdir(start)
    assert cli("verify", paper, "--out", tmp_path / "out")[0] == 0
    texts = {path.name: path.read_text(encoding="utf-8") for path in (tmp_path / "out").iterdir()}
    assert not [name for name, text in texts.items() if tmp_path.name in text]
    assert "<h1>What holds in “On Squares of Hölder”</h1>" in texts["index.html"]
    assert cli("recheck", tmp_path / "out" / "results.json")[0] == 0


def test_results_outlive_a_fault_in_the_pages_and_the_old_pages_do_not(cli, monkeypatch):
    cli("verify", write(TRUE))
    monkeypatch.setattr("rankproof.report.render", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        cli("verify", write(TRUE.replace("a^2", "a")))
    assert verdicts() == {"eq:square": "refuted"}
    assert [path.name for path in Path("rankproof-out").glob("[!.]*")] == ["results.json"]
