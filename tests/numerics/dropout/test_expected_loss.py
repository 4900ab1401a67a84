import copy
import random
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest
import torch
from torch import nn

from rankproof.numerics import dropout_regularizer, expected_dropout_loss
from rankproof.numerics.dropout.expected_loss import dropout_loss_parts
from rankproof.numerics.dropout.sampling import dropout_network, loss_bound, sample_losses
from rankproof.numerics.dropout.training import dropout_sgd, exact_descent, orthogonal_start


class Residual(nn.Sequential):
    def forward(self, x):
        return x + super().forward(x)


class Squashed(nn.Linear):
    def forward(self, x):
        return super().forward(x).tanh()


def hooked():
    layer = nn.Linear(2, 2)
    layer.register_forward_hook(lambda module, arguments, output: output.relu())
    return layer


def outcomes(layers, x):
    """Every output of a list of layers after its probability, with each mask applied by hand."""
    if not layers:
        yield 1.0, x
        return
    first, *rest = layers
    if type(first) is nn.Sequential:
        yield from outcomes([*first, *rest], x)
    elif isinstance(first, nn.Dropout):
        for bits in product((0, 1), repeat=x[0].numel()):
            chance = (1 - first.p) ** sum(bits) * first.p ** (len(bits) - sum(bits))
            if chance:
                masked = x * torch.tensor(bits).reshape(x.shape[1:]) / ((1 - first.p) or 1)
                yield from ((chance * later, y) for later, y in outcomes(rest, masked))
    else:
        yield from outcomes(rest, first(x))


def twice():
    linear, dropout = nn.Linear(2, 2), nn.Dropout(0.4)
    return [linear, dropout, linear, dropout, linear]


MODELS = {
    "mixed rates": lambda: [
        nn.Linear(2, 3),
        nn.Dropout(0.2),
        nn.Linear(3, 2),
        nn.Dropout(0.7),
        nn.Linear(2, 2),
    ],
    "input and output dropout": lambda: [nn.Dropout(0.3), nn.Linear(2, 2), nn.Dropout(0.5)],
    "consecutive": lambda: [
        nn.Dropout(0.3),
        nn.Dropout(0.6),
        nn.Linear(2, 3),
        nn.Linear(3, 2),
        nn.Identity(),
    ],
    "nested": lambda: [
        nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.Sequential(nn.Dropout())),
        nn.Linear(3, 2),
    ],
    "shared modules": twice,
    "p = 0": lambda: [nn.Dropout(0.0), nn.ReLU(), nn.Dropout(0.5), nn.Linear(2, 2), nn.Dropout(0.0)],
    "p = 1": lambda: [*twice()[:3], nn.Dropout(1.0), nn.Linear(2, 2), nn.Dropout(0.5), nn.Linear(2, 2)],
    "no dropout": lambda: [nn.Linear(2, 2), nn.ReLU()],
    "residual body": lambda: [Residual(nn.Linear(2, 2)), nn.BatchNorm1d(2), nn.Dropout(), nn.Linear(2, 2)],
    "flatten": lambda: [
        nn.Unflatten(1, (1, 2)),
        nn.Conv1d(1, 2, 1),
        nn.Dropout(),
        nn.Flatten(),
        nn.Linear(4, 2),
    ],
    "weight norm": lambda: [nn.Dropout(), nn.utils.parametrizations.weight_norm(nn.Linear(2, 2))],
}


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.mark.parametrize(
    ("name", "shape"), [*((name, (5, 2)) for name in MODELS), ("shared modules", (3, 2, 2))]
)
def test_value_and_gradient_equal_the_average_over_all_masks(name, shape):
    model = nn.Sequential(*MODELS[name]()).double()
    x, y = torch.randn(2, *shape, dtype=torch.float64)
    expected = sum(chance * (y - output).square().sum() / len(x) for chance, output in outcomes([model], x))
    loss = expected_dropout_loss(model, x, y)
    torch.testing.assert_close(loss, expected)
    parameters = list(model.parameters())
    torch.testing.assert_close(
        torch.autograd.grad(loss, parameters), torch.autograd.grad(expected, parameters)
    )


def test_without_biases_dropout_adds_the_papers_regularizer():
    rng = np.random.default_rng(0)
    weights, x = orthogonal_start((3, 5, 4, 2), rng), rng.standard_normal((9, 3))
    parts = dropout_loss_parts(dropout_network(weights, keep=[0.5, 0.8]), x, np.zeros((9, 2)))
    assert parts.regularizer.item() == pytest.approx(
        dropout_regularizer(weights, x.T @ x / 9, keep=[0.5, 0.8])
    )


def test_model_inputs_and_generator_are_left_alone():
    model = nn.Sequential(nn.ReLU(inplace=True), nn.BatchNorm1d(2), nn.Dropout(inplace=True), nn.Linear(2, 2))
    x, y = torch.randn(2, 6, 2)
    before = copy.deepcopy((model.state_dict(), x, torch.get_rng_state()))
    expected_dropout_loss(model, x, y).backward()
    torch.testing.assert_close((model.state_dict(), x, torch.get_rng_state()), before, rtol=0, atol=0)
    assert all(module.training for module in model.modules())


