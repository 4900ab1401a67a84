"""A statement at one case of rational values, in exact arithmetic or else in intervals."""

import itertools
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from . import enclosures as en
from .calculus import NoDerivative, differential
from .enclosures import Matrix, Number, Unclear, Undefined
from .laws import degree, gaussian_weights
from .statement import Statement
from .terms import FOLDS, Term, is_whole

MAX_STEPS = 2_000_000  # operations at one case
_KEEP_SYMMETRY = ("add", "neg", "transpose", "hadamard", "kron", "exp", "log", "pinv", "pow", "div")
Case = Mapping[Term, Matrix]  # a scalar is 1 × 1; a non-increasing function is as `Exact._function` says


@dataclass(frozen=True)
class Link:
    """One relation of the formula at a case. `holds` is None where the intervals overlap."""

    relation: Term
    sides: tuple[Matrix, Matrix]
    holds: bool | None


def links(statement: Statement, case: Case) -> list[Link]:
    """Raises `Undefined` unless the case meets the hypotheses, and `Unclear` if that cannot be told.

    A symbol that the case leaves out takes the value that a hypothesis gives it.
    """
    with ctx.workprec(en.PRECISION):
        at = Exact(case, statement.laws)
        pending = list(statement.hypotheses)
        for _ in statement.symbols:
            for each in (each for each in pending if each.op == "="):
                missing = [side for side in each.args if side.op == "symbol" and side not in at.values]
                if missing and (other := each.args[each.args[0] is missing[0]]).free <= {
                    *at.values,
                    *at.laws,
                }:
                    at.values[missing[0]] = at.value(other)
                    pending.remove(each)
                    break
        for each in statement.symbols:
            at.admit(each)
        for each in pending:
            if (met := at.truth(each)) is not True:
                raise (Unclear if met is None else Undefined)(f"the hypothesis {each} is not met")
        for law in statement.laws.values():
            at.spread(law)
        return [Link(each, tuple(map(at.value, each.args)), at.truth(each)) for each in statement.conclusions]


