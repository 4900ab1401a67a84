import re
from pathlib import Path

import numpy as np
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


def predict(cli, ratings, pairs, *options):
    Path("few.csv").write_text(ratings, encoding="utf-8")
    Path("asked.csv").write_text(pairs, encoding="utf-8")
    return cli("complete", "ratings", "few.csv", "--predict", "asked.csv", "--out", "a.csv", *options)


FEW = "ann,Toy Story,3\nbo,It,4\nann,It,5\n"
NUMBERED = "".join(f"{n % 5},{n % 9},{1 + n % 4}\n" for n in range(45))


@pytest.mark.parametrize(
    ("ratings", "pairs", "cause"),
    [
        (FEW, "Toy Story,bo\nIt,ann\n", "items where the users should be"),
        (FEW, "user,item\nToy Story,bo\nIt,ann\n", "items where the users should be"),
        (NUMBERED, "1,2\n8,3\n2,2\n7,0\n", "items where the users should be"),
        (FEW, "ann,IT\nbo,TOY STORY\n", "letter case"),
        (NUMBERED, "01,2\n02,3\n", "leading zeros"),
        (FEW, "".join(f"{n},{n + 50}\n" for n in range(12)), "none of its 12 users"),
        (FEW, "".join(f"ann,{n}\n" for n in range(12)), "none of its 12 items"),
    ],
)
def test_pairs_that_miss_the_ratings_by_a_slip_are_refused(cli, ratings, pairs, cause):
    code, printed = predict(cli, ratings, pairs, "--save", "m")
    assert (code, cause in printed) == (2, True)
    assert not Path("a.csv").exists()
    assert not Path("m").exists()


@pytest.mark.parametrize(
    ("ratings", "pairs", "unseen"),
    [
        (FEW, "item,user\nToy Story,bo\nIt,ann\n", 0),
        (FEW, "cy,Toy Story\ncy,It\n", 2),
        (NUMBERED, "user,item\n8,3\n7,0\n", 2),
    ],
)
def test_a_header_settles_the_order_and_new_users_fall_back(cli, ratings, pairs, unseen):
    code, printed = predict(cli, ratings, pairs)
    assert (code, f"; {unseen} fell back" in printed) == (0, True)


@pytest.mark.parametrize("space", ["\u00a0", "\u202f", "  ", " \u200b"])
def test_ids_that_look_the_same_are_one(cli, space):
    _, printed = predict(cli, f"{FEW}ann,Toy{space}Story,2\n", f"bo,Toy{space}Story\nbo,Toy Story\n")
    assert "2 users, 2 items" in printed
    assert "repeated pairs: 1" in printed
    assert "; 0 fell back" in printed
    assert pd.read_csv("a.csv")["prediction"].nunique() == 1


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.integers(1, 6, (40, 3)),
        lambda rng: rng.integers(1, 11, (40, 3)),
        lambda rng: rng.integers(0, 101, (400, 3)),
        lambda rng: rng.normal([5, 50, 500], 1, (40, 3)).round(2),
        lambda rng: rng.normal([40, 170, 70], 10, (40, 3)).round(),
        lambda rng: np.c_[np.arange(40), rng.integers(1, 6, (40, 2))],
    ],
)
def test_a_matrix_of_three_columns_is_refused_until_they_are_named(cli, draw):
    np.savetxt("m.csv", draw(np.random.default_rng(0)), "%g", ",")
    code, printed = cli("complete", "ratings", "m.csv")
    assert (code, "like a matrix" in printed, "--columns" in printed) == (2, True, True)
    assert cli("complete", "ratings", "m.csv", "--columns", "1,2,3")[0] == 0


@pytest.mark.parametrize(("users", "items", "rows"), [(5, 5, 18), (900, 1600, 30), (12, 8, 60), (3, 90, 80)])
def test_few_ratings_without_a_header_are_no_matrix(cli, users, items, rows):
    rng = np.random.default_rng(0)
    pairs = np.divmod(rng.choice(users * items, rows, replace=False), items)
    np.savetxt("m.csv", np.c_[*pairs, rng.integers(5, size=rows)] + 1, "%d", ",")
    assert cli("complete", "ratings", "m.csv")[0] == 0


@pytest.mark.parametrize("mark", ["99", "-1", "-999"])
def test_a_mark_of_no_rating_is_asked_about(cli, mark):
    ratings = NUMBERED + "".join(f"{n},20,{mark}\n" for n in range(4))
    assert f"pass --missing {mark}." in predict(cli, ratings, "1,2\n")[1]
    assert "Fitted all 45" in predict(cli, ratings, "1,2\n", "--missing", mark)[1]
    assert "Fitted all 49" in predict(cli, ratings, "1,2\n", "--missing", "none")[1]


@pytest.mark.parametrize("options", ["--save mine", "--predict pairs.csv --out mine"])
def test_a_file_of_the_user_s_is_not_replaced(cli, options):
    Path("mine").write_text("a year of work")
    code, printed = cli("complete", "ratings", "r.csv", *options.split())
    assert (code, "was not written by rankproof" in printed) == (2, True)
    assert Path("mine").read_text() == "a year of work"


def test_a_fit_that_is_cut_short_is_refused(cli, monkeypatch):
    monkeypatch.setattr("rankproof.cli.complete_ratings._MOST_SWEEPS", 1)
    code, printed = cli("complete", "ratings", "r.csv", "--save", "m")
    assert (code, "did not converge" in printed) == (2, True)
    assert not Path("m").exists()