def test_dropout_counts_in_eval_mode():
    model, (x, y) = nn.Sequential(*twice()), torch.randn(2, 6, 2)
    assert expected_dropout_loss(model, x, y) == expected_dropout_loss(model.eval(), x, y)


@pytest.mark.parametrize(("device", "dtype"), [("cpu", torch.bfloat16), ("meta", torch.float32)])
def test_result_is_on_the_models_device_and_in_its_type(device, dtype):
    loss = expected_dropout_loss(nn.Sequential(*twice()).to(device, dtype), np.ones((3, 2)), [[0, 1]] * 3)
    assert (loss.device.type, loss.dtype, loss.shape) == (device, dtype, ())


def test_indices_reach_an_embedding_and_a_vector_is_one_column_of_targets():
    model = nn.Sequential(nn.Embedding(4, 3), nn.Dropout(), nn.Linear(3, 1))
    x, y = torch.arange(4), torch.randn(4)
    expected = expected_dropout_loss(model[1:], model[0](x), y[:, None])
    assert expected_dropout_loss(model, x, y) == expected


@pytest.mark.parametrize(
    ("layers", "message"),
    [
        ([nn.Dropout(), nn.Sequential(nn.Linear(2, 2), nn.ReLU())], r"'1\.1' \(ReLU\).*follows layer '0'"),
        ([nn.Dropout(), Residual(nn.Linear(2, 2))], r"'1' \(Residual\)"),
        ([nn.Dropout(), Squashed(2, 2)], "Squashed"),
        ([nn.Dropout(), hooked()], "has hooks"),
        ([nn.AlphaDropout(), nn.Linear(2, 2)], "AlphaDropout"),
        ([Residual(nn.Dropout()).eval(), nn.Dropout()], r"'0\.0' \(Dropout\)"),
        ([nn.RReLU(), nn.Dropout()], r"RReLU\) draws random numbers"),
        ([nn.Dropout(), nn.Linear(3, 2)], r"'1' \(Linear\) takes rows of 3"),
    ],
)
def test_layers_without_a_closed_form_are_refused_by_name(layers, message):
    with pytest.raises(ValueError, match=message):
        expected_dropout_loss(nn.Sequential(*layers), -torch.ones(4, 2), torch.ones(4, 2))


class Custom(nn.Module):
    def __init__(self, step, part=None):
        super().__init__()
        self.step, self.part = step, part

    def forward(self, x):
        return self.step(self, x)


def in_training(mask):
    return lambda self, x: x * torch.as_tensor(mask(self, x)) if self.training else x


def functional_dropout():
    return Custom(lambda self, x: nn.functional.dropout(x, 0.5, self.training))


def attention(rate):
    return Custom(lambda self, x: self.part(x, x, x)[0], nn.MultiheadAttention(2, 1, dropout=rate))


def recurrent(rate):
    return Custom(lambda self, x: self.part(x)[0], nn.GRU(2, 2, 2, dropout=rate))


RANDOM = {
    "functional": functional_dropout,
    "attention": lambda: attention(0.5),
    "recurrent": lambda: recurrent(0.5),
    "stock": nn.RReLU,
    "numpy": lambda: Custom(in_training(lambda self, x: np.random.rand(*x.shape) < 0.5)),
    "a new generator": lambda: Custom(in_training(lambda self, x: np.random.default_rng().random(x.shape))),
    "a rare skip": lambda: Custom(in_training(lambda self, x: random.random() > 1e-9)),
    "a rare skip by its own generator": lambda: Custom(
        in_training(lambda self, x: self.part.random() > 1e-9), np.random.default_rng(0)
    ),
}


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize("name", RANDOM)
def test_a_layer_that_is_random_in_training_is_refused_in_either_mode(name, training):
    model = nn.Sequential(RANDOM[name](), nn.Dropout(), nn.Linear(2, 2)).train(training)
    with pytest.raises(ValueError, match=r"layer '0' .* draws random numbers"):
        expected_dropout_loss(model, -torch.rand(8, 2), torch.ones(8, 2))
    assert {module.training for module in model.modules()} == {training}


@pytest.mark.parametrize("training", [True, False])
def test_dropout_on_the_weights_is_refused(training):
    linear = nn.utils.parametrize.register_parametrization(nn.Linear(2, 2), "weight", functional_dropout())
    with pytest.raises(ValueError, match=r"layer '1' .* draws random numbers"):
        expected_dropout_loss(nn.Sequential(nn.Dropout(), linear).train(training), *torch.ones(2, 4, 2))


