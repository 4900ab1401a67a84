"""The optima that a case can compute. Each is attained where it is finite, and no local search is trusted."""

import itertools
import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

from flint import fmpq, fmpq_poly

from ..exact import enclosures as en
from ..terms import ONE, Region, Term, number
from ..terms.contexts import Array, ExactCase, FloatCases
from . import arithmetic, calculus, convexity, derivatives, elementary, norms, regions, relations
from .constants import eye

if TYPE_CHECKING:
    from .optima import Optimum
    from .quantifiers import Every

MAX_ENTRIES = 25  # of the variable of a polynomial
_MAX_DEGREE = 60
_POINTS = 65  # of a grid, which is refined around its best point
_REFINEMENTS = 9
_WIDEST = 25.0  # the logarithm of the farthest point on a half-line
_FLAT = 1e-9  # a smaller relative curvature or slope is rounding


@dataclass(frozen=True)
class Problem:
    """The least value of an objective."""

    variable: Term
    objective: Term

    def least(self, at: ExactCase) -> en.Scalar:
        raise NotImplementedError

    def float_least(self, at: FloatCases) -> Array:
        raise NotImplementedError

    def float_values(self, at: FloatCases, points: Array) -> Array:
        return at.varied(self.variable, points, lambda inner: inner(self.objective))


@lru_cache(maxsize=256)
def problem_of(optimum: "Optimum") -> Problem | None:
    if len(optimum.variables) > 1 or not optimum.variable.numeric:
        return None
    u, premises = optimum.variable, optimum.premises
    objective = -optimum.body if optimum.direction > 0 else optimum.body
    degree = calculus.degree(objective, u)
    if optimum.ground and isinstance(optimum.ground.sort, Region):
        return _OverPoints(u, objective, optimum.ground)
    if ends := interval(optimum):
        is_concave = optimum.direction > 0 and convexity.convexity(optimum.body, u) == []
        if is_concave or degree <= _MAX_DEGREE:
            return _OnInterval(u, objective, *ends, degree)
    if degree <= 2 and all(isinstance(each, relations.Equal) for each in premises):
        gaps = tuple(each.args[0] - each.args[1] for each in premises)
        if all(convexity.is_affine(gap, u) for gap in gaps):
            return _Quadratic(u, objective, gaps)
    if u.scalar and len(premises) <= 2 and (bounds := _open_ends(premises, u)) and _is_rational(objective, u):
        return _Rational(u, objective, *bounds)
    if len(premises) == 1 and (found := ball(premises[0], u)):
        if degree <= 1:
            return _LinearOnBall(u, objective, *found)
        if degree == 2 and norms.is_length(found[0]):
            return _FormOnBall(u, objective, found[1], isinstance(premises[0], relations.Equal))
    return None


def interval(optimum: "Optimum") -> tuple[Term, Term] | None:
    """The ends, if its premises are a ≤ u and u ≤ b."""
    u, premises = optimum.variable, optimum.premises
    if (
        len(optimum.variables) > 1
        or len(premises) != 2
        or not all(each.op is relations.AtMost for each in premises)
    ):
        return None
    for (low, first), (second, high) in itertools.permutations(each.args for each in premises):
        if first is u is second and u not in low.free | high.free:
            return low, high
    return None


def ball(premise: Term, u: Term) -> tuple[Term, Term] | None:
    """The norm and the radius of a ball or a sphere around 0. Orthonormal columns lie on a sphere too."""
    if not isinstance(premise, relations.AtMost | relations.Equal) or u in premise.args[1].free:
        return None
    size, bound = premise.args
    if size is u.T * u and u.shape[1] == ONE:
        size = norms.FrobeniusNorm(u) ** 2
    if isinstance(size, arithmetic.Pow) and size.args[1] is number(2):
        size, bound = size.args[0], bound ** (number(1) / 2)
    is_norm = isinstance(size, norms.Norm | elementary.Abs) and size.args[0] is u
    is_induced = isinstance(size, norms.OneNorm | norms.InfinityNorm) and u.shape[1] != ONE
    if premise is relations.Equal(u.T * u, eye(u.shape[1])) and u.shape[0] == u.shape[1]:
        return norms.SpectralNorm(u), number(1)
    return (size, bound) if is_norm and not is_induced else None


