"""``list`` and ``show`` are quick because of an index, which counts only for the source it was made from."""

from dataclasses import replace

import pytest

from rankproof.engine import index
from rankproof.engine.loading import load
from rankproof.results import read_results

REFUTED = "dropout.lemma-a1.printed"


@pytest.fixture(autouse=True)
def _no_index(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "SHIPPED", tmp_path / "shipped.json")
    monkeypatch.setattr(index, "_cached", lambda: tmp_path / "cache" / "claims.json")


def test_a_second_command_loads_and_runs_nothing(cli, monkeypatch):
    first = cli("list"), cli("show", REFUTED)
    assert [line.split()[0] for line in first[0][1].splitlines()] == [c.about.id for c in load(None)]
    assert "printed formula: 1/4" in first[1][1]
    monkeypatch.setattr("rankproof.engine.workers._start", None)
    assert (cli("list"), cli("show", REFUTED)) == first


def test_an_index_of_other_source_or_a_damaged_one_is_not_used(cli):
    listed = cli("list")
    cached = read_results(index._cached())
    cached.claims[0].about = replace(cached.claims[0].about, title="An older title")
    index.SHIPPED.write_text(cached.to_json(), encoding="utf-8")
    assert "An older title" in cli("list")[1]
    index.SHIPPED.write_text(replace(cached, environment={"source": "0"}).to_json(), encoding="utf-8")
    index._cached().write_bytes(index._cached().read_bytes()[:5000])
    assert cli("list") == listed


def test_the_digest_follows_the_source(tmp_path, monkeypatch):
    monkeypatch.setattr(index, "PACKAGE", tmp_path)
    (claims := tmp_path / "papers" / "lemma.py").parent.mkdir()
    digests = []
    for text in (b"a = 1\n", b"a = 1\r\n", b"a = 2\n"):
        claims.write_bytes(text)
        digests.append(index._source_digest.__wrapped__())
    assert digests[0] == digests[1] != digests[2]


def test_a_cache_that_cannot_be_written_stops_nothing(cli, tmp_path):
    (tmp_path / "cache").write_text("a file, where the folder should be")
    assert cli("list", REFUTED)[0] == 0


def test_show_finds_the_counterexample_of_a_users_claim(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "from rankproof import checks, claim\n"
        "@claim('half', statement='x = 1', expect='refuted')\n"
        "def half(): yield checks.equality(lambda x: x, 1, at=[7])\n"
    )
    assert "case = 7" in cli("show", tmp_path / "mine.py", "half")[1]
