import re
from pathlib import Path

import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch, planted):
    monkeypatch.chdir(tmp_path)
    pd.DataFrame(planted[0], columns=["user", "item"]).assign(rating=planted[1]).to_csv("r.csv", index=False)
    Path("pairs.csv").write_text("user,item\n7,3\n=1+1,<b>\n2.0,9\n7,3\n")


def test_predictions_come_in_the_order_asked_and_again_from_the_saved_model(cli, model):
    code, printed = cli(
        "complete", "ratings", "r.csv", "--predict", "pairs.csv", "--out", "a.csv", "--save", "m"
    )
    assert code == 0
    assert "r.csv: 1,600 ratings" in printed
    assert "choosing settings" in printed
    assert "1 fell back to biases" in printed
    assert re.search(r"spectral weights -[\d.]+, pattern [-+]", printed)
    written = pd.read_csv("a.csv", dtype={"user": str, "item": str})
    assert list(written) == ["user", "item", "prediction"]
    assert written[["user", "item"]].to_numpy().tolist() == [
        ["7", "3"],
        ["'=1+1", "<b>"],
        ["2.0", "9"],
        ["7", "3"],
    ]
    expected = model.predict([(7, 3), ("new", "new"), (2, 9), (7, 3)])
    assert written["prediction"].tolist() == pytest.approx(expected)

    assert cli("complete", "ratings", "m", "--predict", "pairs.csv", "--out", "b.csv")[0] == 0
    assert Path("a.csv").read_bytes() == Path("b.csv").read_bytes()
    code, printed = cli("complete", "ratings", "m", "--holdout", 0.1)
    assert code == 2
    assert "is a saved model" in printed


def test_holdout_resolves_repeats_before_it_splits(cli):
    def errors(name):
        code, printed = cli("complete", "ratings", name, "--holdout", 0.1)
        assert code == 0
        return {name: float(value) for name, value in re.findall(r"  (\w+) +RMSE (\S+)", printed)}, printed

    pd.concat([pd.read_csv("r.csv")] * 2).to_csv("twice.csv", index=False)
    (once, _), (twice, printed) = errors("r.csv"), errors("twice.csv")
    assert once["rankproof"] < once["biases"] < once["mean"]
    assert twice == once
    assert "repeated pairs: 1,600" in printed
    assert "Held out 160 of 1,600 ratings" in printed


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--predict pairs.csv --out r.csv", "would overwrite the input"),
        ("--predict pairs.csv --out ./pairs.csv", "would overwrite the input"),
        ("--save r.csv", "would overwrite the input"),
        ("--predict pairs.csv --out x --save x", "both name"),
        ("--predict pairs.csv --out x.xlsx", "plain CSV"),
        ("--predict pairs.csv", "go together"),
        ("--predict absent.csv --out x.csv", "absent.csv is not a file"),
        ("--holdout 10", "between 0 and 1"),
        ("--holdout nan", "between 0 and 1"),
        ("--holdout 0.00001", "none to test on"),
    ],
)
def test_bad_usage_exits_with_2_and_changes_nothing(cli, options, message):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    code, printed = cli("complete", "ratings", "r.csv", *options.split())
    assert code == 2
    assert message in printed
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_columns_and_separator_settle_a_refusal_and_carry_over_to_a_saved_model(cli):
    frame = pd.read_csv("r.csv").set_axis(["guest", "dish", "marks"], axis="columns").head(90)
    frame.insert(0, "bill", range(90))
    frame.to_csv("odd.txt", sep="~", index=False)
    fit = ["complete", "ratings", "odd.txt", "--save", "m", "--predict", "odd.txt", "--out", "a.csv"]
    assert "--separator" in cli(*fit)[1]
    assert "--columns USER,ITEM,RATING" in cli(*fit, "--separator", "~")[1]
    code, printed = cli(*fit, "--separator", "~", "--columns", "guest, dish, marks")
    assert (code, "; 0 fell back" in printed) == (0, True)
    code, printed = cli("complete", "ratings", "m", *fit[-4:], "--separator", "~")
    assert (code, "(replaced the earlier file); 0 fell back" in printed) == (0, True)


def test_pairs_that_are_mostly_unseen_are_warned_of(cli):
    Path("few.csv").write_text("ann,up,3\nbo,it,4\nann,it,5\n")
    Path("swapped.csv").write_text("up,bo\nit,ann\n")
    printed = cli("complete", "ratings", "few.csv", "--predict", "swapped.csv", "--out", "a.csv")[1]
    assert "warning: most pairs have an unseen user or item" in printed
