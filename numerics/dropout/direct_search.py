"""Θ(M) by general-purpose minimization: an oracle for `induced_regularizer` that assumes no structure."""

from collections.abc import Iterable

import numpy as np
from scipy.optimize import minimize

from rankproof.numerics.arrays import network_map

from .arguments import Keep, Matrix, checked_widths, float_cov, float_matrix, noise_variances
from .regularizer import noise_energy

ACCURACY = 1e-6  # BFGS stops at a gradient of 1e-5, and the value's error is of second order in that


def searched_minimum(
    matrix: Matrix, hidden_widths: Iterable[int], cov: Matrix | None = None, *, keep: Keep, starts: int = 2
) -> float:
    """The least R that BFGS finds among the factorizations of M, from fixed pseudo-random starts.

    All later layers are free, and W_1 runs over the solutions of W_{k+1} ⋯ W_1 = M. It is meant for a few
    dozen weights of unit scale. No hidden layer may be narrower than the output.
    """
    matrix, widths = float_matrix(matrix, "matrix"), checked_widths(hidden_widths)
    outputs, inputs = matrix.shape
    if min(widths, default=0) < outputs:
        raise ValueError(f"hidden_widths={widths} needs at least one layer, each of {outputs} units or more")
    moment, variances = float_cov(cov, inputs), [float(v) for v in noise_variances(keep, len(widths))]
    shapes = list(zip([*widths, outputs], [inputs, *widths], strict=True))
    ends = np.cumsum([rows * columns for rows, columns in shapes])

    def regularizer(entries: np.ndarray) -> float:
        free, *later = (part.reshape(s) for part, s in zip(np.split(entries, ends[:-1]), shapes, strict=True))
        above = network_map(later)
        first = free + above.T @ np.linalg.solve(above @ above.T, matrix - above @ free)
        return float(noise_energy(first @ moment @ first.T, later, variances))

    points = np.random.default_rng(0).normal(size=(starts, ends[-1]))
    return float(min(minimize(regularizer, point).fun for point in points))
