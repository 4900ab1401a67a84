import json
import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from torch import nn

from rankproof.inspection import read_inspection
from rankproof.numerics import dropout_regularizer, equalized_network, expected_dropout_loss

X = np.random.default_rng(0).standard_normal((12, 4)).round(3)
LABELS = np.arange(12) % 3
DATA = ("--inputs", "x.npy", "--targets", "y.npy")


@pytest.fixture
def model(tmp_path, monkeypatch):
    """A network with biases, saved in the working folder beside its data."""
    monkeypatch.chdir(tmp_path)
    torch.manual_seed(0)
    layers = [nn.Linear(4, 5), nn.Dropout(0.2), nn.Linear(5, 4), nn.Dropout(0.5), nn.Linear(4, 3)]
    network = nn.Sequential(*layers).double().requires_grad_(False)
    torch.save(network.state_dict(), "w.pt")
    np.save("x.npy", X)
    np.save("y.npy", LABELS)
    return network


@pytest.fixture
def inspect(cli, model):
    def run(*arguments):
        code, printed = cli("inspect", "--activation", "none", "--loss", "squared", *arguments)
        assert code == 0, printed
        return json.loads(Path("rankproof-out/inspection.json").read_text())

    return run


def test_figures_are_the_librarys(inspect, model):
    found = inspect("w.pt", "--keep", "0.8,0.5", *DATA)
    weights = [layer.weight for layer in model[::2]]
    assert found["format"] == 2
    assert found["regularizer"] == pytest.approx(dropout_regularizer(weights, X.T @ X / 12, keep=[0.8, 0.5]))
    assert found["loss"]["expected"] == pytest.approx(expected_dropout_loss(model, X, np.eye(3)[LABELS]))
    assert found["bound"] == pytest.approx(sum(order["bound"] for order in found["sub_regularizers"]))
    for order in found["sub_regularizers"]:
        assert order["value"] / order["bound"] - 1 == pytest.approx(order["gap"])
    assert found["effect"]["noise"] == found["loss"]["added"] == pytest.approx(sum(found["effect"]["sites"]))
    assert not found["gap_condition"]["met"]
    assert not found["optimum"]["attainable"]


def test_the_optimum_of_theorem_2_7_is_recognized(inspect):
    # Widths (2, 2) at keep ½ have ν = 5/4, so the top singular value 9 shrinks to 4.
    np.savez("w.npz", *equalized_network(np.diag([4, 0]), [2, 2]))
    np.save("x.npy", np.eye(2) * 2**0.5)
    np.save("y.npy", np.diag([9, 1]) * 2**0.5)
    found = inspect("w.npz", "--keep", 0.5, *DATA)
    assert found["gap_condition"] == {"gap": pytest.approx(8), "needed": pytest.approx(0.8), "met": True}
    assert found["equalization_gap"] == pytest.approx(0)
    assert found["optimum"]["spectrum"] == pytest.approx([*found["spectrum"], 0])
    assert found["loss"]["expected"] == pytest.approx(found["optimum"]["loss"]) == pytest.approx(46)


def test_a_head_with_dropout_on_its_features(inspect, model):
    found = inspect("w.pt", "--keep", 0.5, "--from-layer", 4, "--input-keep", 0.5, *DATA)
    assert found["loss"]["expected"] == pytest.approx(expected_dropout_loss(model[3:], X, np.eye(3)[LABELS]))
    assert found["left_out"] == ["0.weight", "0.bias", "2.weight", "2.bias"]


def test_weights_alone_and_degenerate_networks_get_a_report(inspect):
    assert inspect("w.pt", "--keep", 0.5)["loss"] is None
    assert inspect("w.pt", "--keep", 1, *DATA)["regularizer"] == 0
    np.savez("cancels.npz", [[1.0], [1.0]], [[1.0, -1.0]])
    found = inspect("cancels.npz", "--keep", 0.5)
    assert (found["regularizer"], found["bound"], found["equalization_gap"]) == (2, 0, None)


