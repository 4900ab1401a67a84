import re
import subprocess
import sys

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
    assert "2 on line 3: no number in the row" in printed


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
        (["--out", "in.csv/o.csv"], "takes no new file"),
        (["--out", "o.csv", "--separator", '"'], "cannot split fields"),
        (["--out", "o.csv", "--separator", "~"], "name it with --separator"),
        (["--out", "o.csv", "--fill", "x"], "--fill 'x' is no column"),
        (["--out", "o.csv", "--penalty", "x"], "not one of spwnn"),
    ],
)
def test_bad_options_exit_with_2(cli, small, monkeypatch, options, cause):
    monkeypatch.chdir(small.parent)
    code, printed = cli("complete", "table", small, *options)
    assert (code, cause in printed) == (2, True)
    assert list(small.parent.iterdir()) == [small]


def test_fills_respect_their_columns_and_the_gaps_left_are_listed(cli, tmp_path):
    rng = np.random.default_rng(0)
    size = rng.normal(size=60)
    frame = pd.DataFrame(
        {
            "when": pd.date_range("2024-01-11 10:00", periods=60).strftime("%d %b %Y %H:%M"),
            "customer_id": rng.permutation(60) + 1000,
            "shipped": 20240301 + rng.integers(28, size=60),
            "member": (size > 0).astype(int),
            "visits": (6 + 2 * size).round(),
            "spend": (50 + 10 * size + rng.normal(size=60)).round(2),
        }
    ).astype(object)
    for column in range(6):
        frame.iloc[column::15, column] = None
    lines = frame.to_csv(index=False).splitlines()
    lines[1:1], lines[30:30] = ["North,,,,,"], ["South,,,,,"]
    (tmp_path / "in.csv").write_text("\n".join([*lines, "Source: ONS,,,,,"]))
    code, printed = cli("complete", "table", tmp_path / "in.csv", "--out", tmp_path / "out.csv")
    out = pd.read_csv(tmp_path / "out.csv", dtype=str)
    assert (code, "with 12 cells filled" in printed) == (0, True)
    assert out.isna().sum().tolist() == [4, 4 + 3, 4 + 3, 3, 3, 3]
    assert set(out["member"].dropna()) == {"0", "1"}
    assert out["visits"].dropna().astype(float).mod(1).eq(0).all()
    for reason in (
        "4 in 'when': text",
        "4 in 'customer_id': ids",
        "4 in 'shipped': dates",
        "line 2, line 31",
    ):
        assert reason in printed


def test_the_held_out_error_is_not_passed_off_for_a_missing_half(cli, tmp_path, noisy):
    frame = noisy[0].sort_values("c0", ignore_index=True)
    frame.loc[:299, "c0"] = None
    frame.to_csv(tmp_path / "in.csv", index=False)
    printed = cli("complete", "table", tmp_path / "in.csv", "--out", tmp_path / "out.csv")[1]
    assert "warning: The held-out error is no guide to column 'c0'" in printed


def test_replacing_a_file_is_said(cli, small):
    said = ["replaced" in cli("complete", "table", small, "--out", small.with_name("o.csv"))[1] for _ in "12"]
    assert said == [False, True]


def test_only_a_file_that_the_command_wrote_is_replaced(cli, small):
    out = small.with_name("o.csv")
    out.touch()  # an empty file has nothing to lose
    assert cli("complete", "table", small, "--out", out)[0] == 0
    for path in (out, small.with_name("other.csv")):
        path.write_text("a year of work")
        code, printed = cli("complete", "table", small, "--out", path)
        assert (code, "was not written by rankproof" in printed) == (2, True)
        assert path.read_text() == "a year of work"
    assert len(list(small.parent.iterdir())) == 3


@pytest.fixture
def fill(cli, tmp_path):
    def run(frame, *options):
        frame.to_csv(tmp_path / "in.csv", index=False)
        code, printed = cli("complete", "table", tmp_path / "in.csv", "--out", tmp_path / "out.csv", *options)
        assert code == 0, printed
        return pd.read_csv(tmp_path / "out.csv"), printed

    return run


