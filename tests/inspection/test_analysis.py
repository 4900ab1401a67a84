"""The figures of the commonest networks, against the real torch model and against training."""

import re
from collections import OrderedDict
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Ridge
from torch import nn

from rankproof.inspection.analysis import analyse
from rankproof.inspection.answer import answer
from rankproof.inspection.findings import sections
from rankproof.inspection.inspection import Inspection
from rankproof.inspection.layers import Layer
from rankproof.inspection.stored import stored_text

RNG = np.random.default_rng(0)
X = torch.tensor(RNG.standard_normal((120, 5)) + 0.5).float()
Y = torch.stack([X[:, 0].abs() + X[:, 1], X[:, 2] * X[:, 3], X[:, 4].square()], dim=1) + 1
LABELS = Y.argmax(1)


def trained(*layers, loss=lambda out: (out - Y).square().sum(1).mean()):
    model = nn.Sequential(*layers)
    optimizer = torch.optim.Adam(model.parameters())
    for step in range(300):
        optimizer.param_groups[0]["lr"] = 0.05 * (1 - step / 300)
        optimizer.zero_grad()
        loss(model(X)).backward()
        optimizer.step()
    return model.eval().requires_grad_(False)


def squared_error(outputs):
    return (outputs - Y).square().sum(-1)


def two_dropouts(activation=nn.ReLU, **options):
    body = [nn.Linear(5, 24), activation(), nn.Dropout(0.2), nn.Linear(24, 24), activation(), nn.Dropout(0.1)]
    return trained(*body, nn.Linear(24, 3), **options)


def renamed(model):
    """As a module with a forward of its own names its layers, which says nothing of what is between them."""
    linears = [layer for layer in model if isinstance(layer, nn.Linear)]
    return nn.Sequential(OrderedDict((f"fc{i}", layer) for i, layer in enumerate(linears, 1))).state_dict()


def test_a_linear_network_with_biases_is_never_below_its_optimum(inspect, near_sampled):
    model = trained(nn.Linear(5, 8), nn.Dropout(0.5), nn.Linear(8, 3))
    found, printed = inspect(model.state_dict(), "--keep", 0.5, "--activation", "none", x=X, y=Y)
    assert near_sampled(found.loss.expected, model, X, squared_error)
    assert found.optimum.attainable
    assert found.optimum.loss < found.loss.expected < 1.05 * found.optimum.loss
    assert printed.startswith("What dropout adds\n  In training,")
    assert "paper's terms" not in Path("out/inspection.html").read_text()  # they leave out the biases


@pytest.mark.parametrize(
    "options",
    [
        ("--from-layer", 3, "--keep", 0.75),
        ("--from-layer", 3, "--input-keep", 0.75),
        ("--from-layer", 3, "--keep", 1, "--input-keep", 0.75),
        ("--from-layer", 3, "--keep", 0.75, "--input-keep", 0.75),
        ("--activation", "relu", "--keep", 0.75),
    ],
)
def test_dropout_before_a_linear_head_is_a_ridge_regression(inspect, near_sampled, options):
    model = trained(nn.Linear(5, 16), nn.ReLU(), nn.Dropout(0.25), nn.Linear(16, 3))
    features = model[:2](X).double().numpy()
    found, printed = inspect(model.state_dict(), *options, x=features if 3 in options else X, y=Y)
    plain = model(X)
    assert near_sampled(found.loss.expected, model, X, squared_error)
    assert near_sampled(found.loss.added, model, X, lambda out: (out - plain).square().sum(-1))

    scaled = features / np.maximum(np.sqrt(np.mean(features**2, axis=0)), 1e-300)
    ridge = Ridge(alpha=len(X) / 3).fit(scaled, Y.double().numpy())
    error = np.sum((ridge.predict(scaled) - Y.numpy()) ** 2) / len(X)
    assert found.optimum.plain == pytest.approx(error, rel=1e-5)
    assert found.optimum.loss == pytest.approx(error + np.sum(ridge.coef_**2) / 3, rel=1e-5)
    assert "ridge penalty" in printed
    assert "singular values" not in printed
    assert found.gap_condition is None


@pytest.mark.parametrize(("name", "activation"), [("ReLU", nn.ReLU), ("tanh", nn.Tanh)])
def test_two_dropouts_with_activations_are_sampled(inspect, near_sampled, name, activation):
    model = two_dropouts(activation)
    found, _ = inspect(
        model.state_dict(), "--keep", "0.8,0.9", "--activation", name, "--dropout-after", x=X, y=Y
    )
    assert found.loss.plain == pytest.approx(squared_error(model(X)).mean().item(), rel=1e-4)
    assert near_sampled(found.loss.expected, model, X, squared_error, found.loss.error)
    assert (found.optimum, found.regularizer, found.effect.spectrum, found.rates) == (None, None, None, [])
    assert not Path("out/inspection.svg").exists()


