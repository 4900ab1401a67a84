import re

import numpy as np
import pandas as pd
import pytest

TEXT = "shop;a;b;c\nx;1,5;3;4,5\ny;2;{};6\nz;3;6;9\nw;{};8;12\n"


@pytest.fixture
def small(tmp_path):
    (tmp_path / "in.csv").write_text(TEXT.format("", "NA"))
    return tmp_path / "in.csv"


@pytest.fixture
def noisy():
    rng = np.random.default_rng(0)
    truth = (rng.normal(size=(600, 2)) @ rng.normal(size=(2, 12)) + 0.1 * rng.normal(size=(600, 12))) * 100
    return pd.DataFrame(truth).add_prefix("c"), rng.random(truth.shape) < 0.1


def test_the_file_comes_back_with_its_gaps_filled(cli, small):
    code, printed = cli("complete", "table", small, "--out", small.with_name("new") / "out.csv")
    assert code == 0
    assert (small.with_name("new") / "out.csv").read_text() == TEXT.format(4, 4)
    for part in (
        "semicolons; decimal comma",
        "labels 'shop'",
        "Exact rank 1",
        "2 cells filled",
        "writing ...",
    ):
        assert part in printed


def test_a_workbook_is_filled(cli, tmp_path, noisy):
    truth, hidden = noisy
    truth.mask(hidden).to_excel(tmp_path / "in.xlsx")
    code, printed = cli("complete", "table", tmp_path / "in.xlsx", "--out", tmp_path / "out.xlsx")
    errors = (pd.read_excel(tmp_path / "out.xlsx", index_col=0) - truth).to_numpy()
    assert (code, "rank about 2" in printed) == (0, True)
    assert np.abs(errors[~hidden]).max() < 1e-12
    assert np.sqrt(np.mean(errors[hidden] ** 2)) < 14


def test_holdout_prints_an_honest_error_beside_its_rivals(cli, tmp_path, noisy):
    noisy[0].to_csv(tmp_path / "in.csv")
    code, printed = cli("complete", "table", tmp_path / "in.csv", "--holdout", 0.1)
    ours, means, biases = map(float, re.findall(r"^  [a-z ]+ ([\d.]+) ", printed, re.MULTILINE))
    assert (code, "720 hidden cells" in printed) == (0, True)
    assert 9 < ours < 14 < 100 < min(means, biases)


def test_warnings_name_lines_and_columns(cli, tmp_path):
    (tmp_path / "in.csv").write_text("n,a,a,none\nx,1,2,\ny,,,\nz,3,6,\nw,4,8,\n")
    code, printed = cli("complete", "table", tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    assert code == 0
    assert "nothing is seen in 'none'" in printed
    assert "determine row 'line 3'" in printed


@pytest.mark.parametrize("link", [None, "symlink_to", "hardlink_to"])
def test_the_input_is_never_overwritten(cli, small, link):
    out = small.with_name("alias.csv") if link else small
    if link:
        getattr(out, link)(small)
    code, printed = cli("complete", "table", small, "--out", out)
    assert (code, "would overwrite the input" in printed) == (2, True)
    assert small.read_text() == TEXT.format("", "NA")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([], "give --out"),
        (["--holdout", 10], "between 0 and 1"),
        (["--holdout", 0.01], "none to hide"),
        (["--out", "o.xlsx"], "must end in .csv"),
        (["--out", "."], "is a folder"),
        (["--out", "o.csv", "--penalty", "x"], "not one of spwnn"),
    ],
)
def test_bad_options_exit_with_2(cli, small, monkeypatch, options, cause):
    monkeypatch.chdir(small.parent)
    code, printed = cli("complete", "table", small, *options)
    assert (code, cause in printed) == (2, True)
    assert list(small.parent.iterdir()) == [small]