@dataclass(frozen=True)
class _OverPoints(Problem):
    region: Term

    def least(self, at: ExactCase) -> en.Scalar:
        if not (points := regions.points(at, self.region)):
            raise en.Unclear("no rule gives an optimum over a set that is not finite")
        return en.extreme([at.where({self.variable: point}).number(self.objective) for point in points], -1)

    def float_least(self, at: FloatCases) -> Array:
        if not regions.has_points(at, self.region):
            return at.unknown()
        return at.xp.amin(self.float_values(at, regions.float_points(at, self.region)), 1)


@dataclass(frozen=True)
class _OnInterval(Problem):
    """A polynomial, or else a concave function, which is least at an end."""

    first: Term
    last: Term
    degree: float

    def least(self, at: ExactCase) -> en.Scalar:
        def value(point: en.Scalar) -> en.Scalar:
            return at.where({self.variable: en.matrix([[point]])}).number(self.objective)

        low, high = at.number(self.first), at.number(self.last)
        if en.sign(high - low) < 0:
            raise en.Undefined("an interval is empty")
        if self.degree > _MAX_DEGREE:
            return en.extreme([value(low), value(high)], -1)
        return en.extreme(en.polynomial_range(list(map(value, range(int(self.degree) + 1))), low, high), -1)

    def float_least(self, at: FloatCases) -> Array:
        xp = at.xp
        first, last = (at.full(at(end))[:, None] for end in (self.first, self.last))
        steps = at.array([[[[k / (_POINTS - 1)]] for k in range(_POINTS)]])
        low, high, best = first, last, at.array(math.inf)
        for _ in range(_REFINEMENTS):
            points = low + (high - low) * steps
            values = self.float_values(at, points)
            bottom = xp.amin(values, 1)[:, None]
            middle = xp.amax(xp.where(values == bottom, points, first), 1)[:, None]
            reach, best = (high - low) / (_POINTS - 1), xp.minimum(best, bottom)
            low, high = xp.maximum(middle - reach, first), xp.minimum(middle + reach, last)
        return at.unless(first > last, best)[:, 0]


def _open_ends(premises: tuple[Term, ...], u: Term) -> list[Term | None] | None:
    """The bounds below and above u, whether strict or not, if the premises say no more."""
    ends: list[Term | None] = [None, None]
    for premise in premises:
        side = premise.args[0] is u
        if (
            not isinstance(premise, relations.Order)
            or u not in premise.args
            or ends[side]
            or u in premise.args[side].free
        ):
            return None
        ends[side] = premise.args[side]
    return ends


def _is_rational(term: Term, u: Term) -> bool:
    if term is u or u not in term.free:
        return term.scalar
    if isinstance(term, arithmetic.Pow):
        return (
            term.args[1].whole
            and -8 <= (term.args[1].constant() or 99) <= 8
            and _is_rational(term.args[0], u)
        )
    is_arithmetic = isinstance(term, arithmetic.Add | arithmetic.Neg | arithmetic.Mul | arithmetic.Div)
    return is_arithmetic and all(_is_rational(arg, u) for arg in term.args)


