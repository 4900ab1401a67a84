import numpy as np
import pytest
import torch

from rankproof.numerics.spwnn import dynamics
from rankproof.numerics.spwnn.literal import literal_loss, literal_penalty
from rankproof.numerics.spwnn.majorization import loss_gradient
from rankproof.numerics.spwnn.operations import count_operations, step_operations, vector_operations
from rankproof.numerics.spwnn.penalties import penalty_gradient
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.trajectories import run_optimizer

TABLE = np.array([[1.0, 2.0], [np.nan, -1.0]])
LAYERS = dynamics.balanced_layers(np.array([[2.0, 0.5], [-0.3, 1.0]]), 3)


def run(**settings):
    return run_optimizer(LAYERS, lambda matrix, _: literal_loss(matrix, TABLE), **settings)


def law(layers, scales):
    return dynamics.velocity(layers, loss_gradient(dynamics.end_to_end(layers), TABLE), scales)


@pytest.mark.parametrize("optimizer", ["sgd", "adam"])
def test_recorded_scales_are_the_ones_that_the_optimizer_used(optimizer):
    path = run(optimizer=optimizer, rate=0.01, steps=5)
    for before, scales, after in zip(path.layers, path.scales, path.layers[1:], strict=False):
        slopes = dynamics.layer_gradients(before, loss_gradient(dynamics.end_to_end(before), TABLE))
        np.testing.assert_allclose(
            np.subtract(after, before), -0.01 * np.multiply(scales, slopes), atol=1e-14
        )
    np.testing.assert_array_equal(path.layers[0], LAYERS)


def test_the_law_is_met_to_first_order_without_momentum_only():
    def error(steps, momentum):
        path = run(optimizer="sgd", rate=0.02 / steps, steps=steps, momentum=momentum)
        return np.linalg.norm(path.matrices[-1] - path.matrices[0] - path.integrate(law)[-1])

    assert error(10, 0) / error(100, 0) == pytest.approx(10, rel=0.2)
    assert error(100, 0.9) > 100 * error(100, 0)


@pytest.mark.parametrize("frozen", [False, True])
@pytest.mark.parametrize("threshold", [0.3, 10])
def test_autograd_of_the_literal_penalty_agrees_with_the_formula(frozen, threshold):
    matrix = torch.tensor([[4.0, 0.3], [0.1, 1.0]], dtype=torch.float64, requires_grad=True)
    literal_penalty(matrix, p=0.5, threshold=threshold, frozen=frozen).backward()
    formula = penalty_gradient(matrix, Spwnn(0.5, threshold, frozen=frozen))
    np.testing.assert_allclose(matrix.grad, formula, atol=1e-14)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"optimizer": "lbfgs", "rate": 0.1, "steps": 1}, "optimizer='lbfgs'"),
        ({"optimizer": "sgd", "rate": -1, "steps": 1}, "rate=-1"),
        ({"optimizer": "sgd", "rate": 1e6, "steps": 50}, r"not finite after step \d"),
    ],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        run(**settings)


def test_counter_sees_products_decompositions_and_entries():
    a, b = torch.ones(2, 3), torch.ones(3, 5)
    counted = count_operations(lambda: (torch.linalg.svdvals(a), (a @ b).T.exp()))
    assert (counted.products, counted.decompositions, counted.entries) == (2 * 2 * 3 * 5, ((2, 3),), 10)


def test_the_penalty_adds_one_decomposition_and_one_product():
    plain, penalized = step_operations(6, 3, penalized=False), step_operations(6, 3)
    assert (plain.decompositions, penalized.decompositions) == ((), ((6, 6),))
    assert penalized.products - plain.products == 2 * 6**3
    assert vector_operations(6, 3).products == 2 * 3 * 6**2
