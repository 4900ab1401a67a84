"""What the claims about optima share: moments with a chosen spectrum, and the objective of a real network."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rankproof.numerics import dropout_regularizer
from rankproof.numerics.arrays import network_map
from rankproof.strategies import Case


def moments(rng: np.random.Generator, spectrum: Sequence[float], inputs: int = 4) -> Case:
    """A `cov` of condition number 100, and a `cross_cov` for which M̄ has the given singular values."""
    left, right, axes = (
        np.linalg.qr(rng.normal(size=(size, size))).Q for size in (len(spectrum), inputs, inputs)
    )
    root = (axes * np.geomspace(0.3, 3, inputs)) @ axes.T
    return Case(cov=root @ root.T, cross_cov=(left * spectrum) @ right[: len(spectrum)] @ root)


def cov_power(cov: np.ndarray, exponent: float) -> np.ndarray:
    """A power of C on its range, and zero on its null space."""
    values, vectors = np.linalg.eigh(np.asarray(cov, dtype=float))
    kept = values > len(values) * np.finfo(float).eps * values[-1]
    return (vectors[:, kept] * values[kept] ** exponent) @ vectors[:, kept].T


def model(case: Case) -> np.ndarray:
    """M̄."""
    return case.cross_cov @ cov_power(case.cov, -0.5)


def of_model(case: Case) -> dict[str, Any]:
    """The symbols of a statement about the SVD of M̄."""
    left, values, right = np.linalg.svd(model(case), full_matrices=False)
    return {"U": left, r"\sigma": values, "V": right.T, "C": case.cov}


def loss(matrix: np.ndarray, case: Case) -> Any:
    """E‖y − Mx‖² − E‖y‖²."""
    return np.sum(matrix * (matrix @ case.cov - 2 * case.cross_cov))


def dropout_objective(weights: list[np.ndarray], case: Case) -> Any:
    """L + R − E‖y‖²."""
    return loss(network_map(weights), case) + dropout_regularizer(weights, case.cov, keep=case.keep)