@dataclass(frozen=True)
class _Rational(Problem):
    """A rational function that is least at a turning point within its range, and rises towards both ends."""

    first: Term | None
    last: Term | None

    def _fraction(self, at: ExactCase, term: Term) -> tuple[fmpq_poly, fmpq_poly]:
        """Its numerator and a denominator, which vanishes wherever a part of it has no value."""
        if self.variable not in term.free or term is self.variable:
            if term is not self.variable and not en.is_exact(at(term)):
                raise en.Unclear("only a rational function has an exact extreme")
            return fmpq_poly([0, 1] if term is self.variable else [at.number(term)]), fmpq_poly([1])
        (p, q), *others = (self._fraction(at, arg) for arg in term.args)
        if isinstance(term, arithmetic.Pow):
            power = at.whole(term.args[1])
            return (p**power, q**power) if power > 0 else (q ** (1 - power), p**-power * q)
        for r, s in others:
            if isinstance(term, arithmetic.Add):
                p, q = p * s + r * q, q * s
            elif isinstance(term, arithmetic.Mul):
                p, q = p * r, q * s
            else:
                p, q = p * s * s, q * r * s
        return (-p, q) if isinstance(term, arithmetic.Neg) else (p, q)

    def least(self, at: ExactCase) -> en.Scalar:
        (p, q), ends = (
            self._fraction(at, self.objective),
            [end and at.number(end) for end in (self.first, self.last)],
        )
        slope = p.derivative() * q - p * q.derivative()
        turns = en.real_roots(slope, *ends) if slope and q else []
        if not turns or en.real_roots(q, *ends) or not all(end is None or en.is_exact(end) for end in ends):
            raise en.Unclear("no rule gives this optimum")
        low, high = (en.extreme(turns, way) for way in (-1, 1))
        outside = [
            low - 1 if ends[0] is None else (low + ends[0]) / 2,
            high + 1 if ends[1] is None else (high + ends[1]) / 2,
        ]
        if [en.sign(en.polynomial_at(slope, point)) for point in outside] != [-1, 1]:
            raise en.Unclear("an optimum may lie at an end")
        return en.extreme([en.polynomial_at(p, turn) / en.polynomial_at(q, turn) for turn in turns], -1)

    def float_least(self, at: FloatCases) -> Array:
        """On a grid in a scale that crowds towards the ends. A least value beside an end is none."""
        xp, ends = (
            at.xp,
            [None if end is None else at.full(at(end))[:, None] for end in (self.first, self.last)],
        )

        def point(s: Array) -> Array:
            if ends[0] is None or ends[1] is None:
                origin, way = (ends[0], 1) if ends[0] is not None else (ends[1], -1)
                return xp.sinh(s) if origin is None else origin + way * xp.exp(s)
            return ends[0] + (ends[1] - ends[0]) / (1 + xp.exp(-s))

        steps = at.array([[[[2 * k / (_POINTS - 1) - 1]] for k in range(_POINTS)]])
        middle, reach = at.full(at.array([[[0.0]]]))[:, None], _WIDEST
        for _ in range(_REFINEMENTS):
            values = self.float_values(at, point(middle + reach * steps))
            best = xp.amin(values, 1)[:, None]
            middle = xp.amax(xp.where(values == best, middle + reach * steps, -math.inf), 1)[:, None]
            reach *= 2 / (_POINTS - 1)
        return at.unless(abs(middle) > _WIDEST - 2, best)[:, 0]


# Polynomials of degree two, as c + bᵀu + ½ uᵀHu in the variable's entries, row by row


def _at_units(at: ExactCase, u: Term, term: Term, *places: int) -> list[en.Scalar]:
    """A term's entries at a sum of unit matrices. The place −k − 1 takes unit k away."""
    shape = at.shape(u)
    if math.prod(shape) > MAX_ENTRIES:
        raise en.Unclear("an optimum has too many variables")
    point = [places.count(k) - places.count(-k - 1) for k in range(math.prod(shape))]
    return list(at.where({u: en.reshaped(point, shape)})(term).entries())


def _coefficients(at: ExactCase, u: Term, term: Term) -> tuple[en.Scalar, en.Value, en.Value]:
    def value(*places: int) -> en.Scalar:
        return _at_units(at, u, term, *places)[0]

    places = range(math.prod(at.shape(u)))
    c, ones = value(), [value(k) for k in places]
    b = en.matrix([[(ones[k] - value(-k - 1)) / 2] for k in places])
    pairs = {(i, j): value(i, j) - ones[i] - ones[j] + c for i in places for j in places if i <= j}
    return c, b, en.matrix([[pairs[min(i, j), max(i, j)] for j in places] for i in places])


def _float_units(at: FloatCases, u: Term) -> Array:
    shape = at.shape(u)
    if math.prod(shape) > MAX_ENTRIES:
        return at.unknown()
    return at.eye(math.prod(shape)).reshape(1, -1, *shape)


