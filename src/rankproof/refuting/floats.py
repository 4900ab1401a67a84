"""Terms in floating point, for many cases at once, with numpy or torch. NaN stands for "not defined".

A value has the axes case, row and column. This code shares no rule with the exact evaluator or the kernel:
it takes gradients by differences and means by Gauss–Hermite quadrature.
"""

import itertools
import math
from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from ..theory.language.laws import degree
from ..theory.language.sizes import ONE
from ..theory.language.terms import FOLDS, Term, is_whole

Array = Any
MAX_ENTRIES = 3_000_000  # of one value, over all cases
NEGLIGIBLE = 1e-11  # of a matrix's largest singular value


class TooLarge(ArithmeticError):
    """The sizes are too large for this many cases."""


def spectrum(op: str, matrix: Term) -> Term:
    return Term(f"all {op}", (matrix,), None, matrix.shape)


class Floats:
    def __init__(
        self,
        xp: Any,
        values: Mapping[Term, Array],
        sizes: Mapping[str, int],
        laws: Mapping[Term, Term],
        count: int,
    ) -> None:
        self.xp, self.values, self.sizes, self.laws, self.count = xp, dict(values), sizes, laws, count
        self._outer: tuple[Floats, Array, frozenset[Term]] | None = None

    def array(self, values: Any) -> Array:
        return self.xp.asarray(np.asarray(values, dtype=float))

    def plain(self, value: Array) -> np.ndarray:
        return np.asarray(value if self.xp is np else value.detach())

    def shape(self, term: Term) -> tuple[int, int]:
        rows, columns = term.shape[0].value(self.sizes), term.shape[1].value(self.sizes)
        if self.count * rows * columns > MAX_ENTRIES:
            raise TooLarge
        return rows, columns

    def full(self, value: Array) -> Array:
        return self.xp.broadcast_to(value, (self.count, *value.shape[1:]))

    def repeated(self, times: int, changed: frozenset[Term]) -> tuple["Floats", Array]:
        """Each case `times` over, for the caller to give the `changed` symbols values; and whose each is."""
        if self.count * times > MAX_ENTRIES:
            raise TooLarge
        inner = Floats(self.xp, {}, self.sizes, self.laws, self.count * times)
        inner._outer = self, self.xp.asarray(np.repeat(np.arange(self.count), times)), changed
        return inner, inner._outer[1]

    def grouped(self, value: Array, times: int) -> Array:
        return self.xp.broadcast_to(value, (self.count * times, *value.shape[1:])).reshape(
            self.count, times, *value.shape[1:]
        )

    def __call__(self, term: Term) -> Array:
        if term not in self.values:
            self.shape(term)
            if self._outer and term.free.isdisjoint(self._outer[2]):
                value = self._outer[0](term)
                self.values[term] = value if len(value) == 1 else value[self._outer[1]]
            else:
                self.values[term] = self._computed(term)
        return self.values[term]

    def length(self, value: Array) -> Array:
        return self.xp.sqrt((value * value).sum(-1).sum(-1) + 1e-300)[:, None, None]

    def unless(self, bad: Array, value: Array) -> Array:
        return self.xp.where(bad, math.nan, value)

    def guarded(self, function: Callable[[Array], Array], value: Array, bad: Array = False) -> Array:
        """A function of each matrix that is finite and not `bad`. Linear algebra raises on the others."""
        bad = ~self.xp.isfinite(self.length(value)) | bad
        stand_in = self.array(np.eye(*value.shape[1:]) * np.arange(1, value.shape[2] + 1))
        return self.unless(bad, function(self.xp.where(bad, stand_in, value)))

    def asymmetry(self, value: Array) -> Array:
        return self.length(value - value.mT) / (self.length(value) + 1e-100)

    def over(self, fold: Term, body: Callable[["Floats"], Array], empty: Array) -> Array:
        """The body at each value of the index, along a second axis, padded with `empty`."""
        index, first, last = fold.args[0], self.full(self(fold.args[1])), self.full(self(fold.args[2]))
        times = max(1, int(np.nan_to_num(self.plain(last - first), nan=0).max()) + 1)
        inner, whose = self.repeated(times, frozenset([index]))
        inner.values[index] = first[whose] + self.array(np.tile(np.arange(times), self.count))[:, None, None]
        return self.grouped(self.xp.where(inner(index) > last[whose], empty, body(inner)), times)

    def _computed(self, term: Term) -> Array:
        xp, op, args = self.xp, term.op, term.args
        rows, columns = self.shape(term)
        if not args:
            leaf = {"eye": np.eye(rows), "ones": 1, "zero": 0, "pi": math.pi}.get(op, term.data)
            return self.array(
                np.full((1, rows, columns), self.sizes[term.name] if op == "symbol" else leaf, dtype=float)
            )
        if op in FOLDS:
            empty = {"sum": 0.0, "product": np.eye(rows), "largest": -math.inf, "least": math.inf}[op]
            parts = self.over(term, lambda inner: inner(args[3]), self.array(empty))
            if op == "product":
                return (
                    parts.prod(1)
                    if term.scalar
                    else reduce(xp.matmul, (parts[:, k] for k in range(parts.shape[1])))
                )
            value = {"sum": xp.sum, "largest": xp.amax, "least": xp.amin}[op](parts, 1)
            return self.unless(xp.isinf(value), value)
        if op in ("mean", "gradient"):
            return self._mean(term) if op == "mean" else self._gradient(term)
        x, y = self(args[0]), self(args[-1])
        match op:
            case "add":
                return sum(map(self, args))
            case "neg":
                return -x
            case "mul":
                return x * y if args[0].scalar or args[1].scalar else x @ y
            case "div":
                return x / self.unless(y == 0, y)
            case "pow":
                return self._power(x, y, is_whole(args[1]))
            case "transpose":
                return x.mT
            case "pinv":
                return self.guarded(lambda a: xp.linalg.pinv(a, rtol=NEGLIGIBLE), x)
            case "kron":
                return (x[:, :, None, :, None] * y[:, None, :, None, :]).reshape(-1, rows, columns)
            case "hadamard":
                return x * y
            case "inner":
                return (x * y).sum(-1).sum(-1)[:, None, None]
            case "vec":
                return x.mT.reshape(-1, rows, 1)
            case "diag":
                return x * self.array(np.eye(rows))
            case "diagonal" | "trace":
                diagonal = (x * self.array(np.eye(x.shape[1]))).sum(-1)[:, :, None]
                return diagonal if op == "diagonal" else diagonal.sum(1)[:, None]
            case "block":
                cells = [self.full(self(arg)) for arg in args]
                return xp.concat(
                    [xp.concat(cells[k : k + term.data], axis=2) for k in range(0, len(cells), term.data)],
                    axis=1,
                )
            case "entry":
                return self._row(self._row(x, self(args[1])).mT, y)
            case "row":
                return self._row(x, y)
            case "column":
                return self._row(x.mT, y).mT
            case "det":
                return self.guarded(lambda a: xp.linalg.det(a)[:, None, None], x)
            case "all sigma":
                return self.guarded(lambda a: xp.linalg.svdvals(a)[:, :, None], x)
            case "all eigen":
                return self._eigenvalues(x)
            case "sigma" | "eigen":
                return self._row(self(spectrum(op, args[0])), y)
            case "rank":
                values = self(spectrum("sigma", args[0]))
                return (values > NEGLIGIBLE * values[:, :1]).sum(1)[:, None] + 0 * values[:, :1]
            case "norm" if term.data in ("1", "inf"):
                return xp.amax(abs(x).sum(1 if term.data == "1" else 2), 1)[:, None, None]
            case "norm" if term.data == "F" or 1 in x.shape[1:]:
                return xp.where((length := self.length(x)) < 2e-150, 0.0, length)
            case "norm":
                values = self(spectrum("sigma", args[0]))
                return values[:, :1] if term.data == "2" else values.sum(1)[:, None]
            case "exp":
                return xp.exp(x) if rows == 1 else self.guarded(self._exponential, x, self.length(x) > 500)
            case "log":
                return self._spectral(lambda values: xp.log(self.unless(values <= 0, values)), x)
            case "max" | "min":
                return reduce(xp.maximum if op == "max" else xp.minimum, map(self, args))
            case "abs" | "sign" | "sin" | "cos" | "tanh":
                return getattr(xp, op)(x)
            case "apply" | "integral":
                start, places, drops = x[:, :1, :1], x[:, 1:, :1], x[:, 1:, 1:]
                if op == "apply":
                    return start - (drops * (y >= places)).sum(1)[:, None]
                areas = [
                    start * end - (drops * (end - places).clip(min=0)).sum(1)[:, None]
                    for end in map(self, args[1:])
                ]
                return areas[1] - areas[0]
        return self._casewise(term)

    def _casewise(self, term: Term) -> Array:
        """A function of Python numbers. Where it raises an arithmetic error, it is not defined."""
        counting: Any = {"factorial": math.factorial, "binomial": math.comb}.get(term.op)
        result = np.full((self.count, *self.shape(term)), math.nan)
        for k, arguments in enumerate(
            zip(*(self.plain(self.full(self(arg))) for arg in term.args), strict=True)
        ):
            given = [
                a.item() if arg.scalar else a[:, 0].copy() if arg.shape[1] == ONE else a.copy()
                for a, arg in zip(arguments, term.args, strict=True)
            ]
            try:
                if all(np.isfinite(a).all() for a in arguments) and not (counting and given[0] > 1000):
                    value = counting(*map(int, given)) if counting else term.data.compute(*given)
                else:
                    continue
                value = np.asarray(value, dtype=float)
            except (ArithmeticError, ValueError):
                continue
            if value.size != result[k].size:
                raise TypeError(f"{term.data.name} returned the shape {value.shape}. Is it entrywise?")
            result[k] = value.reshape(result[k].shape)
        return self.array(result)

    def _row(self, x: Array, index: Array) -> Array:
        places = np.nan_to_num(self.plain(index)[:, 0, 0]).astype(int) - 1
        inside = (places >= 0) & (places < x.shape[1])
        cases = np.arange(len(x)) if len(x) > 1 else np.zeros(len(places), dtype=int)
        picked = x[self.xp.asarray(cases), self.xp.asarray(places * inside)][:, None]
        return self.unless(self.xp.asarray(~inside)[:, None, None], picked) + 0 * x[:, :1, :1]

    def _power(self, x: Array, exponent: Array, whole: bool) -> Array:
        xp = self.xp
        if not whole:
            return self._spectral(
                lambda values: (
                    self.unless((values < 0) | ((values == 0) & (exponent < 0)), values) ** exponent
                ),
                x,
            )
        if x.shape[1] == 1:
            return self.unless((x == 0) & (exponent < 0), x) ** exponent + 0 * x
        result = x * math.nan
        for power in (int(power) for power in np.unique(self.plain(exponent)) if math.isfinite(power)):
            base = x if power >= 0 else self._inverse(x)
            result = xp.where(exponent == power, xp.linalg.matrix_power(base, abs(power)) + 0 * base, result)
        return result

    def _inverse(self, x: Array) -> Array:
        xp = self.xp
        singular = ~xp.isfinite(self.guarded(lambda a: xp.linalg.slogdet(a)[1][:, None, None], x))
        inverse = self.guarded(xp.linalg.inv, x, singular)
        return self.unless(self.length(x) * self.length(inverse) > 1e13, inverse)

    def _spectral(self, function: Callable[[Array], Array], x: Array) -> Array:
        if x.shape[1] == 1:
            return function(x)

        def of_symmetric(a: Array) -> Array:
            values, vectors = self.xp.linalg.eigh(a)
            values = self.xp.where(abs(values[:, None]) < 1e-14 * self.length(a), 0.0, values[:, None])
            return (vectors * function(values)) @ vectors.mT

        return self.guarded(of_symmetric, (x + x.mT) / 2, self.asymmetry(x) > 1e-9)

    def _eigenvalues(self, x: Array) -> Array:
        xp = self.xp
        if not (self.plain(self.asymmetry(x)) > 1e-9).any():
            return -self.guarded(lambda a: xp.linalg.eigvalsh(a)[:, :, None], -(x + x.mT) / 2)

        def general(a: Array) -> Array:
            values = xp.linalg.eigvals(a)[:, :, None] + 0j
            ordered = np.sort(-values.real, 1) if xp is np else xp.sort(-values.real, 1).values
            return self.unless(self.length(values.imag) > 1e-7 * self.length(a), -ordered)

        return self.guarded(general, x)

    def _exponential(self, x: Array) -> Array:
        halvings = max(0, math.ceil(math.log2(float(self.plain(self.length(x)).max()) + 1e-9)))
        result = unit = self.array(np.eye(x.shape[1]))
        for k in range(18, 0, -1):
            result = unit + x @ result / (k * 2**halvings)
        return self.xp.linalg.matrix_power(result, 2**halvings)

    def _gradient(self, term: Term) -> Array:
        variable, body, point = term.args[0], term.args[1], self.full(self(term.args[2]))
        rows, columns = self.shape(term)
        inner, whose = self.repeated(times := 4 * rows * columns, frozenset([variable, *self.laws]))
        inner.shape(term)
        step = 1e-4 * self.xp.where((length := self.length(point)) < 1e-100, 1.0, length)
        moves = np.kron(np.eye(rows * columns), [[1], [-1], [2], [-2]]).reshape(times, rows, columns)
        inner.values[variable] = point[whose] + step[whose] * self.array(np.tile(moves, (self.count, 1, 1)))
        inner.values |= {x: self.full(value)[whose] for x, value in self._drawn().items()}
        values = self.grouped(inner(body), times).reshape(self.count, rows, columns, 4)
        return (values @ self.array([8, -8, -1, 1])) / (12 * step)

    def _drawn(self) -> dict[Term, Array]:
        outer = self._outer[0]._drawn() if self._outer else {}
        return {x: self(x) for x in self.laws if x in self.values or x in outer}

    def _mean(self, term: Term) -> Array:
        random = sorted(term.free & self.laws.keys(), key=repr)
        rules = []
        for x in random:
            order = degree(term.args[0], x)
            nodes, weights = np.polynomial.hermite_e.hermegauss(int(min(order, 46)) // 2 + 1)
            rule = (
                [(0, 1), (1, 1)]
                if self.laws[x].data == "bernoulli"
                else list(zip(nodes, weights / weights.sum(), strict=True))
            )
            rules += [rule] * math.prod(self.shape(x))
        inner, whose = self.repeated(times := math.prod(map(len, rules)), frozenset(random))
        if times > 5000 or inner.count * len(rules) > MAX_ENTRIES:
            raise TooLarge
        grid = self.array(np.tile(list(itertools.product(*rules)), (self.count, 1, 1)))
        weight, used = grid[:, :, 1].prod(1)[:, None, None], 0
        for x in random:
            law, shape = self.laws[x], self.shape(x)
            z, used = grid[:, used : used + math.prod(shape), 0].reshape(-1, *shape), used + math.prod(shape)
            first, last = self.full(self(law.args[1]))[whose], self(law.args[-1])
            if law.data == "bernoulli":
                inner.values[x] = z
                weight = weight * (z * first + (1 - z) * (1 - first)).prod(1).prod(1)[:, None, None]
            else:
                root = self.full(self._power(last, self.array([[[0.5]]]), whole=False))[whose]
                inner.values[x] = first + (root * z if law.args[-1].scalar else root @ z)
        return self.grouped(self.xp.where(weight == 0, 0.0, weight * inner(term.args[0])), times).sum(1)
