"""Strategies for linear networks, the second moments of their inputs, and keep rates.

With ``exact=True`` every number is a Fraction. All shrink toward one hidden layer of one unit, the identity
as second moment, and a keep rate of one half.
"""

import math
from fractions import Fraction
from itertools import pairwise
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..model.case import Case
from .basic import FOUR, Size, orthogonal, reused

SIMPLE_RATES = [Fraction(1, 2), Fraction(2, 3), Fraction(1, 4), Fraction(4, 5), Fraction(9, 10)]
EXTREME_RATES = [Fraction(1, 1000), 1 - Fraction(1, 10**6), 1 - Fraction(1, 10**12)]


@reused
def keep_rates(*, exact: bool = False, extreme: bool = True) -> st.SearchStrategy[Any]:
    """Keep rates θ strictly between 0 and 1. With `extreme`, some are as far out as 0.001 and 1 − 1e-12."""
    percent = st.integers(5, 95).map(lambda count: Fraction(count, 100))
    pools = [st.sampled_from(SIMPLE_RATES), percent, *([st.sampled_from(EXTREME_RATES)] if extreme else [])]
    return st.one_of(pools) if exact else st.one_of(pools).map(float)


def covariances(
    size: Size = (1, FOUR), *, exact: bool = False, singular: bool | None = None, max_condition: float = 1e8
) -> st.SearchStrategy[np.ndarray]:
    """Symmetric positive semi-definite matrices C: the identity, diagonal ones and rotated ones.

    Args:
        size: The number of inputs: a number, an inclusive range, or a strategy.
        exact: Fractions, not floats.
        singular: True for singular matrices only, False for none, None for both.
        max_condition: The largest ratio between two eigenvalues that are not zero.
    """
    drawn = covariances_with_roots(size, exact=exact, singular=singular, max_condition=max_condition)
    return drawn.map(lambda case: case.cov)


def covariances_with_roots(
    size: Size = (1, FOUR), *, exact: bool = False, singular: bool | None = None, max_condition: float = 1e8
) -> st.SearchStrategy[Case]:
    """As `covariances`, in a `Case` with `cov`, its square `root`, and the root's pseudo-`inverse_root`."""
    return (_cached_moments if isinstance(size, int) else _moments)(size, exact, singular, max_condition)


def _moments(size: Size, exact: bool, singular: bool | None, max_condition: float) -> st.SearchStrategy[Case]:
    if not 1 <= max_condition < math.inf:
        raise ValueError(f"max_condition={max_condition!r} must be a finite number, at least 1")
    ladder = [1, 2, 3, 5, *(10**power for power in range(1, int(math.log10(max_condition)) // 2 + 1))]
    steps = st.sampled_from([step for step in ladder if step**2 <= max_condition])
    return _second_moments(size, steps, exact, singular)


_cached_moments = reused(_moments)


def layer_widths(
    *, min_hidden: int = 1, max_hidden: int = 3, max_width: int = 4
) -> st.SearchStrategy[list[int]]:
    """[d_0, d_1, …, d_{k+1}]: the widths of the input, of k hidden layers and of the output."""
    return _for_each_layer(_widths(max_width), min_hidden, max_hidden)


def networks(
    *,
    min_hidden: int = 1,
    max_hidden: int = 3,
    max_width: int = 4,
    exact: bool = False,
    singular: bool | None = None,
    max_condition: float = 1e8,
    per_layer: bool = False,
) -> st.SearchStrategy[Case]:
    """A `Case` with `weights` [W_1, …, W_{k+1}], a second moment `cov` that fits them, and `keep`.

    `singular` and `max_condition` are those of `covariances`. With `per_layer`, `keep` is a list with one
    rate for each hidden layer.
    """
    rates = keep_rates(exact=exact)
    # No draw depends on a width, so Hypothesis can narrow or remove one layer and leave the others alone.
    entries = st.lists(st.integers(-3, 3), max_size=max_width**2) | st.integers(0, 2**32 - 1)
    layers = st.tuples(_widths(max_width), entries, rates if per_layer else st.none())

    def complete(drawn: tuple[Any, list[tuple[int, Any, Any]]]) -> st.SearchStrategy[Case]:
        keep, (widths, contents, each_keep) = drawn[0], zip(*drawn[1], strict=True)
        shapes = ((rows, columns) for columns, rows in pairwise(widths))
        weights = [_layer(*pair, exact) for pair in zip(shapes, contents[1:], strict=True)]
        keep = list(each_keep[1:-1]) if per_layer else keep
        moments = covariances(widths[0], exact=exact, singular=singular, max_condition=max_condition)
        return moments.map(lambda cov: Case(weights=weights, cov=cov, keep=keep))

    return st.tuples(rates, _for_each_layer(layers, min_hidden, max_hidden)).flatmap(complete)


def _layer(shape: tuple[int, int], contents: list[int] | int, exact: bool) -> np.ndarray:
    """Small whole entries followed by ones (zeros, ties and low rank abound), or generic ones from a seed."""
    count = math.prod(shape)
    one: Any = Fraction(1) if exact else 1.0
    if isinstance(contents, list):
        return np.array([*contents, *[1] * count][:count]).reshape(shape) * one
    rng = np.random.default_rng(contents)
    return rng.integers(-24, 25, shape) * one / 8 if exact else rng.uniform(-3, 3, shape)


def _widths(largest: int) -> st.SearchStrategy[int]:
    """Each width is three times as likely as one, or most deep networks would have a map of rank one."""
    if largest < 1:
        raise ValueError(f"max_width={largest} must be at least 1")
    return st.integers(0, 3 * (largest - 1)).map(lambda third: 1 + math.ceil(third / 3))


def _for_each_layer(element: st.SearchStrategy[Any], fewest: int, most: int) -> st.SearchStrategy[list[Any]]:
    """One element for the input, for each hidden layer and for the output."""
    if not 1 <= fewest <= most:
        raise ValueError(f"min_hidden={fewest} must be at least 1, and at most max_hidden={most}")
    return st.lists(element, min_size=fewest + 2, max_size=most + 2)


@st.composite
def _second_moments(
    draw: st.DrawFn, size: Size, steps: st.SearchStrategy[int], exact: bool, singular: bool | None
) -> Case:
    axes = draw(orthogonal(size, exact=exact))
    inputs = len(axes)
    # Small roots next to large ones make C ill-conditioned without making it large.
    top = draw(st.sampled_from([1, 2, 10]))
    roots = [Fraction(top, draw(steps)) for _ in range(inputs)]
    deficient = draw(st.sampled_from([False, False, False, True])) if singular is None else singular
    if deficient:
        zeros = draw(st.integers(1, max(1, inputs - 1)))
        roots[-zeros:] = [Fraction(0)] * zeros

    def with_eigenvalues(values: list[Fraction]) -> np.ndarray:
        matrix = (axes * np.array(values, dtype=object if exact else float)) @ axes.T
        return (matrix + matrix.T) / 2

    return Case(
        cov=with_eigenvalues([root**2 for root in roots]),
        root=with_eigenvalues(roots),
        inverse_root=with_eigenvalues([1 / root if root else root for root in roots]),
    )
