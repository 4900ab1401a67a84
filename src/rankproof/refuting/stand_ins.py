"""Equations that the recipes can meet, for hypotheses on sets, subgradients, minimizers and flows."""

from collections.abc import Callable, Iterator, Sequence

from ..theory.exact.flows import curve_of, is_flow, time_of
from ..theory.operators import (
    Applied,
    Block,
    Convex,
    Equal,
    Every,
    Gradient,
    In,
    Law,
    Mul,
    Projection,
    Slope,
    Subgradient,
    Vec,
    total,
    zero,
)
from ..theory.operators.convexity import summands
from ..theory.terms import Map, Proposition, Shape, Term, number, rewritten, symbol, walk
from ..theory.terms.contexts import NoDerivative

New = Callable[[Shape], Term]  # makes a free symbol


def with_stand_ins(facts: Sequence[Term], new: New) -> list[Term]:
    found = [each for fact in facts if not isinstance(fact, In) for each in _stand_ins(fact, new)]
    defined = {fact.args[0] for fact in found if fact.op is Equal}
    members = (fact.args for fact in facts if isinstance(fact, In) and not isinstance(fact.args[1], Law))
    return found + [Equal(x, Projection(region, new(x.shape))) for x, region in members if x not in defined]


def _stand_ins(fact: Term, new: New) -> Iterator[Term]:
    if isinstance(fact, Subgradient):
        yield Convex(fact.args[0])
        yield fact.as_relation() if fact.args[2].free else Equal(*fact.as_relation().args[::-1])
    elif isinstance(fact, Every) and fact.minimizer and (fact.ground or not fact.premises):
        try:
            yield from list(_stationary(fact, fact.minimizer, new))
        except NoDerivative:
            yield fact
    elif fact.op is not Equal or fact.args[0] is not fact.args[1]:
        yield fact


def _stationary(least: Every, w: Term, new: New) -> Iterator[Term]:
    """The point is the projection of a free one, and the gradient leads from that to the point."""
    u, parts = least.variable, summands(least.body.args[1])
    yield from (Convex(part.args[0]) for part in walk(*parts) if isinstance(part, Applied) and u in part.free)
    slope = zero(w.shape)
    if least.ground:
        slope = w - (start := new(w.shape))
        yield Equal(w, Projection(least.ground, start))

    def gradient(terms: list[Term]) -> Term:
        derivative = Gradient.of(u, total(terms), w)
        return derivative.written_out(derivative.along())

    for part in parts:
        factor, value = (
            part.args if isinstance(part, Mul) and u not in part.args[0].free else (number(1), part)
        )
        if isinstance(value, Applied) and value.args[1] is u:
            others = [each for each in parts if each is not part]
            yield Equal(
                Slope(value.args[0], w), (slope - gradient(others)) / factor if others else slope / factor
            )
            return
    yield Equal(gradient(parts), slope)


class Jets:
    """The curves that solve differential equations, each by its value and its velocity at one time."""

    def __init__(self, statement: Proposition) -> None:
        flows = [each for each in statement.hypotheses if is_flow(each)]
        others = [each for each in (*statement.hypotheses, *statement.claims) if each not in flows]
        self.time = time_of(flows, others) if flows else None
        self.flows = flows if self.time else []
        self.values = {
            x: [symbol(f"{x!r}@{order}", x.shape) for order in (0, 1)] for x in map(curve_of, self.flows)
        }

    def at_time(self, formulas: Sequence[Term]) -> list[Term]:
        return [each.body_at(self.time) if each in self.flows else each for each in formulas]  # type: ignore[attr-defined]

    def unrolled(self, facts: Sequence[Term]) -> list[Term]:
        def named(part: Term) -> Term:
            return (
                self.values[part.args[0]][part.order]
                if isinstance(part, Applied | Slope) and part.args[0] in self.values
                else part
            )

        if not self.flows:
            return list(facts)
        found = (rewritten(each, named) for each in self.at_time(facts))
        return [each for each in found if each.free.isdisjoint(self.values)]

    @property
    def steps(self) -> list[tuple[Term, Term]]:
        """Each curve as the straight line with that value and that velocity."""
        steps: list[tuple[Term, Term]] = []
        for curve, (value, velocity) in self.values.items():
            assert isinstance(curve.sort, Map)
            assert self.time
            start, nothing = value - self.time * velocity, [number(0)] * 3
            rows = (
                [[number(0), velocity, *nothing], [number(0), start, *nothing]]
                if curve.scalar
                else [[Vec(start), Vec(velocity)]]
            )
            steps.append((curve, Block.of(rows)))
        return steps