@pytest.mark.parametrize("training", [True, False])
@pytest.mark.parametrize(
    "body",
    [
        lambda: attention(0.0),
        lambda: recurrent(0.0),
        lambda: Residual(nn.BatchNorm1d(2)),
        lambda: Custom(lambda self, x: x.mul_(2)),
        lambda: nn.utils.parametrizations.spectral_norm(nn.Linear(2, 2)),
        lambda: nn.Sequential(nn.GRU(2, 2), Custom(lambda self, pair: pair[0])),
    ],
)
def test_the_search_for_randomness_leaves_other_layers_their_result(body, training):
    model = nn.Sequential(body(), nn.Dropout(), nn.Linear(2, 2)).train(training)
    x, y = torch.randn(2, 6, 2)
    loss = expected_dropout_loss(model, x, y)
    torch.testing.assert_close(loss, expected_dropout_loss(model[1:], model[0](x), y))


@pytest.mark.parametrize(
    ("inputs", "targets", "message"),
    [
        (np.ones((2, 2)), np.ones(2), "one_hot"),
        (np.ones((2, 2)), np.ones((2, 1)), r"shape \(2, 1\)"),
        (np.ones((2, 2)), np.ones((1, 2)), "2 rows and targets has 1"),
        (np.ones(2), np.ones(2), "one example in each row"),
        (np.ones((0, 2)), np.ones((0, 2)), r"inputs has shape \(0, 2\)"),
        ([[1, 2], [np.nan, 1]], np.ones((2, 2)), r"inputs\[1, 0\] is nan"),
    ],
)
def test_data_that_does_not_fit_is_refused(inputs, targets, message):
    with pytest.raises(ValueError, match=message):
        expected_dropout_loss(nn.Sequential(nn.Dropout(), nn.Linear(2, 2)), inputs, targets)


def test_another_module_than_a_sequential_is_refused():
    with pytest.raises(ValueError, match="model is a Residual"):
        expected_dropout_loss(Residual(nn.Dropout()), [[1.0]], [[1.0]])


def test_nothing_as_large_as_rows_times_width_squared_is_kept():
    rows, width, sizes = 200, 50, []
    model = nn.Sequential(*[m for _ in range(3) for m in (nn.Dropout(), nn.Linear(width, width))])
    with torch.autograd.graph.saved_tensors_hooks(lambda t: sizes.append(t.numel()) or t, lambda t: t):
        expected_dropout_loss(model, *torch.randn(2, rows, width))
    assert max(sizes) == rows * width


@pytest.mark.parametrize("name", ["mixed rates", "input and output dropout", "shared modules", "p = 1"])
def test_no_mask_exceeds_the_bound_on_the_loss(name):
    model, (x, y) = nn.Sequential(*MODELS[name]()).double(), torch.randn(2, 5, 2, dtype=torch.float64)
    worst = max((y - output).square().sum(1).max() for _, output in outcomes([model], x))
    assert worst <= loss_bound(model, x, y) <= 10 * worst


def test_samples_follow_the_seed_and_average_to_the_expectation():
    model, (x, y) = nn.Sequential(*twice()).eval(), torch.randn(2, 5, 2)
    state = torch.get_rng_state()
    first, second = (sample_losses(model, x, y, samples=50_000, rng=np.random.default_rng(1)) for _ in "ab")
    assert (first == second).all()
    assert torch.equal(state, torch.get_rng_state())
    error = first.std() / len(first) ** 0.5
    assert first.mean() == pytest.approx(expected_dropout_loss(model, x, y).item(), abs=5 * error)


def test_both_trainers_find_the_scalar_optimum():
    # (1 − m)² + λm² is least at m = θ.
    start, one, rng = [[[0.5]], [[0.5]]], [[1.0]], np.random.default_rng(0)
    exact = exact_descent(start, one, one, keep=0.8, steps=300, rate=0.02)[-1]
    noisy = dropout_sgd(start, one, one, keep=0.8, steps=300, rate=0.02, batch=256, rng=rng)[-1]
    assert (exact.step, np.prod(exact.weights)) == (300, pytest.approx(0.8, abs=1e-5))
    assert np.prod(noisy.weights) == pytest.approx(0.8, abs=0.02)


def test_divergence_names_the_step():
    with pytest.raises(FloatingPointError, match=r"at step \d+: lower rate=1000000"):
        exact_descent([[[2.0]], [[2.0]]], [[1]], [[1]], keep=0.5, steps=50, rate=1e6)


def test_the_manuals_code_runs():
    manual = (Path(__file__).parents[3] / "docs/guide/networks.md").read_text(encoding="utf-8")
    namespace = {}
    exec("".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), namespace)
    assert namespace["model"][0].weight.grad.abs().sum() > 0


def test_float16_does_not_overflow():
    torch.manual_seed(0)
    model = nn.Sequential(nn.Linear(8, 8), nn.ReLU(), nn.Dropout(0.5), nn.Linear(8, 3)).half()
    x, y = torch.randn(20, 8).half() * 2000, torch.randn(20, 3) * 1e5
    loss = expected_dropout_loss(model, x, y)
    assert loss.item() == pytest.approx(expected_dropout_loss(model.double(), x, y).item(), rel=1e-3)
