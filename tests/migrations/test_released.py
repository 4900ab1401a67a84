"""The record of what each release said of the papers matches the reports that it stored."""

import gzip
from pathlib import Path

import pytest

from rankproof.migrations.released import digest_of, was_released
from rankproof.results import read_results

REPORTS = sorted((Path(__file__).parents[1] / "stored").glob("*/papers.json*"))


@pytest.mark.parametrize("report", REPORTS, ids=lambda path: path.parent.name)
def test_every_released_verdict_is_known_and_no_other(report, tmp_path):
    unpacked = gzip.decompress(report.read_bytes()) if report.suffix == ".gz" else report.read_bytes()
    (path := tmp_path / "results.json").write_bytes(unpacked)
    rows = [(c.id, c.verdict, c.about.statement, c.about.hypotheses) for c in read_results(path).claims]
    missing = [digest_of(*row) for row in rows if not was_released(*row)]
    assert not missing, f"add to migrations/released.py: {' '.join(missing)}"
    assert not any(was_released(id, verdict, "1 = 2", given) for id, verdict, _, given in rows)
