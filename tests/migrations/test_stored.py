"""What release 0.1.0 stored opens whole, and its example still runs. `freeze.py` wrote the files."""

import json
import pickle
import shutil
from pathlib import Path

import numpy as np
import pytest

from rankproof.experiments import store
from rankproof.io.ratings.models import load_model
from rankproof.results import read_results

STORED = Path(__file__).parents[1] / "stored" / "0.1.0"
EXPECTED = json.loads((STORED / "expected.json").read_bytes())


def lost(old, new, path=""):
    """The places at which `new` does not hold what `old` does."""
    if isinstance(old, dict) and isinstance(new, dict):
        return [place for key in old for place in lost(old[key], new.get(key, ...), f"{path}.{key}")]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return [place for pair in zip(old, new, strict=True) for place in lost(*pair, path)]
    return [] if old == new else [(path, old, new)]


@pytest.mark.parametrize("name", ["papers.json", "report/results.json"])
def test_results_keep_every_value_but_the_word_proved(name):
    old, new = json.loads((STORED / name).read_bytes()), json.loads(read_results(STORED / name).to_json())
    assert set(lost(old, new)) == {(".format", 1, 2), (".claims.verdict", "proved", "derived")}


def test_old_results_regain_their_papers_and_tell_experiments_apart():
    results = read_results(STORED / "papers.json")
    assert [paper.id for paper in results.papers] == ["dropout", "spwnn"]
    assert sum(claim.about.empirical for claim in results.claims) == 8
    assert results.as_expected
    assert read_results(STORED / "report" / "results.json").papers == []


def test_a_run_replaces_the_report_that_the_release_wrote(cli, tmp_path):
    out = shutil.copytree(STORED / "report", tmp_path / "report")
    code, printed = cli("verify", STORED / "draft.py", "--out", out, "--jobs", 1)
    assert code == 0, printed
    assert json.loads((out / "results.json").read_bytes())["format"] == 2


@pytest.mark.parametrize("name", ["exact", "noisy"])
@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_pickled_imputer_fills_as_it_did(name):
    imputer = pickle.loads((STORED / f"imputer-{name}.pickle").read_bytes())
    filled = imputer.transform(np.array(EXPECTED[name]["rows"], dtype=float))
    np.testing.assert_allclose(filled, EXPECTED[name]["filled"], rtol=1e-9)
    assert imputer.exact_ is (name == "exact")
    assert imputer.get_params()["penalty"] == "spwnn"


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_a_saved_and_a_pickled_rating_model_predict_as_they_did():
    saved = load_model(STORED / "ratings.model")
    pickled = pickle.loads((STORED / "completer.pickle").read_bytes())
    for model in (saved, pickled):
        predicted = model.predict(EXPECTED["ratings"]["pairs"])
        np.testing.assert_allclose(predicted, EXPECTED["ratings"]["predicted"], rtol=1e-9)
    assert (saved.get_params(), saved.rank_) == (pickled.get_params(), pickled.rank_)


def test_a_stored_run_keeps_its_values():
    (path,) = (STORED / "runs").iterdir()
    (old,), (run,) = json.loads(path.read_bytes())["runs"], store.read(path)
    names = old.keys() - {"function", "code"}  # format 2 names cells and fingerprints code in its own way
    assert {name: getattr(run, name) for name in names} == {name: old[name] for name in names}


def test_the_released_example_still_holds(cli, tmp_path):
    code, printed = cli("verify", STORED / "third_paper.py", "--out", tmp_path)
    assert code == 0, printed
