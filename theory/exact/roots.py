"""Show that a case which nearly meets some equations lies next to one that meets them exactly.

The test is Krawczyk's. With F the equations' gaps, Y any matrix and J the Jacobian of F over a box of radii r
around x, the box holds a zero of F if |Y F(x)| + |I − YJ| r < r.
"""

from dataclasses import dataclass

from flint import arb, arb_mat, fmpq_mat

from ..operators import All, Equal, Loewner
from ..operators.calculus import differential
from ..terms import ONE, Real, Symbol, Term, conditions
from ..terms.contexts import NoDerivative
from . import enclosures as en
from .enclosures import Scalar, Unclear, Undefined, Value
from .evaluation import Exact

RADIUS = 1e-10  # of each value that is moved, relative to the largest entry of its symbol
MAX_ENTRIES = 200  # that may be moved
_NEAR = 1e-8  # a gap that may be rounding, relative to the largest entry of any symbol, or to 1


@dataclass(frozen=True)
class _Place:
    symbol: Symbol
    row: int
    column: int


def enclosed(at: Exact, unmet: list[Term], hypotheses: list[Term]) -> tuple[dict[Term, Value], list[Term]]:
    """Intervals for some symbols, and the equations that some values within them meet exactly.

    Both are empty unless all the `unmet` hypotheses are among those equations.
    """
    if not unmet or not all(isinstance(each, Equal) and _is_near(at, each) for each in unmet):
        return {}, []
    movable = _movable(unmet, hypotheses)
    equations = [
        each for each in hypotheses if each in unmet or (isinstance(each, Equal) and each.free & set(movable))
    ]
    places = [_Place(s, i, j) for s in movable for i in range(at(s).nrows()) for j in range(at(s).ncols())]
    try:
        gaps = [each.args[0] - each.args[1] for each in equations]
        balls = _krawczyk(at, gaps, places) if 0 < len(places) <= MAX_ENTRIES else {}
    except (NoDerivative, Undefined, Unclear):
        return {}, []
    return balls, equations if balls else []


def _is_near(at: Exact, equation: Term) -> bool:
    def largest(*terms: Term) -> float:
        return max(float(abs(arb(a)).mid()) for term in terms for a in at(term).entries())

    return largest(equation.args[0] - equation.args[1]) <= _NEAR * max(
        1.0, largest(*equation.args, *equation.free)
    )


def _movable(unmet: list[Term], hypotheses: list[Term]) -> list[Symbol]:
    """Intervals cannot show a matrix to be symmetric, nor meet equations that repeat each other."""
    rigid = [
        each
        for each in (*hypotheses, *conditions(*hypotheses))
        if each not in unmet and (isinstance(each, All | Loewner) or each.args[0].shape[1] != ONE)
    ]
    pinned = {s for each in rigid for s in each.free if s.shape[1] != ONE}
    linked = {s for each in unmet for s in each.free}
    for each in hypotheses:
        if isinstance(each, Equal) and each not in rigid and each.free & linked:
            linked |= each.free
    return sorted((s for s in linked - pinned if isinstance(s.sort, Real)), key=repr)


def _krawczyk(at: Exact, gaps: list[Term], places: list[_Place]) -> dict[Term, Value]:
    values = [a for gap in gaps for a in at(gap).entries()]
    columns = {place: _slopes(at, gaps, place) for place in places}
    moved = _pivots({place: [float(arb(a).mid()) for a in column] for place, column in columns.items()})
    if len(moved) < len(values):
        return {}
    balls = {place.symbol: arb_mat(at(place.symbol)) for place in moved}
    radii = [arb(RADIUS) * max(abs(a) for a in at(place.symbol).entries()) + arb(1e-40) for place in moved]
    for place, radius in zip(moved, radii, strict=True):
        balls[place.symbol][place.row, place.column] += arb(0, radius.upper())
    around = at.where(balls)
    for gap in gaps:
        around(gap)
    inverse = en.inverse(arb_mat([columns[place] for place in moved]).transpose().mid()).mid()
    jacobian = arb_mat([_slopes(around, gaps, place) for place in moved]).transpose()
    step = inverse * arb_mat([[value] for value in values])
    spread = (arb_mat(en.identity(len(moved))) - inverse * jacobian).tolist()
    for k, radius in enumerate(radii):
        if not abs(step[k, 0]) + sum(abs(a) * r for a, r in zip(spread[k], radii, strict=True)) < radius:
            return {}
    return dict(balls.items())


def _slopes(at: Exact, gaps: list[Term], place: _Place) -> list[Scalar]:
    unit = fmpq_mat(*at.shape(place.symbol))
    unit[place.row, place.column] = 1
    slopes = []
    for gap in gaps:
        direction, change, needs = differential(gap, place.symbol)
        if not all(map(at.truth, needs)):
            raise Unclear("the chain rule does not apply here")
        slopes += at.where({direction: unit})(change).entries()
    return slopes


def _pivots(columns: dict[_Place, list[float]]) -> list[_Place]:
    """As many columns as there are rows, if that many are independent: each time the longest that is left."""
    chosen: list[_Place] = []
    for _ in next(iter(columns.values())):
        lengths = {place: sum(a * a for a in column) for place, column in columns.items()}
        if not lengths or not lengths[best := max(lengths, key=lengths.__getitem__)]:
            break
        chosen.append(best)
        pivot = columns.pop(best)
        for place, column in columns.items():
            share = sum(a * b for a, b in zip(column, pivot, strict=True)) / lengths[best]
            columns[place] = [a - share * b for a, b in zip(column, pivot, strict=True)]
    return chosen