def test_a_column_that_nothing_predicts_keeps_its_gaps(fill, noisy):
    frame = noisy[0].assign(c0=np.random.default_rng(1).integers(1, 7, 600)).mask(noisy[1])
    out, printed = fill(frame)
    assert out.isna().sum().tolist() == [noisy[1][:, 0].sum()] + [0] * 11
    assert re.search(rf"{noisy[1][:, 0].sum()} in 'c0'.*no better than the mean; --guess", printed)
    assert f"with {noisy[1][:, 1:].sum()} cells filled" in printed
    assert "warning" not in printed
    for options in (["--guess"], ["--fill", "c0"]):
        assert fill(frame, *options)[0].notna().all(axis=None)


def test_an_exact_table_keeps_just_the_gaps_that_could_hold_anything(fill):
    rng = np.random.default_rng(0)
    truth = pd.DataFrame(rng.normal(size=(40, 3)) @ rng.normal(size=(3, 12))).add_prefix("c")
    frame = truth.mask(rng.random(truth.shape) < 0.05)
    frame.iloc[7, 2:] = None
    out, printed = fill(frame)
    assert out.iloc[7].isna().equals(frame.iloc[7].isna())
    np.testing.assert_allclose(out.drop(7), truth.drop(7), atol=1e-7)
    assert "on line 9: too few numbers" in printed


def test_two_noisy_tables_that_share_no_row_or_column_do_not_fill_each_other(fill, noisy):
    frame = noisy[0].mask(noisy[1])
    frame.iloc[:300, 6:] = frame.iloc[300:, :6] = None
    left = fill(frame)[0].isna().to_numpy()
    assert left[:300, 6:].all()
    assert left[300:, :6].all()
    assert left[:300, :6].mean() < 0.01


@pytest.mark.skipif(sys.platform == "win32", reason="needs /dev/stdout")
def test_standard_output_carries_the_table_alone(small):
    command = [sys.executable, "-m", "rankproof", "complete", "table", small, "--out", "/dev/stdout"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == TEXT.format(4, 4)


def test_running_out_of_memory_is_an_error_and_no_traceback(cli, small, monkeypatch):
    monkeypatch.setattr("rankproof.io.tables.files.read_table", lambda *_: np.empty(2**55))
    code, printed = cli("complete", "table", small, "--holdout", 0.1)
    assert (code, "the memory ran out" in printed) == (2, True)


@pytest.mark.parametrize("name", ["Muñoz".encode("cp1252"), "Łódź".encode("cp1250"), b"\xfb\xfc\x8b\xb4"])
def test_text_comes_back_in_its_own_bytes(cli, tmp_path, name):
    """The last name is Japanese. Its code page has two spellings of one character."""
    text = b"who,a,b,c\r\nN1,1,2,3\r\n%bN2,2,%b,6\r\nN3,3,6,9\r\nN4,4,8,12"
    text = text.replace(b"N", name)
    (tmp_path / "in.csv").write_bytes(text % (b"=", b""))
    assert cli("complete", "table", tmp_path / "in.csv", "--out", tmp_path / "out.csv")[0] == 0
    assert (tmp_path / "out.csv").read_bytes() == text % (b"'=", b"4")


@pytest.mark.parametrize("option", [("--out", "out.csv"), ("--holdout", 0.1)])
def test_a_fit_that_is_cut_short_is_refused(cli, tmp_path, monkeypatch, noisy, option):
    monkeypatch.chdir(tmp_path)
    noisy[0].mask(noisy[1])[:60].to_csv("in.csv")
    code, printed = cli("complete", "table", "in.csv", *option, "--max-iter", 1)
    assert (code, "--max-iter 300" in printed) == (2, True)
    assert not (tmp_path / "out.csv").exists()