@pytest.mark.parametrize("data", [{}, {"x": X}, {"x": X, "y": Y}])
def test_what_lies_between_the_layers_is_asked_for(inspect, data):
    model = nn.Sequential(nn.Linear(5, 8), nn.Dropout(), nn.Linear(8, 3))
    for state in (model.state_dict(), renamed(model)):
        assert "--activation none" in inspect(state, "--keep", 0.8, **data, refused=True)
    assert not Path("out").exists()


def test_a_module_before_the_first_layer_is_asked_about(inspect, near_sampled):
    model = trained(nn.Dropout(0.3), nn.Linear(5, 8), nn.ReLU(), nn.Dropout(0.2), nn.Linear(8, 3))
    options = ("--keep", 0.8, "--activation", "relu")
    for whole in (model, nn.Sequential(model), nn.Sequential(model[0], nn.Sequential(*model[1:]))):
        assert "--input-keep" in inspect(whole.state_dict(), *options, x=X, y=Y, refused=True)
    assert inspect(model.state_dict(), *options, "--input-keep", 1)[0].sites == {1: 0.8}
    found, _ = inspect(model.state_dict(), *options, "--input-keep", 0.7, x=X, y=Y)
    assert near_sampled(found.loss.expected, model, X, squared_error, found.loss.error)


def test_a_head_that_starts_after_a_module_is_asked_about_too(inspect):
    state = nn.Sequential(*[m for _ in range(3) for m in (nn.Linear(5, 5), nn.Dropout())]).state_dict()
    options = ("--keep", 0.8, "--activation", "none")
    assert "--input-keep" in inspect(state, "--from-layer", 2, *options, refused=True)
    assert inspect({"W1": torch.eye(2), "W2": torch.eye(2)}, *options)[0].sites == {1: 0.8}


def test_an_activation_that_the_data_contradicts_is_queried(inspect):
    _, printed = inspect(two_dropouts().state_dict(), "--keep", 0.8, "--activation", "none", x=X, y=Y)
    assert "Check --activation" in printed


def test_one_rate_goes_only_where_a_sequential_has_room_for_dropout(inspect, near_sampled):
    model = trained(
        nn.Linear(5, 24), nn.ReLU(), nn.Linear(24, 24), nn.ReLU(), nn.Dropout(0.2), nn.Linear(24, 3)
    )
    found, printed = inspect(model.state_dict(), "--keep", 0.8, "--activation", "relu", x=X, y=Y)
    assert near_sampled(found.loss.expected, model, X, squared_error)
    assert "read as --keep 1,0.8" in printed
    assert inspect(model.state_dict(), "--keep", "0.8,0.8", "--activation", "relu")[0].keep == [0.8, 0.8]
    assert "pass --keep 1,0.8" in inspect(renamed(model), "--keep", 0.8, "--activation", "relu")[1]


@pytest.mark.parametrize(("activation", "matters"), [("relu", False), ("tanh", True), ("gelu", True)])
def test_the_order_of_dropout_and_activation_is_asked_where_it_matters(inspect, activation, matters):
    state = nn.Sequential(nn.Linear(5, 8), nn.Dropout(), nn.Tanh(), nn.Linear(8, 3)).state_dict()
    options = "--keep", 0.5, "--activation", activation
    assert ("--dropout-after" in inspect(state, *options, x=X, refused=matters)) == matters
    assert inspect(state, *options, "--dropout-after", x=X)[0].activations == [activation]


def test_the_loss_is_asked_where_the_fit_does_not_show_it(inspect):
    """Small logits, as strong weight decay leaves them, lie nearer to the targets than their softmax does."""
    labels = torch.arange(200) % 10
    x = nn.functional.one_hot(labels).float()
    for weight in (torch.eye(10) - 0.1, 0.01 * torch.randn(10, 10)):
        assert "--loss" in inspect({"weight": weight}, "--keep", 0.8, x=x, y=labels, refused=True)
    assert inspect({"weight": 5 * torch.eye(10)}, "--keep", 0.8, x=x, y=labels)[0].logits
    assert not inspect({"weight": 0.8 * torch.eye(10)}, "--keep", 0.8, x=x, y=labels)[0].logits


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_without_inputs_nothing_is_said_of_the_noise(inspect, depth):
    state = renamed([nn.Linear(5, 5) for _ in range(depth)])
    found, printed = inspect(state, "--keep", 0.8, "--activation", "none")
    for text in (printed, Path("out/inspection.md").read_text()):
        assert set(re.findall(r"[\d.]+%", text)) == {"20%"}  # of the units are dropped
        assert "depends on the inputs" in text
        assert "Noise" not in text
    assert "weights alone" in found.assumption


@pytest.mark.parametrize(("keep", "very_high"), [(0.9, False), (0.7, False), (0.02, True)])
def test_a_rate_that_ruins_the_outputs_is_called_very_high(inspect, keep, very_high):
    model = two_dropouts(loss=lambda out: nn.functional.cross_entropy(out, LABELS))
    for labels in (LABELS, None):
        _, printed = inspect(model.state_dict(), "--keep", keep, "--activation", "relu", x=X, y=labels)
        assert ("The rate is very high" in printed) == very_high
        assert ("less or more" in printed) != very_high