def _float_slopes(at: FloatCases, u: Term, term: Term) -> tuple[Array, Array]:
    """The entries of a polynomial of degree two at 0, as a column, and their Jacobian there."""
    units = _float_units(at, u)
    values = at.varied(u, at.xp.concat([0 * units[:, :1], units, -units], axis=1), lambda inner: inner(term))
    values, count = values.reshape(at.count, values.shape[1], -1).mT, units.shape[1]
    return values[:, :, :1], (values[:, :, 1 : count + 1] - values[:, :, count + 1 :]) / 2


def _float_curvature(at: FloatCases, u: Term, term: Term) -> Array:
    units, count = _float_units(at, u), math.prod(at.shape(u))
    moves = [
        (units[:, :, None] + sign * units[:, None]).reshape(1, count**2, *at.shape(u)) for sign in (1, -1)
    ]
    apart, across = (
        at.varied(u, move, lambda inner: inner(term)) + at.varied(u, -move, lambda inner: inner(term))
        for move in moves
    )
    return (apart - across).reshape(at.count, count, count) / 4


@dataclass(frozen=True)
class _Quadratic(Problem):
    gaps: tuple[Term, ...]  # that are affine, and must vanish

    def least(self, at: ExactCase) -> en.Scalar:
        c, b, curvature = _coefficients(at, self.variable, self.objective)
        start, along = self._solutions(at, b.nrows())
        pull = en.times(curvature, start)
        c += en.times(start.transpose(), en.plus(b, pull / 2))[0, 0]
        b, curvature = en.times(along, en.plus(b, pull)), en.times(along, en.times(curvature, along))
        step = _solution(curvature, b)
        if (is_convex := en.is_definite(curvature, strict=False)) is None:
            raise en.Unclear("intervals cannot show that an objective is convex")
        if step is None or not is_convex:
            raise en.Undefined("an objective has no bound")
        return c - en.times(b.transpose(), step)[0, 0] / 2

    def _solutions(self, at: ExactCase, size: int) -> tuple[en.Value, en.Value]:
        """One point at which the gaps vanish, and the projection onto the moves that keep them so."""
        if not self.gaps:
            return en.matrix([[0]] * size), en.identity(size)

        def gaps(*places: int) -> en.Value:
            return en.matrix([[a for gap in self.gaps for a in _at_units(at, self.variable, gap, *places)]])

        system = en.matrix([en.plus(gaps(k), -gaps()).entries() for k in range(size)]).transpose()
        if (start := _solution(system, -gaps().transpose())) is None:
            raise en.Undefined("no value meets the conditions of an optimum")
        return start, en.plus(en.identity(size), -en.times(en.pseudo_inverse(system), system))

    def float_least(self, at: FloatCases) -> Array:
        xp, u = at.xp, self.variable

        def inverted(a: Array, scale: Array) -> Array:
            a = xp.where(at.length(a) < _FLAT * scale, 0.0, a)
            return at.guarded(lambda each: xp.linalg.pinv(each, rtol=_FLAT), a)

        (c, b), curvature = _float_slopes(at, u, self.objective), _float_curvature(at, u, self.objective)
        b, scale = b.mT, at.length(curvature)
        if self.gaps:
            parts = [_float_slopes(at, u, gap) for gap in self.gaps]
            offset, system = (xp.concat(each, axis=1) for each in zip(*parts, strict=True))
            back = inverted(system, 0 * scale)
            start, along = -back @ offset, at.eye(b.shape[1]) - back @ system
            c = c + start.mT @ (b + curvature @ start / 2)
            c = at.unless(at.length(system @ start + offset) > _FLAT * at.length(offset) + 1e-100, c)
            full = b + curvature @ start
            b, curvature = along @ full, along @ curvature @ along
            b = xp.where(at.length(b) < _FLAT * at.length(full), 0.0, b)
        step = inverted(curvature, scale) @ b
        lowest = at.guarded(lambda a: xp.linalg.eigvalsh(a)[:, :1, None], curvature)
        falls = (lowest < -_FLAT * scale) | (at.length(curvature @ step - b) > 1e-6 * at.length(b) + 1e-100)
        return at.unless(falls, c - b.mT @ step / 2)


