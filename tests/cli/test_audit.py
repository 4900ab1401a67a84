"""rankproof audit."""

import json
import zipfile
from pathlib import Path

import pytest

MAIN = (
    "\\newcommand\\sq[1]{(#1)^2}\nLet $a, b \\in \\mathbb{R}$.\n\\[ a + b = b + a \\]\n\\input{parts/one}\n"
)
WRONG = "Then\n\\[ \\sq{a + b} = a^2 + ab + b^2. \\]\n"
RIGHT = WRONG.replace("ab", "2ab")


@pytest.fixture(autouse=True)
def _manuscript(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("text/parts").mkdir(parents=True)
    Path("text/main.tex").write_text(MAIN)
    Path("text/parts/one.tex").write_text(WRONG)


def stored(folder="rankproof-out"):
    return json.loads(Path(folder, "audit.json").read_text())


def test_a_suspect_is_told_with_its_place_and_its_repair(cli, tmp_path):
    code, printed = cli("audit", "text/main.tex")
    assert code == 1
    assert printed.splitlines()[:2] == [
        r"text/parts/one.tex:2: suspect: \sq{a + b} = a^2 + ab + b^2",
        r"  probably meant: \sq{a + b} = a^2 + 2ab + b^2",
    ]
    assert "2 steps: 1 suspect, 1 follows." in printed
    assert [(step["file"], step["line"]) for step in stored()["steps"]] == [
        ("main.tex", 3),
        ("parts/one.tex", 2),
    ]
    cli("audit", tmp_path / "text/main.tex", "--out", "again")
    for name in ("audit.json", "index.html"):
        assert Path("again", name).read_bytes() == Path("rankproof-out", name).read_bytes()


def test_a_repair_that_only_deletes_says_what_it_drops(cli):
    Path("text/parts/one.tex").write_text(RIGHT.replace("b^2", "2b^2"))
    assert "    which drops 2" in cli("audit", "text/main.tex")[1].splitlines()
    assert "This drops <code><mark>2</mark></code>" in Path("rankproof-out/index.html").read_text()


@pytest.mark.parametrize("text", [RIGHT, WRONG.replace("\\]", "\\] % rankproof: ignore")])
def test_a_mended_or_silenced_step_raises_no_alarm(cli, text):
    Path("text/parts/one.tex").write_text(text)
    assert cli("audit", "text/main.tex")[0] == 0


def test_json_and_sarif_are_all_that_is_printed(cli, monkeypatch):
    monkeypatch.setattr("rankproof.cli.common.stderr.quiet", True)
    code, printed = cli("audit", "text/main.tex", "--format", "json")
    assert (code, json.loads(printed)) == (1, stored())
    (result,) = json.loads(cli("audit", Path.cwd() / "text/main.tex", "--format", "sarif")[1])["runs"][0][
        "results"
    ]
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "text/parts/one.tex"


@pytest.mark.parametrize("name", ["text/parts/one.tex", "parts/one.tex", "./parts/one"])
def test_only_one_file_is_judged(cli, name):
    assert cli("audit", "text/main.tex", "--only", name)[0] == 1
    assert [step["file"] for step in stored()["steps"]] == ["parts/one.tex"]


def test_a_step_in_an_archive_is_named_as_there(cli):
    with zipfile.ZipFile("sources.zip", "w") as archive:
        archive.writestr("main.tex", r"\documentclass{article}" + MAIN + r"\input{gone}")
        archive.writestr("parts/one.tex", WRONG)
    code, printed = cli("audit", "sources.zip")
    assert (code, printed.startswith("parts/one.tex:2: suspect")) == (1, True)
    assert r"not read, at main.tex:5: \input names “gone”" in printed


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["gone.tex"], "no such file"),
        (["text"], "is a folder"),
        (["gone.tex", "--watch"], "no such file"),
        (["text/main.tex", "--only", "two.tex"], "main.tex does not include"),
        (["text/main.tex", "--out", "text"], "was not written by rankproof"),
    ],
)
def test_bad_input_exits_with_2_and_destroys_nothing(cli, arguments, cause):
    Path("text/index.html").write_text("Mine.")
    code, printed = cli("audit", *arguments)
    assert (code, cause in printed) == (2, True), printed
    assert (Path("text/index.html").read_text(), Path("rankproof-out").exists()) == ("Mine.", False)


def test_a_terminal_obeys_nothing_in_a_manuscript(cli):
    Path("text/parts/one.tex").write_text("\\input{\x1b[2Jgone}")
    assert "\x1b" not in cli("audit", "text/main.tex")[1]


def test_each_save_is_audited_and_a_broken_one_ends_nothing(cli, monkeypatch):
    main, part = Path("text/main.tex"), Path("text/parts/one.tex")
    rest = [lambda: None] * 3
    saves = iter(
        [main.unlink, *rest, lambda: main.write_text(MAIN), *rest, lambda: part.write_text(RIGHT), *rest]
    )

    def sleep(seconds):
        if (save := next(saves, None)) is None:
            raise KeyboardInterrupt
        save()

    monkeypatch.setattr("rankproof.cli.audit.sleep", sleep)
    code, printed = cli("audit", main, "--watch")
    assert (code, printed.count("1 suspect"), printed.count("0 suspect")) == (0, 2, 1)
    assert "there is no such file" in printed
