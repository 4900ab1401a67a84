"""verify, recheck, fuzz, list and show on claims files, as their authors would run them."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

HEAD = """\
import os, time
from fractions import Fraction
import sympy as sp
from rankproof import checks, claim, strategies
a, b = sp.symbols("a b")
reals = strategies.reals()
"""
SOUND = """
@claim("mine.square", statement=r"(a+b)^2 = a^2+2ab+b^2", title="A square", mutants={"three": {"k": 3}})
def square(k=2):
    yield checks.identity((a + b) ** 2, a**2 + k * a * b + b**2)
    yield checks.equality(lambda x: (x + 1) ** 2, lambda x: x * x + k * x + 1, over=reals, examples=20)

@claim("mine.grows", statement=r"x \\le x^2", expect="refuted", repair="mine.square")
def grows():
    yield checks.inequality(lambda x: x, lambda x: x * x, over=strategies.rationals(0, 2))

@claim("mine.certified", statement=r"1 \\le 2", uses=["mine.square"])
def certified():
    yield checks.inequality(lambda x: x, 2, at=[Fraction(1)], certificate=True)
"""


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(body):
    Path("mine.py").write_text(HEAD + body, encoding="utf-8")
    return "mine.py"


def stored(folder="rankproof-out"):
    return json.loads(Path(folder, "results.json").read_text(encoding="utf-8"))


def verdicts():
    return {claim["id"]: claim["verdict"] for claim in stored()["claims"]}


def test_a_run_writes_its_views_and_is_the_same_for_any_jobs(cli):
    assert cli("verify", write(SOUND), "--jobs", 1)[0] == 0
    assert verdicts() == {"mine.square": "derived", "mine.grows": "refuted", "mine.certified": "supported"}
    assert cli("verify", "mine.py", "--jobs", 2, "--out", "again")[0] == 0
    for name in ("results.json", "index.html", "README.md"):
        assert Path("again", name).read_bytes() == Path("rankproof-out", name).read_bytes()


def test_the_replay_command_finds_the_same_counterexample(cli):
    cli("verify", write(SOUND), "--seed", 7)
    (evidence,) = stored()["claims"][1]["evidence"]
    whole = stored()
    cli(*shlex.split(evidence["replay"])[1:])
    assert [claim["evidence"] for claim in stored("rankproof-out/replay")["claims"]] == [[evidence]]
    assert stored() == whole


def test_a_claim_brings_along_what_it_uses(cli):
    assert cli("verify", write(SOUND), "certified")[0] == 0
    assert list(verdicts()) == ["mine.square", "mine.certified"]


BROKEN = {
    "false": ("yield checks.identity((a + b) ** 2, a**2 + b**2)", "refuted"),
    "nan": ("yield checks.inequality(lambda x: float('nan'), 1, over=reals)", "error"),
    "crash": ("yield checks.inequality(lambda x: [][0], 1, over=reals)", "error"),
    "exit": ("raise SystemExit(0)", "error"),
    "death": ("yield checks.equality(lambda x: os._exit(0), 1, at=[1])", "error"),
    "not-a-check": ("yield True", "error"),
    "no-case": (
        "yield checks.inequality(0, 1, over=reals, given=lambda x: x > 99, examples=10)",
        "undecided",
    ),
    "no-checks": ("pass", "undecided"),
    "both": ("yield checks.identity(a, a); yield checks.equality(0, 1, at=[1])", "error"),
}


def test_what_is_broken_never_passes_and_stops_nothing_else(cli):
    body = "".join(f"@claim('{id}', statement='x')\ndef _(): {code}\n" for id, (code, _) in BROKEN.items())
    code, printed = cli("verify", write(body + SOUND))
    assert code == 1
    assert {id: verdicts()[id] for id in BROKEN} == {id: verdict for id, (_, verdict) in BROKEN.items()}
    assert verdicts()["mine.square"] == "derived"
    assert "mine.py:12: IndexError" in printed


def test_a_check_that_hangs_is_named_and_the_next_one_still_runs(cli):
    body = """@claim("slow", statement="x", timeout=3)
def slow():
    yield checks.equality(lambda x: time.sleep(1000), 1, at=[1])
    yield checks.equality(1, 1, at=[1])
"""
    code, printed = cli("verify", write(body))
    assert (code, verdicts()) == (1, {"slow": "undecided"})
    assert "mine.py:9: it did not finish" in printed
    assert stored()["claims"][0]["evidence"][1]["outcome"] == "passed"


def test_a_mutant_that_survives_or_only_crashes_fails_the_run(cli):
    body = """@claim("weak", statement="x",
       mutants={"far": {"top": -5}, "near": {"top": 9}, "crash": {"top": None}})
def weak(top=10):
    yield checks.inequality(lambda x: x, lambda x: top + 0, at=[1])