class Exact:
    def __init__(self, case: Case, laws: Mapping[Term, Term]) -> None:
        self.values: dict[Term, Matrix] = dict(case)
        self.laws = laws
        self._steps = [0]

    def where(self, changes: Case) -> "Exact":
        kept = {
            term: value
            for term, value in self.values.items()
            if term.op == "symbol" or term.free.isdisjoint(changes)
        }
        inner = Exact(kept | dict(changes), self.laws)
        inner._steps = self._steps
        return inner

    def admit(self, symbol: Term) -> None:
        value, kind = self.values.get(symbol), symbol.data[1]
        if value is None or (kind != "function" and (value.nrows(), value.ncols()) != self.shape(symbol)):
            raise Undefined(f"{symbol.name} lacks a value of its shape")
        if kind == "integer":
            self.whole(symbol)
        if kind == "function" and (value.ncols() != 2 or any(drop < 0 for _, drop in value.tolist()[1:])):
            raise Undefined(f"{symbol.name} rises")

    def shape(self, term: Term) -> tuple[int, int]:
        names = term.shape[0].names | term.shape[1].names
        numbers = {
            s.name: self.whole(s) for s in self.values if s.op == "symbol" and s.name in names and s.scalar
        }
        if len(numbers) < len(names) or min(shape := tuple(size.value(numbers) for size in term.shape)) < 1:
            raise Undefined("a size is missing, or less than 1")
        return shape[0], shape[1]

    def number(self, term: Term) -> Number:
        return self.value(term)[0, 0]

    def whole(self, term: Term) -> int:
        if not en.is_exact(value := self.number(term)) or value.q != 1:
            raise Undefined(f"{term} is not a whole number")
        return int(value.p)

    def value(self, term: Term) -> Matrix:
        if term not in self.values:
            self._steps[0] += 1
            if self._steps[0] > MAX_STEPS:
                raise Unclear("it takes too many operations")
            value = self._computed(term)
            self.values[term] = value if hasattr(value, "nrows") else en.matrix([[value]])
        return self.values[term]

    def _over(self, fold: Term) -> Iterator["Exact"]:
        index, first, last, _ = fold.args
        inner = self
        for k in range(self.whole(first), self.whole(last) + 1):
            yield (inner := inner.where({index: en.matrix([[k]])}))

    def _computed(self, term: Term) -> Matrix | Number:
        op, args = term.op, term.args
        if not args:
            rows, columns = self.shape(term)
            leaves = {
                "eye": en.identity(rows),
                "zero": fmpq_mat(rows, columns),
                "ones": en.matrix([[1]] * rows),
            }
            if op == "symbol":
                raise Undefined(f"{term.name} has no value")
            return leaves.get(op, arb.pi() if op == "pi" else term.data)
        if op in FOLDS:
            parts = [inner.value(args[3]) for inner in self._over(term)]
            if op == "sum":
                return en.plus(fmpq_mat(*self.shape(term)), *parts)
            if op == "product":
                return reduce(en.times, parts, en.identity(self.shape(term)[0]))
            return _extreme([part[0, 0] for part in parts], 1 if op == "largest" else -1)
        if special := {"mean": self._mean, "gradient": self._gradient, "pow": self._power}.get(op):
            return special(term)
        if op in ("apply", "integral"):
            return self._function(term)
        x, y = self.value(args[0]), self.value(args[-1])
        rows, first = x.tolist(), x[0, 0]
        match op:
            case "add":
                return en.plus(*map(self.value, args))
            case "neg":
                return -x
            case "mul" if args[0].scalar or args[1].scalar:
                return en.scaled(y, first) if args[0].scalar else en.scaled(x, y[0, 0])
            case "mul":
                return en.times(x, y)
            case "div":
                return en.scaled(x, en.inverse(y)[0, 0])
            case "transpose":
                return x.transpose()
            case "pinv":
                return en.pseudo_inverse(x)
            case "kron":
                return en.matrix(
                    [[a * b for a in row for b in other] for row in rows for other in y.tolist()]
                )
            case "hadamard":
                return en.matrix(
                    [
                        [a * b for a, b in zip(*pair, strict=True)]
                        for pair in zip(rows, y.tolist(), strict=True)
                    ]
                )
            case "inner":
                return sum(a * b for a, b in zip(x.entries(), y.entries(), strict=True))
            case "vec":
                return en.matrix([[a] for a in x.transpose().entries()])
            case "diag":
                return en.matrix(
                    [[row[0] if i == j else 0 for j in range(len(rows))] for i, row in enumerate(rows)]
                )
            case "diagonal":
                return en.matrix([[row[i]] for i, row in enumerate(rows)])
            case "trace":
                return sum(row[i] for i, row in enumerate(rows))
            case "block":
                bands = [
                    [self.value(b).tolist() for b in args[k : k + term.data]]
                    for k in range(0, len(args), term.data)
                ]
                return en.matrix(
                    [[a for part in line for a in part] for band in bands for line in zip(*band, strict=True)]
                )
            case "entry":
                return _at(_at(rows, self.whole(args[1])), self.whole(args[2]))
            case "row":
                return en.matrix([_at(rows, self.whole(args[1]))])
            case "column":
                return en.matrix([[_at(row, self.whole(args[1]))] for row in rows])
            case "det":
                return x.det()
            case "rank":
                return en.rank(x)
            case "norm":
                return _norm(x, term.data)
            case "sigma":
                return _at(en.singular_values(x), self.whole(args[1]))
            case "eigen":
                return _at(en.eigenvalues(x, symmetric=self.symmetric(args[0]) is True), self.whole(args[1]))
            case "exp":
                return en.identity(len(rows)) if all(a == 0 for a in x.entries()) else arb_mat(x).exp()
            case "log":
                return en.spectral(en.logarithm, self._symmetric_value(args[0]))
            case "max" | "min":
                return _extreme(list(map(self.number, args)), 1 if op == "max" else -1)
            case "abs":
                return abs(first)
            case "sign":
                return en.sign(first)
            case "sin" | "cos" | "tanh":
                return getattr(arb(first), op)()
            case "factorial" | "binomial":
                if min(numbers := list(map(self.whole, args))) < 0:
                    raise Undefined("it counts a negative number of things")
                if numbers[0] > 10_000:
                    raise Unclear("a factorial is too large")
                return math.factorial(*numbers) if op == "factorial" else math.comb(*numbers)
        raise Unclear(f"{term} has no exact value")

    def _power(self, term: Term) -> Matrix:
        base, exponent = term.args
        x, p = self.value(base), self.number(exponent)
        if not is_whole(exponent):
            return en.spectral(lambda value: en.power(value, p), self._symmetric_value(base))
        x, count = en.inverse(x) if p < 0 else x, abs(int(p.p))
        if en.is_exact(x) and count * max(a.height_bits() for a in x.entries()) > en.MAX_BITS:
            x = arb_mat(x)
        if count > en.MAX_BITS:
            raise Unclear("a power is too large")
        return x**count if count else en.identity(x.nrows())

    def _function(self, term: Term) -> Number:
        """A staircase. Its first row has its value on the far left, and each later row a place and a drop."""
        (start, _), *steps = self.value(term.args[0]).tolist()
        ends = list(map(self.number, term.args[1:]))
        if term.op == "apply":
            return start - sum(drop for place, drop in steps if en.sign(ends[0] - place) >= 0)
        areas = [start * end - sum(drop * en.larger(end - place, 0) for place, drop in steps) for end in ends]
        return areas[1] - areas[0]

    def _gradient(self, term: Term) -> Matrix:
        if any(term.args[0] in law.free for law in self.laws.values()):
            raise Unclear("a law's parameter varies")
        try:
            direction, change, needs = differential(term)
        except NoDerivative as error:
            raise Unclear(str(error)) from None
        self.where({term.args[0]: self.value(term.args[2])}).value(term.args[1])
        if not all(map(self.truth, needs)):
            raise Unclear("the chain rule does not apply here")
        rows, columns = self.shape(term)

        def slope(i: int, j: int) -> Number:
            unit = fmpq_mat(rows, columns)
            unit[i, j] = 1
            return self.where({direction: unit}).number(change)

        return en.matrix([[slope(i, j) for j in range(columns)] for i in range(rows)])

    def spread(self, law: Term) -> Matrix:
        """A law's last parameter, which must be a probability or a covariance."""
        value = self.value(law.args[-1])
        if not _definite(value, self.symmetric(law.args[-1]), False) or (
            law.data == "bernoulli" and not value[0, 0] <= 1
        ):
            raise Undefined(f"{law} is not a law")
        return value

    def _mean(self, term: Term) -> Matrix:
        """Masks are enumerated. A polynomial in normal variables gets a rule that is exact for it."""
        random = sorted(term.free & self.laws.keys(), key=repr)
        outcomes = [list(self._outcomes(self.laws[x], degree(term.args[0], x))) for x in random]
        parts = [fmpq_mat(*self.shape(term))]
        for drawn in itertools.product(*outcomes):
            inner = self.where({x: value for x, (value, _) in zip(random, drawn, strict=True)})
            parts.append(en.scaled(inner.value(term.args[0]), math.prod(weight for _, weight in drawn)))
        return en.plus(*parts)

    def _outcomes(self, law: Term, order: float) -> Iterator[tuple[Matrix, Number]]:
        (rows, columns), spread = self.shape(law.args[0]), self.spread(law)
        count = rows * columns
        if law.data == "bernoulli":
            rules = [[(0, 1 - spread[0, 0]), (1, spread[0, 0])]] * count
            centre, factor = fmpq_mat(count, 1), en.identity(count)
        elif order == math.inf:
            raise Unclear("only a polynomial in normal variables has an exact mean")
        else:
            centre = self.value(law.args[1])
            if law.data == "normal entries":
                centre, spread = (
                    en.matrix([[centre[0, 0]]] * count),
                    en.scaled(en.identity(count), spread[0, 0]),
                )
            factor, variances = _ldl(spread)
            rules = [gaussian_weights(variance, int(order)) for variance in variances]
        if math.prod(map(len, rules)) > MAX_STEPS / 100:
            raise Unclear("it has too many outcomes")
        for drawn in itertools.product(
            *([pair for pair in rule if not en.is_exact(pair[1]) or pair[1]] for rule in rules)
        ):
            flat = en.plus(centre, en.times(factor, en.matrix([[node] for node, _ in drawn]))).entries()
            value = en.matrix([flat[row * columns : (row + 1) * columns] for row in range(rows)])
            yield value, math.prod(weight for _, weight in drawn)

    def symmetric(self, term: Term) -> bool | None:
        """By its value where that is exact or clearly not symmetric, and otherwise by its form."""
        value = self.value(term)
        if any(a > 0 or a < 0 for a in (value - value.transpose()).entries()):
            return False
        if en.is_exact(value) or value.nrows() == 1:
            return True
        if term.op in _KEEP_SYMMETRY:
            parts = (arg for arg in term.args if not arg.scalar)
            return all(arg.shape[0] == arg.shape[1] and self.symmetric(arg) for arg in parts) or None
        if term.op == "diag":
            return True
        if term.op != "mul":
            return None
        factors = _factors(term)
        mirrored = all(
            a is b.T or b is a.T or (a is b and a.shape[0] == a.shape[1] and self.symmetric(a))
            for a, b in zip(factors, factors[::-1], strict=True)
        )
        return mirrored or None

    def _symmetric_value(self, term: Term) -> Matrix:
        if not (known := self.symmetric(term)):
            raise (Unclear if known is None else Undefined)(f"{term} is not symmetric")
        return self.value(term)

    def truth(self, formula: Term) -> bool | None:
        op, args = formula.op, formula.args
        if op in ("all", "and", "or"):
            parts = (
                [inner.truth(args[3]) for inner in self._over(formula)]
                if op == "all"
                else list(map(self.truth, args))
            )
            return (op == "or") if (op == "or") in parts else None if None in parts else op != "or"
        gap = en.plus(self.value(args[1]), -self.value(args[0]))
        if op in ("=", "!="):
            entries = gap.entries()
            if any(a > 0 or a < 0 for a in entries):
                return op == "!="
            return op == "=" if all(a == 0 for a in entries) else None
        sides = list(map(self.symmetric, args))
        return _definite(
            gap, False if False in sides else None if None in sides else True, op in ("<", "prec")
        )


