"""Naming another version excuses neither a false statement nor a missing proof."""

import copy
from dataclasses import replace

import pytest

from rankproof.engine import recheck as engine
from rankproof.engine.catalogue import build_catalogue
from rankproof.engine.runner import verify
from rankproof.results import read_results

PAPER = r"""
% rankproof: a > 0
\[ a^3 + a > 0 \label{cube} \]
% rankproof:
\[ \|A\|_2 \le \|A\|_F \label{norms} \]
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    (path := tmp_path_factory.mktemp("paper") / "paper.tex").write_text(PAPER)
    catalogue = build_catalogue([str(path)])
    return catalogue, verify(catalogue, list(catalogue.entries))


@pytest.fixture
def problems(run, tmp_path, monkeypatch):
    """Those of the first claim, stored by 0.2.0 with these changes and with fresh digests."""
    catalogue, today = run
    monkeypatch.setattr(engine, "verify", lambda *_, **__: today)

    def after(about=(), evidence=(), digest=None, catalogue=catalogue):
        stored = copy.deepcopy(today)
        stored.environment["rankproof"], claim = "0.2.0", stored.claims[0]
        claim.about = replace(claim.about, **dict(about))
        claim.evidence = [replace(claim.evidence[0], **dict(evidence))]
        (path := tmp_path / "results.json").write_text(stored.to_json(), encoding="utf-8")
        stored = read_results(path)
        stored.digest = stored.digest if digest is None else digest
        return " ".join(line for report in engine.recheck(stored, catalogue) for line in report.problems)

    return after


def test_another_typesetting_of_the_same_formula_stands(problems):
    assert not problems({"statement": "a^3+a>0"}, {"decided": r"a^3+a>0 \quad \text{for } a>0"})


def test_an_empty_digest_is_an_edit(problems):
    assert "edited" in problems(digest="")


@pytest.mark.parametrize(
    ("about", "evidence", "cause"),
    [
        ({"statement": "a^3 > a"}, {}, "today it is read as"),
        ({"hypotheses": ""}, {}, "today it is read as"),
        ({"statement": r"\foo > 0"}, {}, "today's reader refuses"),
        ({"statement": "1 = 2", "formal": False}, {}, "not the claim's"),
        ({}, {"certificate": None}, "it is missing"),
        ({}, {"decided": "a^3 > a"}, "the kernel refuses it"),
    ],
)
def test_a_proof_of_something_else_is_rejected(problems, about, evidence, cause):
    assert cause in problems(about, evidence)


def test_the_stored_certificate_is_replayed(problems, run):
    assert "the kernel refuses it" in problems(
        evidence={"certificate": run[1].claims[1].evidence[0].certificate}
    )


def test_a_display_that_is_now_refused_is_not_accepted(problems, tmp_path):
    (path := tmp_path / "paper.tex").write_text(PAPER.replace("a^3", r"\foo"))
    assert "today's reader refuses its formula" in problems(catalogue=build_catalogue([str(path)]))