@pytest.mark.parametrize(
    "save",
    [
        lambda path, rows: np.savetxt(path, rows, delimiter=","),
        lambda path, rows: np.savetxt(path, rows),
        lambda path, rows: pd.DataFrame(rows).add_prefix("x").to_csv(path, index=False),
        lambda path, rows: pd.DataFrame(rows).add_prefix("x").to_csv(path, sep=";", decimal=","),
        lambda path, rows: pd.DataFrame(rows).to_csv(path, index=False),
        lambda path, rows: pd.DataFrame(rows).to_csv(path),
    ],
)
def test_tables_give_the_result_of_npy(inspect, save):
    save("x.csv", X)
    save("y.csv", LABELS)
    found = inspect("w.pt", "--keep", 0.5, "--inputs", "x.csv", "--targets", "y.csv")
    assert found["loss"] == pytest.approx(inspect("w.pt", "--keep", 0.5, *DATA)["loss"])


def test_pages_open_with_the_answer_stay_offline_and_keep_names_as_text(inspect):
    np.savez("w.npz", **{"<b>|1.weight": np.eye(2), "<b>|2.weight": np.eye(2)})
    inspect("w.npz", "--keep", 0.5)
    for name in ("inspection.html", "inspection.md"):
        text = Path("rankproof-out", name).read_text()
        assert (
            text.index("What dropout adds")
            < text.index("What you might change")
            < text.index("regularizer R")
        )
        assert ("&lt;b" if name.endswith("html") else r"\<b\>") in text
        assert "<b>" not in text
        assert not re.search(r"(src|href)=.http|<script|<link", text)


@pytest.mark.parametrize(
    ("arguments", "arrays", "message"),
    [
        (("--keep", 0), {}, "--keep: keep=0.0"),
        (("--keep", "half"), {}, "--keep 'half'"),
        (("--keep", "0.5,0.5,0.5"), {}, "3 rates for 2 hidden"),
        (("--targets", "y.npy"), {}, "--targets needs --inputs"),
        (("--activation", "mish"), {}, "--activation 'mish' is none of"),
        (("--activation", "relu,relu,relu"), {}, "3 activations for 2 hidden"),
        (("--loss", "hinge"), {}, "--loss 'hinge'"),
        (("--loss", "cross-entropy"), {}, "class labels"),
        (("--inputs", "absent.npy"), {}, "absent.npy"),
        (DATA, {"x.npy": X.T}, "12 columns"),
        (DATA, {"x.npy": np.where(X[2, 1] == X, np.nan, X)}, "row 3, column 2"),
        (DATA, {"x.npy": X * 1e200}, "overflows"),
        (DATA, {"x.npy": X.astype(object)}, "not a complete .npy file of numbers"),
        (DATA, {"y.npy": LABELS[1:]}, "11 rows"),
        (DATA, {"y.npy": LABELS + 1}, "row 3 of the data holds 3"),
        (DATA, {"y.npy": X}, "4 columns"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(cli, model, arguments, arrays, message):
    for name, values in arrays.items():
        np.save(name, values)
    code, printed = cli("inspect", "w.pt", "--keep", 0.5, "--activation", "none", *arguments)
    assert code == 2
    assert message in printed
    assert not Path("rankproof-out").exists()


def test_a_bad_cell_is_named_without_another_commands_options(cli, model):
    Path("x.csv").write_text("1,2,3,4\n5,x,7,8\n1,1,1,1\n")
    code, printed = cli("inspect", "w.pt", "--keep", 0.5, "--activation", "none", "--inputs", "x.csv")
    assert code == 2
    assert "line 2, column 2: 'x'" in printed
    assert "--" not in printed


def test_a_layer_past_the_limit_is_refused(cli, model):
    np.savez("wide.npz", np.ones((1, 4097)))
    code, printed = cli("inspect", "wide.npz", "--keep", 0.5)
    assert code == 2
    assert "limit is 4096" in printed


def test_a_users_file_is_not_overwritten(cli, model):
    Path("inspection.md").write_text("mine")
    assert cli("inspect", "w.pt", "--keep", 0.5, "--activation", "none", "--out", ".")[0] == 2
    assert Path("inspection.md").read_text() == "mine"


def test_the_digits_example_reaches_the_predicted_optimum(tmp_path, monkeypatch, cli):
    monkeypatch.setattr("subprocess.run", lambda command, check: cli(*command[3:]))
    runpy.run_path(str(Path(__file__).parents[2] / "examples/digits_network.py"))["main"](tmp_path)
    linear, head, usual = (
        read_inspection(tmp_path / name / "inspection.json")[0] for name in ("linear", "head", "usual")
    )
    for result in (linear, head):
        assert result.optimum.loss <= result.loss.expected < 1.01 * result.optimum.loss
        assert not result.logits
    assert usual.logits
    assert usual.optimum is None
