"""Show that some curves can be continued from one time so that they solve differential equations for ever.

A case then gives only the value and the velocity of each at that time. A right side that is Lipschitz in the
curves, as an affine one is, has a solution through every point and for all times.
"""

from collections.abc import Sequence

from ..operators import (
    Add,
    Applied,
    Derivative,
    Differentiable,
    Div,
    Equal,
    Every,
    Mul,
    Neg,
    Slope,
    Transpose,
)
from ..terms import REAL, Term, conditions, walk
from .evaluation import Exact


def is_flow(formula: Term) -> bool:
    """Whether it says that x′(s) = … for all s, or for all with some premises."""
    if not isinstance(formula, Every) or len(formula.variables) != 1 or not isinstance(formula.body, Equal):
        return False
    velocity = formula.body.args[0]
    return (
        isinstance(velocity, Slope) and formula.variable.sort == REAL and velocity.args[1] is formula.variable
    )


def curve_of(flow: Term) -> Term:
    assert isinstance(flow, Every)
    return flow.body.args[0].args[0]


def time_of(flows: Sequence[Term], others: Sequence[Term]) -> Term | None:
    """The one time at which the other formulas take the curves and their velocities, if they need no more."""
    curves, times = set(map(curve_of, flows)), set()
    pending = [each for each in others if not isinstance(each, Differentiable)]
    for term in pending:
        if term.free.isdisjoint(curves):
            continue
        if isinstance(term, Derivative) and term.order == 1:
            try:
                along = term.along()
            except ValueError:
                return None
            pending += [along.change, term.point]
        elif (
            isinstance(term, Applied | Slope)
            and term.args[0] in curves
            and term.args[1].free.isdisjoint(curves)
        ):
            times.add(term.args[1])
        elif term.binds or not term.args:
            return None
        else:
            pending += term.args
    return times.pop() if len(times) == 1 and len(curves) == len(flows) else None


def _is_lipschitz(term: Term, values: set[Term], curves: set[Term]) -> bool:
    """In the curves' values, on each bounded span of time. So is the gradient of the function of any case."""
    if term in values or term.free.isdisjoint(curves):
        return True
    varying = [arg for arg in term.args if not arg.free.isdisjoint(curves)]
    is_linear = isinstance(term, Add | Neg | Transpose) or (isinstance(term, Mul) and len(varying) == 1)
    is_linear |= isinstance(term, Div) and varying == [term.args[0]]
    is_gradient = isinstance(term, Slope) and not term.is_curve and varying == [term.args[1]]
    return (is_linear or is_gradient) and all(_is_lipschitz(arg, values, curves) for arg in varying)


def can_flow(at: Exact, flows: Sequence[Term], others: Sequence[Term]) -> bool:
    if (time := time_of(flows, others)) is None:
        return False
    curves = set(map(curve_of, flows))
    for flow in flows:
        assert isinstance(flow, Every)
        field, s = flow.body.args[1], flow.variable
        is_continuous = not any(s in part.free and (part.whole or part.binds) for part in walk(field))
        is_total = not any(s in each.free for each in conditions(field))
        if not (is_continuous and is_total and _is_lipschitz(field, {Applied(x, s) for x in curves}, curves)):
            return False
        if not at.truth(flow.body_at(time)):
            return False
    return True
