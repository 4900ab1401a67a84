"""``recheck`` opens the reports of release 0.1.0, and their evidence stands."""

from pathlib import Path

HERE = Path(__file__).parent


def test_a_users_report_stands(cli):
    code, printed = cli("recheck", HERE / "stored/report/results.json", "--claims", HERE / "draft.py")
    assert code == 0, printed
    assert "proved (1 claim) is what is now called derived" in printed
    assert "Confirmed 2 counterexamples, 1 certificate" in printed


def test_the_report_on_the_two_papers_stands(cli):
    code, printed = cli("recheck", HERE / "stored/papers.json")
    assert code == 0, printed
    assert "changed   spwnn.lemma-1.printed: not as stored: its title" in printed
