"""Chains and their optimum, against sampling through torch's own layers and against training."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from torch import nn

from rankproof.numerics import expected_dropout_loss
from rankproof.numerics.dropout.chain import LayerChain, moments, unit_noise
from rankproof.numerics.dropout.optimum import best_fit

RNG = np.random.default_rng(0)
X = RNG.standard_normal((60, 4)) @ RNG.standard_normal((4, 4)) + [2, -1, 0, 1]
Y = X @ RNG.standard_normal((4, 3)) + RNG.standard_normal((60, 3)) + [5, 0, -3]


def network(widths, keep, biases, activation=nn.Identity):
    torch.manual_seed(0)
    model = nn.Sequential()
    for inputs, outputs, rate, bias in zip([4, *widths], [*widths, 3], keep, biases, strict=True):
        before = activation() if model else nn.Identity()
        model.extend([before, nn.Dropout(1 - rate), nn.Linear(inputs, outputs, bool(bias)).double()])
    return model


def chain_of(model, activation="none"):
    return LayerChain(
        [layer.weight.detach().numpy() for layer in model[2::3]],
        [None if layer.bias is None else layer.bias.detach().numpy() for layer in model[2::3]],
        [1 - layer.p for layer in model[1::3]],
        ["none", *[activation] * (len(model) // 3 - 1)],
    )


@torch.no_grad()
def sampled_noise(model, passes=4000):
    """The mean squared distance between the outputs in train() and in eval(), with its standard error."""
    rows = torch.from_numpy(X).expand(passes, -1, -1)
    draws = (model.train()(rows) - model.eval()(rows[0])).square().sum(2).mean(1)
    return draws.mean().item(), draws.std().item() / passes**0.5


def trained_loss(model):
    optimizer = torch.optim.LBFGS(
        model.parameters(),
        max_iter=600,
        tolerance_change=1e-12,
        history_size=20,
        line_search_fn="strong_wolfe",
    )

    def closure():
        optimizer.zero_grad()
        loss = expected_dropout_loss(model, X, Y)
        loss.backward()
        return loss

    optimizer.step(closure)
    return closure().item()


@pytest.mark.parametrize(
    "shape", [([], [0.5], [1]), ([2], [1, 0.8], [1, 1]), ([5, 2], [0.9, 0.6, 0.7], [1, 0, 1])]
)
def test_the_exact_noise_is_that_of_nn_dropout(shape):
    model = network(*shape)
    noise, error = sampled_noise(model)
    exact = sum(units.sum() for units in unit_noise(chain_of(model), moments(X)))
    assert abs(exact - noise) < 4 * error < 0.03 * noise


@pytest.mark.parametrize(
    ("name", "module"),
    [
        ("relu", nn.ReLU),
        ("gelu", nn.GELU),
        ("gelu_tanh", lambda: nn.GELU("tanh")),
        ("tanh", nn.Tanh),
        ("sigmoid", nn.Sigmoid),
        ("silu", nn.SiLU),
        ("elu", nn.ELU),
        ("leaky_relu", nn.LeakyReLU),
    ],
)
def test_outputs_and_draws_are_those_of_the_torch_model(name, module):
    model = network([6, 5], [1, 0.6, 0.8], [1, 1, 1], module)
    chain = chain_of(model, name)
    plain = chain.outputs(X)
    assert plain == pytest.approx(model.eval()(torch.from_numpy(X)).detach().numpy())
    draws = [np.sum((draw - plain) ** 2) / len(X) for draw in chain.draws(X, np.random.default_rng(0))]
    noise, error = sampled_noise(model, len(draws))
    assert abs(np.mean(draws) - noise) < 4 * 2**0.5 * error < 0.1 * noise


@pytest.mark.parametrize(
    "shape",
    [
        ([], [0.5], [1]),
        ([], [0.5], [0]),
        ([5], [1, 0.5], [1, 1]),
        ([2], [1, 0.9], [1, 1]),
        ([5], [0.8, 0.5], [1, 1]),
        ([5], [0.8, 0.5], [0, 0]),
        ([2], [0.8, 0.5], [1, 0]),
        ([2], [0.8, 1], [0, 1]),
        ([2, 4], [1, 1, 0.6], [0, 1, 1]),
        ([1, 3], [0.9, 0.7, 0.6], [1, 0, 1]),
    ],
)
def test_training_reaches_the_optimum(shape):
    model = network(*shape)
    fit = best_fit(chain_of(model), X, Y)
    assert fit.attainable
    assert trained_loss(model) == pytest.approx(fit.plain + fit.added, rel=1e-6)
    assert chain_of(model).outputs(X) == pytest.approx(X @ fit.matrix.T + fit.offset, abs=1e-2)
    assert fit.errors(X, Y).mean() == pytest.approx(fit.plain)


@pytest.mark.parametrize(
    "shape", [([3], [1, 0.5], [0, 1]), ([4, 4], [1, 0.9, 0.9], [1, 1, 1]), ([3, 3], [1, 0.8, 1], [1, 1, 0])]
)
def test_otherwise_it_is_a_lower_bound_and_says_so(shape):
    model = network(*shape)
    fit = best_fit(chain_of(model), X, Y)
    assert not fit.attainable
    assert fit.plain + fit.added <= trained_loss(model) * (1 + 1e-9)


@given(
    rows=st.sampled_from([1, 2, 4, 60]),
    scales=st.lists(st.sampled_from([0, 1e-30, 1, 1e30]), min_size=4, max_size=4),
    offset=st.sampled_from([0, 0.1, 1e6]),
    keep=st.lists(st.sampled_from([0.1, 1]), min_size=2, max_size=2),
    biases=st.lists(st.booleans(), min_size=2, max_size=2),
)
def test_no_network_is_below_the_optimum_on_degenerate_data(rows, scales, offset, keep, biases):
    model, x, y = network([3], keep, biases), X[:rows] * scales + offset, Y[:rows]
    fit = best_fit(chain_of(model), x, y)
    silent = np.mean(np.sum(y**2, axis=1))
    assert 0 <= fit.plain + fit.added <= min(expected_dropout_loss(model, x, y).item(), silent) * (1 + 1e-9)
