import json
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    ("arguments", "code", "said"),
    [
        (["a^2 > a", "--given", "a > 1"], 0, "\nproved: "),
        (["a^2 > a", "--given", "a > 0", "--given", "a < 5", "--seed", "-3"], 1, "\nrefuted: "),
        ([r"\sum_{t=1}^n \frac{1}{t} \le 6", "--seconds", "30"], 1, "\nrefuted: "),
        ([r"\|A\| \ge 0"], 2, "cannot be read: it has two readings"),
        (["AA = A", "--given", r"A \in \mathbb{R}^{2 \times 3}"], 2, "shapes do not conform"),
        (["a = 2", "--given", "a > 1", "--given", "a < 0"], 2, "hypotheses contradict"),
        ([""], 2, "cannot be read"),
        (["a = a", "--seconds", "0"], 2, "--seconds"),
    ],
)
def test_the_exit_code_follows_the_verdict(cli, arguments, code, said):
    stopped, printed = cli("check", *arguments)
    assert (stopped, said in printed, "Traceback" in printed) == (code, True, False), printed


def test_the_reading_comes_first_and_brackets_are_printed_as_they_are(cli):
    code, printed = cli("check", r"\mathbb{E}[b] = t", "--given", r"b \sim \operatorname{Bernoulli}(t)")
    reading, verdict = printed.split("\n\n")[:2]
    assert (code, verdict.partition(":")[0]) == (0, "proved")
    assert reading.startswith(r"read as  \mathbb{E}[b] = t")
    assert "Bernoulli" in reading


@pytest.mark.parametrize(("bound", "edited", "code"), [("1", "0", 0), ("0", "1", 1)])
def test_recheck_holds_the_stored_verdict_to_the_stored_hypotheses(cli, bound, edited, code):
    assert cli("check", "a^2 > a", "--given", f"a > {bound}", "--seed", 7, "--out", "out")[0] == code
    assert json.loads(Path("out/results.json").read_text())["seed"] == 7
    assert Path("out/index.html").is_file()
    assert cli("recheck", "out")[0] == 0
    manuscript = Path("out/statement.tex")
    manuscript.write_text(manuscript.read_text().replace(f"a > {bound}", f"a > {edited}"))
    assert cli("recheck", "out/results.json")[0] == 1


@pytest.mark.parametrize(("start", "end"), [("$", "$"), ("$$", "$$"), (r"\[", r"\]"), (r"\(", r"\) ")])
def test_a_formula_may_be_pasted_with_its_delimiters(cli, start, end):
    pasted = f"{start}a + a = 3 a{end}"
    code, printed = cli("check", pasted, "--given", "$a > 0$", "--format", "json")
    (span,) = json.loads(printed)["edits"][0]["spans"]
    assert (code, pasted[: span["start"]] + span["text"] + pasted[span["end"] :]) == (
        1,
        pasted.replace("3", "2"),
    )


@pytest.mark.parametrize(
    ("command", "target", "advice"),
    [("check", "notes.md", "audit"), ("list", "notes.md", "audit"), ("list", r"a \le b", "check")],
)
def test_the_wrong_command_names_the_right_one(cli, command, target, advice):
    Path("notes.md").write_text("$$a = a$$")
    code, printed = cli(command, target)
    assert (code, f"`rankproof {advice}`" in printed) == (2, True)


def test_a_file_of_the_users_is_not_overwritten(cli):
    Path("statement.tex").write_text("mine")
    code, printed = cli("check", "1 < 2", "--out", ".")
    assert (code, Path("statement.tex").read_text()) == (2, "mine")
    assert "statement.tex" in printed


def test_repairs_are_printed_unless_they_are_declined(cli):
    assert "repair (proved): Write `2 a` for `3 a`.\n  a + a = 2 a\n" in cli("check", "a + a = 3 a")[1]
    assert "repair" not in cli("check", "a + a = 3 a", "--no-repairs")[1]


def test_json_has_the_counterexample_and_the_spans_of_each_repair(cli):
    code, printed = cli("check", "a + a = 3 a", "--format", "json")
    answer = json.loads(printed)
    assert (code, answer["format"], answer["verdict"]) == (1, 1, "refuted")
    assert answer["counterexample"]["values"]["a"] != 0
    assert answer["repairs"][0] == "a + a = 2 a"
    assert answer["edits"][0]["spans"] == [{"start": 8, "end": 9, "text": "2"}]


def test_json_has_the_same_keys_for_a_proof_and_for_what_cannot_be_read(cli):
    proved = json.loads(cli("check", "a + a = 2 a", "--format", "json")[1])
    given = ["--given", r"A \in \mathbb{R}^{2 \times 3}", "--given", r"x \in \mathbb{R}^3"]
    code, printed = cli("check", r"\|A x\|^2 = x^T A A x", *given, "--format", "json")
    unread = json.loads(printed)
    assert (code, unread["verdict"], unread["repairs"][0]) == (2, "unreadable", r"\|A x\|^2 = x^T A^T A x")
    assert (proved["verdict"], bool(proved["proof"]), list(proved)) == ("proved", True, list(unread))
