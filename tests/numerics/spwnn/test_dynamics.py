from fractions import Fraction
from itertools import pairwise

import numpy as np
import pytest

from rankproof.numerics.spwnn import dynamics

RNG = np.random.default_rng


def exact(rows):
    return np.array([[Fraction(entry) for entry in row] for row in rows])


def network(widths, seed=0):
    rng = RNG(seed)
    layers = [rng.standard_normal((out, inputs)) for inputs, out in pairwise(widths)]
    scales = [rng.uniform(0.1, 2, layer.shape) for layer in layers]
    return layers, rng.standard_normal((widths[-1], widths[0])), scales


@pytest.mark.parametrize("widths", [(3, 2), (2, 4, 3), (3, 1, 2, 4), (2, 3, 3, 2, 5)])
def test_velocity_is_the_derivative_of_the_product(widths):
    layers, gradient, scales = network(widths)
    slopes = dynamics.layer_gradients(layers, gradient)
    moved = [layer - 1e-30j * s * slope for layer, s, slope in zip(layers, scales, slopes, strict=True)]
    motion = dynamics.velocity(layers, gradient, scales)
    np.testing.assert_allclose(motion, dynamics.end_to_end(moved).imag / 1e-30, rtol=1e-10)

    q = dynamics.preconditioner(layers, scales)
    np.testing.assert_allclose(-q @ dynamics.vec(gradient), dynamics.vec(motion), rtol=1e-10)
    np.testing.assert_allclose(q, q.T, atol=1e-12)
    assert np.linalg.eigvalsh(q)[0] > -1e-12


def test_vec_stacks_columns():
    assert dynamics.vec(np.array([[1, 2], [3, 4]])).tolist() == [1, 3, 2, 4]


@pytest.mark.parametrize("shape", [(3, 3), (2, 4), (4, 2)])
@pytest.mark.parametrize("depth", [1, 2, 5])
def test_balanced_layers_move_as_a_function_of_their_product(shape, depth):
    matrix, gradient = RNG(1).standard_normal((2, *shape))
    layers = dynamics.balanced_layers(matrix, depth)
    np.testing.assert_allclose(dynamics.end_to_end(layers), matrix, atol=1e-12)
    assert dynamics.imbalance(layers) < 1e-12
    motion = dynamics.balanced_velocity(matrix, gradient, depth)
    np.testing.assert_allclose(motion, dynamics.velocity(layers, gradient), atol=1e-12)
    gains = dynamics.gain(np.linalg.svdvals(matrix), depth)
    np.testing.assert_allclose(
        dynamics.singular_velocity(matrix, motion), -gains * dynamics.singular_velocity(matrix, gradient)
    )


def test_printed_q_has_its_factors_swapped_in_exact_arithmetic():
    layers = [exact([[0, 2], [1, 0]]), exact([[2, 0], [0, 1]]), exact([[2, 0], [0, 1]])]
    pull = dynamics.vec(exact([[0, 1], [0, 0]]))
    assert (dynamics.preconditioner(layers) @ pull).tolist() == [0, 0, 48, 0]
    assert (dynamics.printed_preconditioner(layers, swapped=False) @ pull).tolist() == [0, 0, 48, 0]
    printed = dynamics.printed_preconditioner(layers)
    assert (printed @ pull).tolist() == [0, 0, 3, 0]
    assert isinstance(printed[0, 0], Fraction)
    floats = [layer.astype(float) for layer in layers]
    np.testing.assert_allclose(dynamics.printed_preconditioner(floats), printed.astype(float), atol=1e-12)


def test_printed_q_is_indefinite_at_a_singular_matrix():
    layers = dynamics.balanced_layers(np.ones((2, 2)), 3)
    q = dynamics.printed_preconditioner(layers, [np.array([[1, 1], [1, 10]])] * 3)
    assert np.linalg.eigvalsh(q + q.T)[0] / 2 == pytest.approx(-2.78, abs=0.005)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: dynamics.end_to_end([]), "one or more matrices"),
        (lambda: dynamics.end_to_end([np.ones((2, 3)), np.ones((2, 3))]), "layer 1 has 2 outputs"),
        (lambda: dynamics.velocity([np.ones((2, 3))], np.ones((3, 2))), "gradient has shape"),
        (lambda: dynamics.velocity([np.ones((2, 3))], np.ones((2, 3)), [np.ones(3)]), "scales have"),
        (lambda: dynamics.singular_velocity(np.eye(2), np.eye(2)), "simple and nonzero"),
        (lambda: dynamics.singular_velocity(np.diag([1.0, 0]), np.eye(2)), "simple and nonzero"),
        (lambda: dynamics.balanced_layers(np.eye(2), 0), "depth=0"),
        (lambda: dynamics.preconditioner([np.ones((100, 100))]), "use velocity"),
        (lambda: dynamics.printed_preconditioner([np.ones((2, 3)), np.ones((2, 2))]), "shape of the product"),
        (lambda: dynamics.printed_preconditioner([exact([[1]]), exact([[2]])]), "must be balanced"),
    ],
)
def test_bad_input_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()
