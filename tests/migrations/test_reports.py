"""``recheck`` opens the reports of release 0.1.0, and their evidence stands."""

from pathlib import Path

STORED = Path(__file__).parents[1] / "stored" / "0.1.0"


def test_a_users_report_stands(cli):
    code, printed = cli("recheck", STORED / "report/results.json", "--claims", STORED / "draft.py")
    assert code == 0, printed
    assert "proved (1 claim) is what is now called derived" in printed
    assert "Confirmed 2 counterexamples, 1 certificate" in printed


def test_the_report_on_the_two_papers_stands(cli):
    code, printed = cli("recheck", STORED / "papers.json")
    assert code == 0, printed
    assert "changed   spwnn.lemma-1.printed: not as stored: its title" in printed
