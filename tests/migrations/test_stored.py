"""What each release stored opens whole. `tests/stored/freeze.py` wrote the files."""

import gzip
import json
import pickle
import shutil

import numpy as np
import pytest

from rankproof.errors import InputError
from rankproof.io.outputs import MANIFEST, write_outputs
from rankproof.io.ratings.models import load_model
from rankproof.results import read_results

MIGRATED = {
    "0.1.0": {(".format", 1, 3), (".claims.verdict", "proved", "derived")},
    "0.2.0": {(".format", 2, 3)},
}


@pytest.fixture
def expected(release):
    return json.loads((release / "expected.json").read_bytes())


@pytest.fixture
def papers(release, tmp_path):
    """The results.json of the two papers, which later releases keep compressed."""
    (path,) = release.glob("papers.json*")
    if path.suffix != ".gz":
        return path
    (tmp_path / "papers.json").write_bytes(gzip.decompress(path.read_bytes()))
    return tmp_path / "papers.json"


def lost(old, new, path=""):
    """The places at which `new` does not hold what `old` does."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [place for key in old for place in lost(old[key], new.get(key, ...), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for pair in zip(old, new, strict=True) for place in lost(*pair, path)]
    return [] if old == new else [(path, old, new)]


def test_results_keep_every_value_that_no_migration_changes(release, papers):
    for path in (papers, release / "report" / "results.json"):
        old, new = json.loads(path.read_bytes()), json.loads(read_results(path).to_json())
        assert set(lost(old, new)) == MIGRATED.get(release.name, set())


def test_results_know_their_papers_and_tell_experiments_apart(release, papers):
    results = read_results(papers)
    assert [paper.id for paper in results.papers] == ["dropout", "spwnn"]
    assert {claim.id for claim in results.claims if claim.about.empirical} == {
        claim.id for claim in results.claims if ".empirical." in claim.id
    }
    assert results.as_expected
    assert read_results(release / "report" / "results.json").papers == []


def test_a_stored_report_is_replaced_unless_it_was_edited(release, tmp_path):
    ours, edited = (shutil.copytree(release / "report", tmp_path / name) for name in ("ours", "edited"))
    write_outputs(ours, {"results.json": "new"})
    assert (ours / "results.json").read_text() == "new"
    old, new = (json.loads((folder / MANIFEST).read_bytes())["files"] for folder in (edited, ours))
    assert new == old | {"results.json": new["results.json"]}
    (edited / "results.json").write_text("edited")
    with pytest.raises(InputError, match="edited since"):
        write_outputs(edited, {"results.json": "new"})


@pytest.mark.parametrize("name", ["exact", "noisy"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pickled_imputer_fills_as_it_did(release, expected, name):
    imputer = pickle.loads((release / f"imputer-{name}.pickle").read_bytes())
    filled = imputer.transform(np.array(expected[name]["rows"], dtype=float))
    np.testing.assert_allclose(filled, expected[name]["filled"], rtol=1e-9)
    assert imputer.exact_ is (name == "exact")
    assert imputer.get_params()["penalty"] == "spwnn"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_saved_and_a_pickled_rating_model_predict_as_they_did(release, expected):
    saved = load_model(release / "ratings.model")
    pickled = pickle.loads((release / "completer.pickle").read_bytes())
    for model in (saved, pickled):
        predicted = model.predict(expected["ratings"]["pairs"])
        np.testing.assert_allclose(predicted, expected["ratings"]["predicted"], rtol=1e-9)
    assert (saved.get_params(), saved.rank_) == (pickled.get_params(), pickled.rank_)
