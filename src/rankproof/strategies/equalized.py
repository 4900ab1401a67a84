"""Strategies for equalized networks, on which the regularizer meets ν‖MC^½‖_*², and for their near misses.

They are built from their definition and share no code with `rankproof.numerics.equalized_network`.
"""

from fractions import Fraction
from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from ..model.case import Case
from .basic import matrices, orthogonal
from .networks import covariances_with_roots, keep_rates, layer_widths

RESCALINGS = [
    Fraction(n, d) for n, d in [(1, 1), (-1, 1), (2, 1), (-1, 2), (1, 3), (-5, 2), (10, 1), (1, 16)]
]
DISTURBANCES = [Fraction(2), Fraction(0), Fraction(1, 2), Fraction(9, 10), Fraction(101, 100)]


def equalized_networks(
    *,
    min_hidden: int = 1,
    max_hidden: int = 3,
    max_width: int = 4,
    min_rank: int = 1,
    exact: bool = False,
    max_condition: float = 1e4,
) -> st.SearchStrategy[Case]:
    """A `Case` with equalized `weights`, a definite `cov`, `keep`, and the `nuclear_norm` of MC^½.

    With one hidden layer, W_1 C^½ = AVᵀ and W_2 = σUAᵀ, where U and V have orthonormal columns and the d rows
    of A are unit vectors: the map has any rank, and the nuclear norm σd. With more layers, A is a column of
    ones, the layers between take means, and the map has rank one. Then each hidden layer is permuted, and
    each unit's incoming weights are multiplied, and its outgoing ones divided, by a factor of either sign.
    """
    shapes = layer_widths(min_hidden=min_hidden, max_hidden=max_hidden, max_width=max_width)
    if not 1 <= min_rank <= (max_width if max_hidden == 1 else 1):
        raise ValueError(f"min_rank={min_rank} must be 1, or at most max_width with max_hidden=1")
    wide = shapes.map(lambda widths: [max(width, min_rank) for width in widths])
    return _rounded(wide.flatmap(lambda widths: _equalized(widths, min_rank, max_condition)), exact)


def disturbed_networks(
    *,
    min_hidden: int = 1,
    max_hidden: int = 3,
    max_width: int = 4,
    exact: bool = False,
    max_condition: float = 1e4,
) -> st.SearchStrategy[Case]:
    """As `equalized_networks`, but not equalized: one unit's outgoing weights are off by 1% or more."""
    if max_width < 2:
        raise ValueError(
            f"max_width={max_width}: a network of width 1 is always equalized, so pass 2 or more"
        )
    shapes = layer_widths(min_hidden=min_hidden, max_hidden=max_hidden, max_width=max_width)

    @st.composite
    def build(draw: st.DrawFn) -> Case:
        widths = list(draw(shapes))
        layer = draw(st.integers(1, len(widths) - 2))
        widths[layer] = max(widths[layer], 2)
        case = draw(_equalized(widths, 1, max_condition))
        factor = draw(st.sampled_from(DISTURBANCES))
        case.weights[layer][:, draw(st.integers(0, widths[layer] - 1))] *= factor
        return case.replace(nuclear_norm=case.nuclear_norm * (1 + (factor - 1) / widths[layer]))

    return _rounded(build(), exact)


@st.composite
def _equalized(draw: st.DrawFn, widths: list[int], min_rank: int, max_condition: float) -> Case:
    inputs, *hidden, outputs = widths
    rank = min(widths) - draw(st.integers(0, min(widths) - min_rank)) if len(hidden) == 1 else 1
    moment = draw(covariances_with_roots(inputs, exact=True, singular=False, max_condition=max_condition))
    left, right = (draw(orthogonal(size, exact=True))[:, :rank] for size in (outputs, inputs))
    size = draw(st.sampled_from([Fraction(1), Fraction(3), Fraction(1, 7), Fraction(1000)]))
    first = draw(
        _unit_rows(hidden[0], rank).filter(lambda a: np.linalg.matrix_rank(a.astype(float)) >= min_rank)
    )
    last = first if len(hidden) == 1 else np.full((hidden[-1], 1), Fraction(1))
    means = [np.full((above, below), Fraction(1, below)) for below, above in pairwise(hidden)]
    weights = [first @ right.T @ moment.inverse_root, *means, size * left @ last.T]

    for layer, width in enumerate(hidden):
        order = draw(st.permutations(range(width)))
        factors = np.array([draw(st.sampled_from(RESCALINGS)) for _ in order])
        weights[layer] = weights[layer][order] * factors[:, None]
        weights[layer + 1] = weights[layer + 1][:, order] / factors
    keep = draw(keep_rates(exact=True))
    return Case(weights=weights, cov=moment.cov, keep=keep, nuclear_norm=size * hidden[-1])


def _unit_rows(count: int, length: int) -> st.SearchStrategy[np.ndarray]:
    """Rational unit vectors, by stereographic projection. They shrink toward the axes, one after another."""
    if length == 1:
        return st.just(np.full((count, 1), Fraction(1)))

    def project(points: np.ndarray) -> np.ndarray:
        rows = [np.array([1 - point @ point, *(2 * point)]) / (1 + point @ point) for point in points]
        return np.array([np.roll(row, index) for index, row in enumerate(rows)])

    return matrices(count, length - 1, exact=True).map(project)


def _rounded(cases: st.SearchStrategy[Case], exact: bool) -> st.SearchStrategy[Case]:
    def to_floats(case: Case) -> Case:
        return Case(
            weights=[layer.astype(float) for layer in case.weights],
            cov=case.cov.astype(float),
            keep=float(case.keep),
            nuclear_norm=float(case.nuclear_norm),
        )

    return cases if exact else cases.map(to_floats)
