"""``recheck`` opens the reports of every release, and their evidence stands."""

import gzip
from pathlib import Path

from rankproof.results import read_results

STORED = Path(__file__).parents[1] / "stored" / "0.1.0"
SAID = {
    "0.1.0": ["proved (1 claim) is what is now called derived", "Confirmed 2 counterexamples, 1 certificate"],
    "0.2.0": ["Confirmed 1 counterexample"],
}


def test_a_users_report_stands(cli, release):
    report, claims = release / "report" / "results.json", release / "draft.py"
    code, printed = cli("recheck", report, "--claims", claims, "--jobs", 1)
    assert code == 0, printed
    for sentence in SAID[release.name]:
        assert sentence in printed


def test_the_report_on_the_two_papers_stands(cli, monkeypatch):
    """The committed report stands for today's run, which each claim's own test repeats."""
    today = read_results(Path(__file__).parents[2] / "reports" / "results.json")
    monkeypatch.setattr("rankproof.engine.recheck.verify", lambda *_, **__: today)
    code, printed = cli("recheck", STORED / "papers.json")
    assert code == 0, printed
    assert "changed   spwnn.lemma-1.printed: not as stored: its title" in printed


def test_a_report_of_format_2_keeps_its_digests(tmp_path):
    path = tmp_path / "results.json"
    path.write_bytes(gzip.decompress((STORED.with_name("0.2.0") / "papers.json.gz").read_bytes()))
    results = read_results(path)
    assert results.digest == results.fresh_digest()
    assert [paper.contents for paper in results.papers] == [(), ()]