def _solution(a: en.Value, b: en.Value) -> en.Value | None:
    """Some x with ax = b."""
    x = en.times(en.pseudo_inverse(a), b)
    if en.rank(a) == a.nrows():
        return x
    return None if any(map(en.sign, en.plus(en.times(a, x), -b).entries())) else x


_DUALS: dict[type[Term], type[norms.Norm]] = {
    norms.SpectralNorm: norms.NuclearNorm,
    norms.NuclearNorm: norms.SpectralNorm,
    norms.OneNorm: norms.InfinityNorm,
    norms.InfinityNorm: norms.OneNorm,
}


@dataclass(frozen=True)
class _LinearOnBall(Problem):
    """It falls by the radius times the dual norm of its slope."""

    norm: Term
    radius: Term

    @property
    def _dual(self) -> Term:
        return _DUALS.get(self.norm.op, norms.FrobeniusNorm)(self.variable)

    def least(self, at: ExactCase) -> en.Scalar:
        u, radius = self.variable, at.number(self.radius)
        if en.sign(radius) < 0:
            raise en.Undefined("a ball is empty")
        (c,) = _at_units(at, u, self.objective)
        slopes = [_at_units(at, u, self.objective, k)[0] - c for k in range(math.prod(at.shape(u)))]
        return c - radius * at.where({u: en.reshaped(slopes, at.shape(u))}).number(self._dual)

    def float_least(self, at: FloatCases) -> Array:
        c, slopes = _float_slopes(at, self.variable, self.objective)
        slopes = slopes.reshape(at.count, 1, *at.shape(self.variable))
        dual = at.varied(self.variable, slopes, lambda inner: inner(self._dual))[:, 0]
        return at.unless(at(self.radius) < 0, c - at(self.radius) * dual)


@dataclass(frozen=True)
class _FormOnBall(Problem):
    """Without a linear part, it is least along an eigenvector."""

    radius: Term
    is_sphere: bool

    def least(self, at: ExactCase) -> en.Scalar:
        c, b, curvature = _coefficients(at, self.variable, self.objective)
        if en.sign(at.number(self.radius)) < 0:
            raise en.Undefined("a ball is empty")
        if any(map(en.sign, b.entries())):
            raise en.Unclear("no rule gives this optimum")
        lowest = en.eigenvalues(curvature, symmetric=True)[-1]
        lowest = lowest if self.is_sphere else -en.larger(-lowest, fmpq())
        return c + at.number(self.radius) ** 2 * lowest / 2

    def float_least(self, at: FloatCases) -> Array:
        (c, b), radius = _float_slopes(at, self.variable, self.objective), at(self.radius)
        curvature = _float_curvature(at, self.variable, self.objective)
        if at.plain(at.length(b) > 1e-6 * (at.length(curvature) + abs(c)) + 1e-100).any():
            return at.unknown()
        lowest = at.guarded(lambda a: at.xp.linalg.eigvalsh(a)[:, :1, None], curvature)
        lowest = lowest if self.is_sphere else lowest.clip(max=0)
        return at.unless(radius < 0, c + radius**2 * lowest / 2)


def is_stationary(at: ExactCase, formula: "Every") -> bool:
    """Whether g(w) ≤ g(u) for all u, or all in a box, as g is convex and a gradient step from w ends at w."""
    u, w, objective, region = formula.variable, formula.minimizer, formula.body.args[1], formula.ground
    if w is None or (formula.premises and not region):
        return False
    parts = convexity.summands(objective)
    quadratic = [part for part in parts if calculus.degree(part, u) <= 2]
    needs = convexity.convexity(arithmetic.total([part for part in parts if part not in quadratic]), u)
    if needs is None or not all(map(at.truth, needs)):
        return False
    if not en.is_definite(_coefficients(at, u, arithmetic.total(quadratic))[2], strict=False):
        return False
    step = w - derivatives.Gradient.of(u, objective, w)
    return bool(at.truth(relations.Equal(w, regions.Projection(region, step) if region else step)))
