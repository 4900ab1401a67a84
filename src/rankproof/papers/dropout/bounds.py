"""What the claims about the nuclear-norm bound share: its two sides, and networks on which to try them."""

from fractions import Fraction
from typing import Any

import flint
import numpy as np
from hypothesis import strategies as st

from rankproof import Statement
from rankproof.checks.intervals import PRECISION
from rankproof.checks.statements import right_side
from rankproof.numerics import dropout_regularizer, effective_regularization
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.oracles import subset_terms, subsets
from rankproof.numerics.dropout.whitening import whitened_spectrum
from rankproof.strategies import Case, equalized_networks, networks

from .notation import of_widths

ONE, HALF, ONE_PERCENT_MORE = Fraction(1), Fraction(1, 2), Fraction(101, 100)
SIZES = "up to 3 hidden layers of up to 4 units"


def tight_and_slack(**options: Any) -> st.SearchStrategy[Case]:
    """Equalized networks, on which a bound has no room to spare, and arbitrary ones."""
    arbitrary = networks(**options)
    options.pop("singular", None)
    return equalized_networks(**options) | arbitrary


def hidden(case: Case) -> list[int]:
    return [len(layer) for layer in case.weights[:-1]]


def nu(case: Case) -> Any:
    return effective_regularization(hidden(case), keep=case.keep)


def regularizer(case: Case) -> Any:
    return dropout_regularizer(case.weights, case.cov, keep=case.keep)


def nuclear(case: Case) -> float:
    """‖MC^½‖_* in floating point."""
    return float(whitened_spectrum(network_map(case.weights), case.cov).sum())


def rational_matrix(matrix: np.ndarray) -> Any:
    return flint.fmpq_mat([[flint.fmpq(x.numerator, x.denominator) for x in row] for row in matrix.tolist()])


def singular_values(case: Case) -> list[Any]:
    """Enclosures of the positive singular values of MC^½, from the characteristic polynomial of MCMᵀ."""
    matrix = network_map(case.weights)
    with flint.ctx.workprec(PRECISION):
        roots = rational_matrix(matrix @ case.cov @ matrix.T).charpoly().complex_roots()
        return [root.real.sqrt() for root, count in roots for _ in range(count) if not root.is_zero()]


def of_spectrum(case: Case) -> dict[str, Any]:
    """For a bound that depends on the widths and the singular values alone: C = I, and a diagonal M."""
    values = singular_values(case) or [0]
    widths = [len(values), *hidden(case), len(values)]
    return of_widths(widths) | {"M": np.diag(values), "C": np.eye(len(values), dtype=int)}


def set_bounds(statement: Statement, case: Case) -> list[Any]:
    """The right side of a statement about R_J, for each set J of hidden layers."""
    symbols, layers = of_spectrum(case), range(1, len(case.weights))
    bound = right_side(statement, lambda J: symbols | {"J": [int(j in J) for j in layers]}, exact=True)
    return [bound(J) for J in subsets(len(layers))]


def set_terms(case: Case) -> list[Any]:
    """R_J for each such set. The last is that of all layers."""
    return list(subset_terms(case.weights, case.cov).values())
