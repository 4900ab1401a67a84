"""The inputs on which the SPWNN claims are tried."""

from fractions import Fraction
from itertools import pairwise

import numpy as np
from hypothesis import strategies as st

from rankproof import strategies
from rankproof.numerics.spwnn.pacing import PACINGS, Mixture, Pacing
from rankproof.strategies import Case

COSTS = strategies.reals(0, 5)
THRESHOLDS = strategies.reals(0.1, 4)
EXPONENTS = strategies.reals(0.05, 0.95)
EXACT_EXPONENTS = st.sampled_from([Fraction(1, 2), Fraction(1, 10), Fraction(3, 4)])
SCHEME = {"pacing": st.sampled_from(list(PACINGS)), "gamma": strategies.reals(0.25, 3)}  # fields of a case


def scheme(case: Case) -> Pacing:
    """The pacing that the fields of `SCHEME` name."""
    return Mixture(case.gamma) if case.pacing == "mixture" else PACINGS[case.pacing]


def spectra(*, low: float = 0, high: float = 4, exact: bool = False) -> st.SearchStrategy[np.ndarray]:
    """One to five singular values, largest first and not all zero."""
    return strategies.vectors(low=low, high=high, exact=exact).filter(any).map(lambda v: np.sort(v)[::-1])


@st.composite
def exact_networks(draw: st.DrawFn, *, depth: tuple[int, int] = (1, 4), lowest_scale: int = 0) -> Case:
    """Rational layers of widths up to 3, with a gradient for their product and a scale for each weight."""
    widths = draw(st.lists(strategies.sizes(1, 3), min_size=depth[0] + 1, max_size=depth[1] + 1))
    shapes = [(out, inputs) for inputs, out in pairwise(widths)]
    return Case(
        layers=[draw(strategies.matrices(*shape, exact=True)) for shape in shapes],
        scales=[draw(strategies.matrices(*shape, low=lowest_scale, exact=True)) for shape in shapes],
        gradient=draw(strategies.matrices(widths[-1], widths[0], exact=True)),
    )


def separated_matrix(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    """A random matrix whose singular values lie near ½, 1, 1½, …, so that they are simple and nonzero."""
    u, sigma, vt = np.linalg.svd(rng.standard_normal((rows, columns)), full_matrices=False)
    return (u * (np.arange(len(sigma), 0, -1) + rng.uniform(-0.2, 0.2, len(sigma))) / 2) @ vt


def table_with_gaps(rng: np.random.Generator, rows: int, columns: int) -> np.ndarray:
    """Gaussian entries, of which a quarter (rounded down) are hidden as NaN."""
    hidden = rng.permutation(rows * columns).reshape(rows, columns) < rows * columns // 4
    return np.where(hidden, np.nan, rng.standard_normal((rows, columns)))


def rational(rows: list[list[int]]) -> np.ndarray:
    """Whole numbers as a matrix of Fractions."""
    return np.array(rows, dtype=object) * Fraction(1)
