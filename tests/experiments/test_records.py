"""The shipped runs of every experiment, and the outputs that derive from them."""

import re
from dataclasses import replace
from pathlib import Path

import pytest

from rankproof.experiments import outputs, registry, scheduling, store
from rankproof.figures import Table

REPORTS = Path(__file__).parents[2] / "reports" / "experiments"
PUBLISHED = sorted(path.stem for path in store.RECORDS.glob("*.json"))


@pytest.mark.parametrize("name", PUBLISHED)
def test_the_published_tables_derive_from_the_shipped_runs(name):
    (experiment,) = registry.named(name)
    for stem, figure in experiment.views(store.published(name)).items():
        if isinstance(figure, Table):
            assert (REPORTS / f"{stem}.csv").read_text(encoding="utf-8") == outputs._csv(figure)
        else:
            assert (REPORTS / f"{stem}.svg").is_file()


@pytest.mark.parametrize("name", PUBLISHED)
def test_every_required_cell_has_a_shipped_run(name):
    (experiment,) = registry.named(name)
    required = {cell.identity for cell in experiment.grid(experiment.protocols[0]) if not cell.optional}
    assert required <= {run.identity for run in store.published(name)}


@pytest.mark.parametrize("name", PUBLISHED)
def test_views_take_any_single_run_even_a_diverged_one(name):
    (experiment,) = registry.named(name)
    for run in store.published(name):
        assert experiment.views([run])
        assert experiment.views([replace(run, status="diverged", result={})])


def test_the_index_links_to_files_that_exist():
    links = re.findall(r"\]\(([^#)]+)\)", (REPORTS / "README.md").read_text(encoding="utf-8"))
    assert links
    assert [link for link in links if not (REPORTS / link).is_file()] == []


def test_a_record_cannot_name_foreign_code():
    with pytest.raises(ValueError, match="not one of rankproof's"):
        replace(store.published("dropout-sampling")[0], function="os:getcwd").cell()


def test_sampled_regularizers_lie_within_their_errors():
    for run in store.published("dropout-sampling"):
        assert abs(run["sampled"] - run["exact"]) < 5 * run["standard_error"] < 0.03 * run["exact"]


@pytest.mark.parametrize("name", ["dropout-spectrum", "dropout-equalization", "dropout-width"])
def test_no_trained_network_beats_the_envelope(name):
    assert all(run["objective"] >= run["envelope_objective"] for run in store.published(name))


def test_a_dropout_cell_repeats_its_record():
    record = next(run for run in store.published("dropout-equalization") if run["method"] == "exact")
    again = scheduling.execute(record.cell())
    assert again["objective"] == pytest.approx(record["objective"], rel=1e-6)
    assert again["gap"] == pytest.approx(record["gap"], rel=1e-2)
