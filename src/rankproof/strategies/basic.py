"""Strategies for numbers, vectors and matrices. All shrink toward small sizes and small whole numbers."""

import math
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..case import Case

Size = int | tuple[int, int] | st.SearchStrategy[int]  # a number, an inclusive range, or a strategy
GRID = 48  # exact entries lie on a grid of this many steps


def cases(**fields: Any) -> st.SearchStrategy[Case]:
    """A `Case` with one value for each keyword.

    A field is a strategy, a constant, or a function from the fields before it to either::

        cases(n=sizes(1, 5), x=lambda c: vectors(c.n), a=lambda c: matrices(c.n, c.n))
    """

    @st.composite
    def build(draw: st.DrawFn) -> Case:
        case = Case()
        for name, field in fields.items():
            source = field(case) if callable(field) else field
            setattr(case, name, draw(source) if isinstance(source, st.SearchStrategy) else source)
        return case

    return build()


def sizes(low: int = 1, high: int = 4) -> st.SearchStrategy[int]:
    """Whole numbers from `low` to `high`, both included."""
    return st.integers(low, high)


def reals(low: float = -10.0, high: float = 10.0) -> st.SearchStrategy[float]:
    """Floats from `low` to `high`, both included: round ones, and ones spread over the whole interval."""
    if not (math.isfinite(low) and math.isfinite(high) and low <= high):
        raise ValueError(f"reals({low}, {high}) needs finite ends with low ≤ high")
    # Hypothesis's own floats crowd near zero, where products underflow and say nothing about the claim.
    steps = 2**20
    spread = st.integers(0, steps).map(
        lambda i: min(high, low + (high - low) * (i * 648_055 % (steps + 1)) / steps)
    )
    first, last = math.ceil(low * 4), math.floor(high * 4)
    quarters = [st.integers(first, last).map(lambda i: i / 4)] if first <= last else []
    return st.one_of(*quarters, spread, st.sampled_from([float(low), float(high)]), spread.map(float))


def scales(low: float = 1e-6, high: float = 1e6) -> st.SearchStrategy[float]:
    """Positive floats, spread evenly over the orders of magnitude from `low` to `high`."""
    if not 0 < low <= high:
        raise ValueError(f"scales({low}, {high}) needs 0 < low ≤ high")
    return reals(math.log10(low), math.log10(high)).map(lambda power: min(high, max(low, 10.0**power)))


def rationals(
    low: Fraction | int = -10, high: Fraction | int = 10, max_denominator: int = 12
) -> st.SearchStrategy[Fraction]:
    """Fractions from `low` to `high`, both included. Checks on them are exact."""
    low, high = Fraction(low), Fraction(high)
    return st.fractions(low, high, max_denominator=max(max_denominator, low.denominator, high.denominator))


def vectors(
    size: Size = (1, 5), *, low: float = -3, high: float = 3, exact: bool = False
) -> st.SearchStrategy[np.ndarray]:
    """Vectors with entries from `low` to `high`: floats, or Fractions if `exact`."""
    return _size(size).flatmap(lambda n: _arrays((n,), low, high, exact))


def matrices(
    rows: Size = (1, 4), columns: Size = (1, 4), *, low: float = -3, high: float = 3, exact: bool = False
) -> st.SearchStrategy[np.ndarray]:
    """Matrices with entries from `low` to `high`: floats, or Fractions if `exact`."""
    return st.tuples(_size(rows), _size(columns)).flatmap(lambda shape: _arrays(shape, low, high, exact))


def orthogonal(size: Size = (1, 4), *, exact: bool = False) -> st.SearchStrategy[np.ndarray]:
    """Orthogonal matrices, as products of up to `size` reflections: floats, or Fractions if `exact`."""

    @st.composite
    def build(draw: st.DrawFn) -> np.ndarray:
        n = draw(_size(size))
        product = np.eye(n, dtype=int) * (Fraction(1) if exact else 1.0)
        for normal in draw(_arrays((n, n), -3, 3, exact)):
            if normal.any():
                product = product - 2 * np.outer(product @ normal, normal) / (normal @ normal)
        return product

    return build()


def _size(size: Size) -> st.SearchStrategy[int]:
    if isinstance(size, st.SearchStrategy):
        return size
    return st.integers(*size) if isinstance(size, tuple) else st.just(size)


def _arrays(shape: tuple[int, ...], low: float, high: float, exact: bool) -> st.SearchStrategy[np.ndarray]:
    """Small whole entries (zeros, ties and low rank abound), or generic ones from a seed (cheap at any size)."""
    if not low <= high:
        raise ValueError(f"entries from low={low} to high={high}: low must not exceed high")
    count = math.prod(shape)

    def assemble(entries: list[Fraction] | list[int]) -> np.ndarray:
        values = [Fraction(entry) for entry in entries] if exact else entries
        return np.array(values, dtype=object if exact else float).reshape(shape)

    def generic(seed: int) -> np.ndarray:
        rng = np.random.default_rng(seed)
        if not exact:
            return rng.uniform(low, high, shape)
        start, span = Fraction(low), Fraction(high) - Fraction(low)
        return assemble([start + span * Fraction(int(i), GRID) for i in rng.integers(0, GRID + 1, count)])

    seeded = st.integers(0, 2**32 - 1).map(generic)
    first, last = math.ceil(low), math.floor(high)
    if first > last or count > 64:
        return seeded
    whole = st.lists(st.integers(first, last), min_size=count, max_size=count).map(assemble)
    return st.one_of(whole, seeded)