def _definite(gap: Matrix, symmetric: bool | None, strict: bool) -> bool | None:
    if symmetric is False:
        return False
    if en.is_exact(gap):  # the eigenvalues are real, so the signs of the coefficients decide
        coefficients = (-gap).charpoly().coeffs()
        met = gap == gap.transpose() and min(coefficients) >= 0 and (coefficients[0] > 0 or not strict)
        return met and symmetric
    least = en.eigenvalues((gap + gap.transpose()) / 2, symmetric=True)[-1] if gap.nrows() > 1 else gap[0, 0]
    if least < 0 or (strict and least <= 0):
        return False
    return symmetric if least > 0 or (least >= 0 and not strict) else None


def _factors(term: Term) -> list[Term]:
    return (
        [] if term.scalar else [f for arg in term.args for f in _factors(arg)] if term.op == "mul" else [term]
    )


def _at(items: list[Number], position: int) -> Number:
    if not 1 <= position <= len(items):
        raise Undefined("an index is out of range")
    return items[position - 1]


def _extreme(values: list[Number], direction: int) -> Number:
    if not values:
        raise Undefined("it takes the largest of no values")
    return direction * reduce(en.larger, (direction * value for value in values))


def _norm(x: Matrix, kind: str) -> Number:
    if kind in ("1", "inf"):
        return _extreme([sum(map(abs, line)) for line in (x.transpose() if kind == "1" else x).tolist()], 1)
    if kind == "F" or 1 in (x.nrows(), x.ncols()):
        return en.root(sum(a * a for a in x.entries()))
    return en.singular_values(x)[0] if kind == "2" else sum(en.singular_values(x))


def _ldl(covariance: Matrix) -> tuple[Matrix, list[Number]]:
    """L and d with L diag(d) Lᵀ equal to a positive semi-definite matrix."""
    columns, pivots = [], []
    for k in range(size := covariance.nrows()):
        pivots.append(pivot := covariance[k, k])
        column = [covariance[i, k] / pivot if en.sign(pivot) else fmpq(0) for i in range(size)]
        covariance = en.plus(covariance, en.matrix([[-pivot * a * b for b in column] for a in column]))
        columns.append(column)
    return en.matrix(columns).transpose(), pivots
