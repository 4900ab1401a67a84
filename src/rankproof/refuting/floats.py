"""Terms in floating point, for many cases at once, with numpy or torch. NaN stands for "not defined".

A value has the axes case, row and column. Each operator has its own rule, which shares nothing with its exact
rule or with the kernel: derivatives are differences, and means are Gauss–Hermite sums.
"""

import itertools
import math
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

import numpy as np

from ..theory.terms import ONE, Symbol, Term
from ..theory.terms.contexts import Array, FloatCases
from .margins import violation

MAX_ENTRIES = 3_000_000  # of one value, over all cases
MAX_NODES = 5000  # of the rule for one mean


class TooLarge(ArithmeticError):
    """The sizes are too large for this many cases."""


class Floats:
    """It is what `FloatCases` describes."""

    def __init__(self, xp: Any, values: Mapping[Any, Array], sizes: Mapping[str, int], count: int) -> None:
        self.xp, self.values, self.sizes, self.count = xp, dict(values), sizes, count
        self._remembered: dict[Hashable, Array] = {}
        self._outer: tuple[Floats, Array, Term] | None = None  # with whose each case is, and what differs

    def __call__(self, term: Term) -> Array:
        if term not in self.values:
            self.shape(term)
            self.values[term] = self._computed(_value, term)
        return self.values[term]

    def remembered(self, function: Callable[[FloatCases, Term], Array], term: Term) -> Array:
        if (function, term) not in self._remembered:
            self._remembered[function, term] = self._computed(function, term)
        return self._remembered[function, term]

    def _computed(self, function: Callable[[Any, Term], Array], term: Term) -> Array:
        if self._outer is None or self._outer[2] in term.free:
            return function(self, term)
        outer, whose, _ = self._outer
        value = outer(term) if function is _value else outer.remembered(function, term)
        return value if len(value) == 1 else value[whose]

    def shape(self, term: Term) -> tuple[int, int]:
        rows, columns = term.shape[0].value(self.sizes), term.shape[1].value(self.sizes)
        self.afford(rows * columns)
        return rows, columns

    def afford(self, entries: int) -> None:
        if self.count * entries > MAX_ENTRIES:
            raise TooLarge

    def array(self, values: Any) -> Array:
        return self.xp.asarray(np.asarray(values, dtype=float))

    def eye(self, rows: int) -> Array:
        if rows**2 > MAX_ENTRIES:
            raise TooLarge
        return self.array(np.eye(rows)[None])

    def plain(self, value: Array) -> np.ndarray:
        return np.asarray(value if self.xp is np else value.detach())

    def full(self, value: Array) -> Array:
        return self.xp.broadcast_to(value, (self.count, *value.shape[1:]))

    def length(self, value: Array) -> Array:
        return self.xp.sqrt(self.xp.einsum("cij,cij->c", value, value) + 1e-300)[:, None, None]

    def asymmetry(self, value: Array) -> Array:
        return self.length(value - value.mT) / (self.length(value) + 1e-100)

    def unless(self, bad: Array, value: Array) -> Array:
        return self.xp.where(bad, math.nan, value)

    def guarded(self, function: Callable[[Array], Array], value: Array, bad: Array = False) -> Array:
        bad = ~self.xp.isfinite(self.length(value)) | bad
        stand_in = self.array(np.eye(*value.shape[1:]) * np.arange(1, value.shape[2] + 1))
        return self.unless(bad, function(self.xp.where(bad, stand_in, value)))

    def row(self, value: Array, index: Array) -> Array:
        places = np.nan_to_num(self.plain(index)[:, 0, 0]).clip(0, MAX_ENTRIES).astype(int) - 1
        inside = (places >= 0) & (places < value.shape[1])
        cases = np.arange(len(value)) if len(value) > 1 else np.zeros(len(places), dtype=int)
        picked = value[self.xp.asarray(cases), self.xp.asarray(places * inside)][:, None]
        return self.unless(self.xp.asarray(~inside)[:, None, None], picked) + 0 * value[:, :1, :1]

    def casewise(self, function: Callable[..., Any], term: Term) -> Array:
        result = np.full((self.count, *self.shape(term)), math.nan)
        for k, values in enumerate(
            zip(*(self.plain(self.full(self(arg))) for arg in term.args), strict=True)
        ):
            if not all(np.isfinite(value).all() for value in values):
                continue
            try:
                value = np.asarray(function(*map(_as_argument, values, term.args)), dtype=float)
            except (ArithmeticError, ValueError):
                continue
            if value.size != result[k].size:
                raise TypeError(f"{term.parameter.name} returned the shape {value.shape}. Is it entrywise?")
            result[k] = value.reshape(result[k].shape)
        return self.array(result)

    def varied(self, variable: Term, values: Array, body: Callable[[FloatCases], Array]) -> Array:
        times, *shape = values.shape[1:]
        inner = Floats(self.xp, {}, self.sizes, self.count * times)
        inner.shape(variable)
        inner._outer = self, self.xp.asarray(np.repeat(np.arange(self.count), times)), variable
        inner.values[variable] = self.full(values).reshape(inner.count, *shape)
        value = inner.full(body(inner))
        return value.reshape(self.count, times, *value.shape[1:])

    def over(
        self, index: Term, first: Term, last: Term, body: Callable[[FloatCases], Array], empty: Array
    ) -> Array:
        low, high = self.full(self(first))[:, None], self.full(self(last))[:, None]
        times = max(1, int(np.nan_to_num(self.plain(high - low), nan=0).max()) + 1)
        self.afford(times)
        values = low + self.array(np.arange(times))[:, None, None]
        return self.xp.where(values > high, empty, self.varied(index, values, body)) + 0 * (high - low)

    def unknown(self) -> Array:
        raise TooLarge

    def violation(self, formula: Term) -> Array:
        return violation(self, formula)

    def hermite(self, count: int) -> list[tuple[float, float]]:
        nodes, weights = np.polynomial.hermite_e.hermegauss(count)
        return list(zip(nodes, weights / weights.sum(), strict=True))

    def grid(self, rule: Sequence[tuple[float, float]], shape: tuple[int, int]) -> tuple[Array, Array]:
        if math.prod(shape) * math.log(len(rule)) > math.log(MAX_NODES):
            raise TooLarge
        table = np.array(list(itertools.product(rule, repeat=math.prod(shape))), dtype=float)
        return self.array(table[:, :, 0].reshape(1, -1, *shape)), self.array(
            table[:, :, 1].prod(1)[None, :, None, None]
        )


def _value(at: Floats, term: Term) -> Array:
    return at.array([[[at.sizes[term.name]]]]) if isinstance(term, Symbol) else term.floats(at)


def _as_argument(value: np.ndarray, term: Term) -> Any:
    if term.scalar:
        return value.item()
    return value[:, 0].copy() if term.shape[1] == ONE else value.copy()
