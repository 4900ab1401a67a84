"""Strategies for numbers, vectors and matrices. All shrink toward small sizes and small whole numbers.

A limit that is left at its default bounds the small cases that a check draws first. Its search then goes
further: to sizes of 12, or of 1,000 where there are no arrays, and to entries a million times as large.
"""

import math
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from hypothesis import strategies as st

from ..model.case import Case
from .tape import DefaultEntry, DefaultSize, Tape, steerable

Size = int | tuple[int, int] | st.SearchStrategy[int]  # a number, an inclusive range, or a strategy
FINE, ROUND_ZONE = 100, 30  # a real's offset is drawn from ±FINE, and is zero within ±ROUND_ZONE
MAX_DRAWN_ENTRIES = 64  # larger arrays come whole from a seed
GRID = 12  # exact entries are blurred in this many steps
FOUR, FIVE = DefaultSize(4), DefaultSize(5)
_LOW, _HIGH, _LOWER, _HIGHER = map(DefaultEntry, (-3, 3, -10, 10))
reused = lru_cache(maxsize=512, typed=True)  # building a strategy takes longer than drawing from it


def cases(**fields: Any) -> st.SearchStrategy[Case]:
    """A `Case` with one value for each keyword.

    A field is a strategy, a constant, or a function from the fields before it to either::

        cases(n=sizes(1, 5), x=lambda c: vectors(c.n), a=lambda c: matrices(c.n, c.n))
    """
    return _cases(fields)


@st.composite
def _cases(draw: st.DrawFn, fields: dict[str, Any]) -> Case:
    case = Case()
    for name, field in fields.items():
        source = field(case) if callable(field) else field
        setattr(case, name, draw(source) if isinstance(source, st.SearchStrategy) else source)
    return case


@reused
def sizes(low: int = 1, high: int = FOUR) -> st.SearchStrategy[int]:
    """Whole numbers from `low` to `high`, both included."""
    usual = st.integers(low, int(high) if isinstance(high, DefaultSize) else high)
    return usual if None in (low, high) else steerable(usual, lambda tape: tape.size(low, high))


def reals(low: float = _LOWER, high: float = _HIGHER) -> st.SearchStrategy[float]:
    """Floats from `low` to `high`, both included: round ones, and ones spread over the whole interval."""
    if not (math.isfinite(low) and math.isfinite(high) and low <= high):
        raise ValueError(f"reals({low}, {high}) needs finite ends with low ≤ high")
    # Hypothesis's floats and wide integers crowd near zero, and narrow integers spread evenly. So a value is
    # a round one plus an offset that is often zero. The search climbs along both toward the tightest case.
    step = 2.0 ** math.ceil(math.log2((high / 2 - low / 2 or 1) / 50))

    def value(coarse: int, fine: int) -> float:
        offset = math.copysign(max(abs(fine) - ROUND_ZONE, 0), fine) / (2 * (FINE - ROUND_ZONE) + 1)
        return float(min(high, max(low, (coarse + offset) * step)))

    usual = st.builds(
        value, st.integers(math.floor(low / step), math.ceil(high / step)), st.integers(-FINE, FINE)
    )
    return steerable(usual, lambda tape: float(tape.array((), low, high)))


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
    size: Size = (1, FIVE), *, low: float = _LOW, high: float = _HIGH, exact: bool = False
) -> st.SearchStrategy[np.ndarray]:
    """Vectors with entries from `low` to `high`: floats, or Fractions if `exact`."""
    return _shaped((size,), low, high, exact)


def matrices(
    rows: Size = (1, FOUR),
    columns: Size = (1, FOUR),
    *,
    low: float = _LOW,
    high: float = _HIGH,
    exact: bool = False,
) -> st.SearchStrategy[np.ndarray]:
    """Matrices with entries from `low` to `high`: floats, or Fractions if `exact`."""
    return _shaped((rows, columns), low, high, exact)