def test_rows_that_earlier_layers_may_know_do_not_decide_for_less_dropout(inspect):
    model = trained(nn.Linear(5, 32), nn.ReLU(), nn.Dropout(0.01), nn.Linear(32, 3))
    _, printed = inspect(model.state_dict(), "--keep", 0.5, "--activation", "relu", x=X, y=Y)
    assert "rows that the network has never seen" in printed
    assert "retrain" not in printed


def test_a_classifier_gets_its_own_loss_and_no_optimum_of_another(inspect, near_sampled):
    model = two_dropouts(loss=lambda out: nn.functional.cross_entropy(out, LABELS))
    found, printed = inspect(model.state_dict(), "--keep", "0.8,0.9", "--activation", "relu", x=X, y=LABELS)
    classes, plain = found.classes, model(X)
    assert classes.cross_entropy == pytest.approx(nn.functional.cross_entropy(plain, LABELS).item(), rel=1e-3)
    assert classes.accuracy == (plain.argmax(1) == LABELS).double().mean()
    assert near_sampled(classes.dropped_accuracy, model, X, lambda out: out.argmax(-1) == LABELS, 0.001)
    assert "squared error from" not in printed


def test_one_output_is_the_logit_of_two_classes(inspect, near_sampled):
    labels = (X[:, :1] > 0.5).float()

    def entropy(out):
        return nn.functional.binary_cross_entropy_with_logits(out, labels.expand_as(out), reduction="none")[
            ..., 0
        ]

    model = trained(nn.Dropout(0.2), nn.Linear(5, 1), loss=lambda out: entropy(out).mean())
    found, printed = inspect(model.state_dict(), "--keep", 0.8, x=X, y=labels)
    assert found.classes.cross_entropy == pytest.approx(entropy(model(X)).mean().item(), rel=1e-4)
    assert near_sampled(found.classes.dropped_cross_entropy, model, X, entropy, 0.001)
    assert "optimum" not in printed + Path("out/inspection.md").read_text().split("## What was read")[0]
    assert "optimum" in inspect(model.state_dict(), "--keep", 0.8, "--loss", "squared", x=X, y=labels)[1]


def test_the_advised_rate_is_better_on_fresh_rows(inspect):
    rng = np.random.default_rng(1)
    x = rng.standard_normal((4060, 40))
    y = x @ rng.standard_normal((40, 4)) + 8 * rng.standard_normal((4060, 4))
    found, printed = inspect(nn.Linear(40, 4).state_dict(), "--keep", 1 - 1e-3, x=x[:60], y=y[:60])
    best = min(found.rates, key=lambda rate: rate.held_out).keep
    assert f"Use Dropout({1 - best:.2g})" in printed
    own, advised = (
        np.mean((Ridge(60 * (1 - keep) / keep).fit(x[:60], y[:60]).predict(x[60:]) - y[60:]) ** 2)
        for keep in (1 - 1e-3, best)
    )
    assert advised < 0.8 * own


def test_centring_a_heads_inputs_gives_the_promised_noise(inspect):
    head = nn.Linear(5, 3).state_dict()
    found, printed = inspect(head, "--keep", 0.5, x=X + 3)
    assert "Subtract each input's mean" in printed
    assert found.effect.least_noise == pytest.approx(
        inspect(head, "--keep", 0.5, x=X - X.mean(0))[0].effect.noise
    )


@given(
    widths=st.lists(st.integers(1, 3), min_size=2, max_size=4),
    rows=st.sampled_from([None, 1, 2, 30]),
    scales=st.tuples(*[st.sampled_from([0, 1e-20, 1, 1e20])] * 3),
    activation=st.sampled_from(["none", "none", "relu"]),
    data=st.data(),
)
def test_degenerate_networks_get_finite_figures_and_whole_sentences(widths, rows, scales, activation, data):
    rng = np.random.default_rng(0)
    layers = [
        Layer(
            str(i),
            str(i),
            scales[0] * rng.standard_normal((b, a)),
            rng.random(b) if data.draw(st.booleans()) else None,
        )
        for i, (a, b) in enumerate(pairwise(widths))
    ]
    first, *keep = (data.draw(st.sampled_from([0.5, 1.0])) for _ in layers)
    x, y = (
        rows and s * rng.standard_normal((rows, w))
        for s, w in zip(scales[1:], (widths[0], widths[-1]), strict=True)
    )
    found = analyse(
        layers, x, y, keep=keep, input_keep=first, activations=[activation] * len(keep), logits=False
    )
    inspection = Inspection("w", [], layers, [], found)
    text = str([*answer([inspection]), *(part.paragraphs for part in sections(inspection))])
    assert not {"nan", "inf", "None"} & set(
        text.replace("table=None, plot=None", "").replace(".", " ").split()
    )
    assert stored_text([inspection])  # it refuses NaN
    if found.optimum:
        assert found.optimum.loss <= found.loss.expected * (1 + 1e-9) + 1e-20 * np.sum(y**2)
    if found.effect and found.effect.least_noise:
        assert found.effect.least_noise <= found.effect.noise * (1 + 1e-9)