"""
    code, printed = cli("verify", write(body))
    assert code == 1
    assert [mutant["caught"] for mutant in stored()["claims"][0]["mutants"]] == [True, False, False]
    assert "“near” (top = 9) survived" in printed


def declared(arguments):
    return f"@claim({arguments})\ndef _(): yield checks.identity(a, a)\n"


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            declared("'x', statement='x'") * 2,
            "mine.py:9: claim 'x': duplicate id; it is first declared at mine.py:7",
        ),
        (
            declared("'abc', statement='x', uses=['abd']"),
            "mine.py:7: claim 'abc': uses= names the unknown claim 'abd'",
        ),
        (
            declared("'x', statement='x', uses=['y']") + declared("'y', statement='x', uses=['x']"),
            "circular: x → y → x",
        ),
        (declared(r"'x', statement=r'\frac{1}{'"), "mine.py:7: claim 'x': bad LaTeX"),
        (declared(r"'x', statement=r'\nosuch x'"), r"\nosuch is not known"),
        (declared(r"'x', statement='\frac12'"), "raw string"),
        (declared("'x', statement='x', expect='true'"), "mine.py:7: claim 'x': expect='true'"),
        (declared("'x', statement='x', mutants={'m': {'k': 1}}"), "which the function does not take"),
        ("import no_such_module\n", "mine.py:7: ModuleNotFoundError"),
        ("def broken(:\n", "mine.py:7: SyntaxError"),
        ("os._exit(0)\n", "mine.py:1: importing it ended its process"),
        ("", "declares no claims"),
    ],
)
def test_a_faulty_file_is_refused_with_its_line(cli, body, message):
    code, printed = cli("verify", write(body))
    assert code == 2
    assert message in printed
    assert not Path("rankproof-out").exists()


def test_an_unknown_id_gets_the_nearest(cli):
    code, printed = cli("show", write(SOUND), "mine.sqare")
    assert code == 2
    assert "Nearest: mine.square" in printed


def test_list_and_show(cli):
    assert "(expected: refuted" in cli("list", write(SOUND))[1]
    assert "(a+b)^2 = a^2+2ab+b^2" in cli("show", "mine.py", "square")[1]


def test_a_file_of_the_users_is_never_overwritten(cli):
    Path("README.md").write_text("mine")
    code, printed = cli("verify", write(SOUND), "--out", ".")
    assert (code, Path("README.md").read_text()) == (2, "mine")
    assert "not written by rankproof" in printed


def witness(claims, position=1):
    return claims[position]["evidence"][0]["witnesses"][0]


EDITS = {
    "do not break": lambda c: witness(c).update(case={"fraction": [3, 1]}),
    "not the stored value": lambda c: witness(c).update(left=["7"]),
    "edited": lambda c: witness(c).update(shown_left="7"),
    "missing": lambda c: c[1]["evidence"][0].update(witnesses=[]),
    "certificate does not hold": lambda c: witness(c, 2).update(case={"fraction": [3, 1]}),
    "its evidence gives supported": lambda c: c[2].update(verdict="proved"),
    "does not close": lambda c: (c[2].update(verdict="derived"), c[2]["evidence"][0].update(proof=True)),
    "statement is not the claim's": lambda c: c[0].update(statement="1 = 2"),
}


def test_recheck_confirms_a_run_and_rejects_each_edit(cli):
    cli("verify", write(SOUND))
    code, printed = cli("recheck", "rankproof-out/results.json", "--claims", "mine.py")
    assert code == 0
    assert "1 counterexample, 1 certificate, 1 derivation" in printed
    for message, edit in EDITS.items():
        results = stored()
        edit(results["claims"])
        Path("edited.json").write_text(json.dumps(results))
        code, printed = cli("recheck", "edited.json", "--claims", "mine.py")
        assert code == 1
        assert message in printed


def test_recheck_runs_no_file_that_only_the_results_name(cli):
    cli("verify", write(SOUND))
    write("open('ran', 'w')\n" + SOUND)
    code, printed = cli("recheck", "rankproof-out/results.json")
    assert (code, Path("ran").exists()) == (2, False)
    assert "--claims" in printed


@pytest.mark.parametrize(
    ("text", "message"), [("{", "not a results"), ("[]", "not a results"), ('{"format": 99}', "Upgrade")]
)
def test_recheck_names_a_file_that_it_cannot_read(cli, text, message):
    Path("results.json").write_text(text)
    code, printed = cli("recheck", "results.json")
    assert code == 2
    assert message in printed


def test_fuzz_passes_true_claims_and_its_find_replays(cli):
    assert cli("fuzz", write(SOUND), "--seconds", 0.5, "--seed", 0)[0] == 0
    body = "@claim('small', statement='x')\ndef _(): yield checks.inequality(abs, 9, over=reals)\n"
    code, printed = cli("fuzz", write(body), "--seconds", 30, "--seed", 5)
    assert code == 1
    assert cli(*shlex.split(printed.partition("replay: rankproof ")[2].splitlines()[0]))[0] == 1


def test_pytest_runs_the_same_file():
    write(SOUND + "@claim('mine.false', statement='x')\ndef _(): yield checks.identity(a, b)\n")
    done = subprocess.run([sys.executable, "-m", "pytest", "mine.py", "-v"], capture_output=True, text=True)
    assert "1 failed, 3 passed" in done.stdout
    assert "mine.py::mine.square PASSED" in done.stdout
    assert "mine.false: refuted, expected: holds" in done.stdout