def orthogonal(size: Size = (1, FOUR), *, exact: bool = False) -> st.SearchStrategy[np.ndarray]:
    """Orthogonal matrices, as products of up to `size` reflections: floats, or Fractions if `exact`."""
    if isinstance(size, int):
        return _orthogonal(size, exact)
    return _size(size).flatmap(lambda n: _orthogonal(n, exact))


@reused
def _orthogonal(size: int, exact: bool) -> st.SearchStrategy[np.ndarray]:
    def reflect(normals: np.ndarray) -> np.ndarray:
        """Exact products are kept as whole numbers over one denominator, which is much faster."""
        product, denominator = np.eye(size, dtype=object if exact else float), 1
        for normal in filter(np.any, normals):
            if exact:
                common = math.lcm(*(entry.denominator for entry in normal))
                normal = np.array([int(entry * common) for entry in normal], dtype=object)
                product = product * (normal @ normal) - 2 * np.outer(product @ normal, normal)
                denominator *= normal @ normal
            else:
                product = product - 2 * np.outer(product @ normal, normal) / (normal @ normal)
        return np.asarray(np.frompyfunc(Fraction, 2, 1)(product, denominator)) if exact else product

    return _arrays((size, size), -3, 3, exact, direction=True).map(reflect)


def _size(size: Size) -> st.SearchStrategy[int]:
    if isinstance(size, st.SearchStrategy):
        return size
    return sizes(*size) if isinstance(size, tuple) else st.just(size)


def _shaped(shape: tuple[Size, ...], low: float, high: float, exact: bool) -> st.SearchStrategy[np.ndarray]:
    if all(isinstance(size, int) for size in shape) and low <= high:
        return _arrays(shape, low, high, exact)
    return st.tuples(*map(_size, shape)).flatmap(lambda drawn: _arrays(drawn, low, high, exact))


@reused
def _arrays(
    shape: tuple[int, ...], low: float, high: float, exact: bool, *, direction: bool = False
) -> st.SearchStrategy[np.ndarray]:
    """Whole entries, where zeros, ties and low rank abound; in most draws a seed blurs them, to one decimal
    or into generic ones. Shrinking takes away as much of the blur as it can."""
    if not low <= high:
        raise ValueError(f"entries from low={low} to high={high}: low must not exceed high")
    count, first, last = math.prod(shape), math.ceil(low), math.floor(high)
    seeds = st.integers(0, 2**32 - 1)
    number: Any = Fraction if exact else float

    def assemble(entries: list[Any]) -> np.ndarray:
        return np.array(list(map(number, entries)), dtype=object if exact else float).reshape(shape)

    def blurred(cells: list[tuple[Any, Any]], seed: int) -> np.ndarray:
        rng = np.random.default_rng(seed)
        shares = (
            [Fraction(int(i), GRID) for i in rng.integers(0, GRID + 1, count)] if exact else rng.random(count)
        )
        return assemble(
            [number(a) + (number(b) - number(a)) * t for (a, b), t in zip(cells, shares, strict=True)]
        )

    def around(whole: list[int], blur: str, seed: int) -> np.ndarray:
        cells = [(low if w == first else w - 0.5, high if w == last else w + 0.5) for w in whole]
        if blur == "none":
            return assemble(whole)
        entries = blurred(cells, seed)
        return entries.round(1).clip(low, high) + 0.0 if blur == "tenths" and not exact else entries

    def steered(tape: Tape) -> np.ndarray:
        entries = tape.array(shape, low, high, direction=direction)
        if not exact:
            return entries
        least = -math.inf if isinstance(low, DefaultEntry) else Fraction(low)
        most = math.inf if isinstance(high, DefaultEntry) else Fraction(high)
        return assemble([min(most, max(least, Fraction(f"{entry:.8g}"))) for entry in entries.ravel()])

    if first > last or count > MAX_DRAWN_ENTRIES:
        return steerable(seeds.map(lambda seed: blurred([(low, high)] * count, seed)), steered)
    wholes, blurs = st.tuples(*[st.integers(first, last)] * count), ["none", "none", "tenths", "full", "full"]
    return steerable(
        st.tuples(wholes, st.sampled_from(blurs), seeds).map(lambda drawn: around(*drawn)), steered
    )
