"""Marks, the cache, workers and single files."""

import json
import os
import subprocess
import sys
from dataclasses import asdict

import pytest

from rankproof.auditing import audit, judging, running
from rankproof.manuscripts.outline import read_outline

BODY = r"""
    Let $y = x - \eta \nabla f(x)$, where $f$ is convex and $\eta > 0$. Then
    \begin{align*}
      \|y - z\|^2 &= \|x - z - \eta \nabla f(x)\|^2 \\
        &= \|x - z\|^2 - \eta \langle \nabla f(x), x - z \rangle + \eta^2 \|\nabla f(x)\|^2 \\
        &\le \|x - z\|^2 - \eta (f(x) - f(z)) + \eta^2 \|\nabla f(x)\|^2.
    \end{align*}
    \section{More} Also \[ (a + b)^2 = a^2 + 2ab + b^2. \]
"""


@pytest.fixture
def asked(monkeypatch):
    questions, judge = [], judging.judge
    monkeypatch.setattr(judging, "judge", lambda question: questions.append(question) or judge(question))
    return questions


def test_only_a_marked_display_is_refuted(steps_of):
    steps = steps_of(r"""
        \[ a^2 + p \ge a + p \]
        % rankproof: a > 0
        \[ (a + 1)^2 = a^2 + 2a + 1 \le a^2 + 1 \]
    """)
    assert [step.status for step in steps] == ["open", "follows", "refuted"]
    assert steps[2].counterexample
    assert [fact.formula for fact in steps[2].facts] == ["a>0"]


def test_a_comment_silences_a_step(last):
    assert last("So\n% rankproof: ignore\n\\[ (a + b)^2 = a^2 + ab + b^2 \\]").status == "assumed"


def test_the_cache_spares_all_but_the_edited_step(outline_of, tmp_path, asked):
    cache = tmp_path / "new" / "cache.json"
    first = audit(outline_of(BODY), cache=cache)
    asked.clear()
    assert audit(outline_of(BODY), cache=cache) == first
    assert not asked
    moved = audit(outline_of("A new line.\n" + BODY.replace("(a + b)^2", "(b + a)^2")), cache=cache)
    assert len(asked) == 1
    assert moved.steps[0].facts[0].line > first.steps[0].facts[0].line


def test_an_edited_fact_is_not_answered_from_the_cache(outline_of, tmp_path):
    cache = tmp_path / "cache.json"
    assert audit(outline_of(BODY), cache=cache).steps[2].status == "follows"
    assert audit(outline_of(BODY.replace("convex", "smooth")), cache=cache).steps[2].status == "open"


@pytest.mark.parametrize(
    "damage", [lambda text: text[:50], lambda text: text.replace('"code": "', '"code": "0')]
)
def test_a_damaged_cache_or_one_of_other_code_is_passed_over(outline_of, tmp_path, damage):
    cache = tmp_path / "cache.json"
    first = audit(outline_of(BODY), cache=cache)
    cache.write_text(damage(cache.read_text().replace('"suspect"', '"follows"')))
    assert audit(outline_of(BODY), cache=cache) == first


def test_a_cache_that_cannot_be_written_costs_nothing(outline_of, tmp_path):
    (tmp_path / "file").write_text("")
    assert audit(outline_of(BODY), cache=tmp_path / "file" / "cache.json").alarms


def test_a_failure_of_the_search_costs_one_step(outline_of, monkeypatch):
    monkeypatch.setattr(judging.suspicion, "repairs", lambda *_: [][0])
    steps = audit(outline_of(BODY)).steps
    assert [step.status for step in steps] == ["follows", "open", "follows", "follows"]
    assert "IndexError" in steps[1].reason


def test_workers_agree_and_import_nothing_from_the_working_folder(outline_of, tmp_path, monkeypatch):
    (tmp_path / "random.py").write_text("raise SystemExit('imported')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(running, "_FEW", 0)
    outline, calls = outline_of(BODY), []
    assert audit(outline, jobs=2, progress=lambda *call: calls.append(call)) == audit(outline)
    assert calls == [(done, 4) for done in range(5)]


def test_another_process_repeats_an_audit_exactly(outline_of, tmp_path):
    expected = json.dumps(asdict(audit(outline_of(BODY))))
    script = (
        "import dataclasses, json, pathlib, sys; from rankproof.auditing import audit;"
        "from rankproof.manuscripts.outline import read_outline;"
        "print(json.dumps(dataclasses.asdict(audit(read_outline(pathlib.Path(sys.argv[1]))))))"
    )
    command = [sys.executable, "-c", script, tmp_path / "main.tex"]
    printed = subprocess.check_output(command, text=True, env=os.environ | {"PYTHONHASHSEED": "7"})
    assert printed.strip() == expected


def test_one_file_is_judged_with_the_context_and_the_suspects_of_all(outline_of, tmp_path):
    (tmp_path / "part.tex").write_text(r"So \[ s - a = b \] and \[ (p + q)^2 - pq = p^2 + q^2. \]")
    outline_of(r"Let $s = a + b$. We have \[ (p + q)^2 = p^2 + pq + q^2. \] \input{part}")
    steps = audit(read_outline(tmp_path / "main.tex"), only="part.tex").steps
    assert [(step.file, step.position, step.status) for step in steps] == [
        ("part.tex", 1, "follows"),
        ("part.tex", 2, "open"),
    ]
    assert steps[0].facts[0].file == "main.tex"
