"""Means and integrals: compare them outcome by outcome, and take the mean of what holds at each outcome."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from ..theory.kernel import Refused
from ..theory.operators import (
    Abs,
    Applied,
    Area,
    AtMost,
    Below,
    Convex,
    Differentiable,
    Equal,
    Exp,
    FrobeniusNorm,
    Gradient,
    InnerProduct,
    Log,
    Max,
    Mean,
    Min,
    Mul,
    Norm,
    Pow,
    Preceq,
    Relation,
    eye,
    is_euclidean,
    positive,
    total,
    zero,
)
from ..theory.terms import ONE, Lambda, Term, Unreadable, fresh, number, symbol, walk
from . import entrywise, functions, quantified, sets
from .forms import (
    closed_parts,
    difference,
    factors,
    is_scalar_relation,
    product,
    summands,
    transposed,
)
from .gradients import gradient_of
from .moments import in_matrices

if TYPE_CHECKING:
    from .facts import Fact
    from .prover import Prover

MAX_QUANTITIES = 5  # random ones, of which variances and products are taken

_HAS_SUBGRADIENT = "A convex function has a subgradient"


def averages_in(*terms: Term) -> list[Mean | Area]:
    return [part for part in closed_parts(*terms) if isinstance(part, Mean | Area)]


def _with_body(like: Mean | Area, variable: Term, body: Term) -> Mean | Area:
    return like.rebuilt(*like.args[:-1], Lambda(variable, body))  # type: ignore[return-value]


def _averaged(prover: "Prover", like: Mean | Area, x: Term, gap: Term, *, is_zero: bool) -> bool:
    """From what is known of the gap at each outcome, to its mean."""
    average = _with_body(like, x, gap)
    is_ordered = isinstance(like, Mean) or is_zero or prover.establish(AtMost(*like.args[:2]), 1)
    return is_ordered and prover.defined(average, 2) and bool(prover.proof.average(average, is_zero))


def by_outcomes(prover: "Prover", goal: Term, depth: int) -> bool:
    """The difference of the sides is one mean or one integral, whose body has the sign that is claimed."""
    if goal.op not in (Equal, AtMost, Preceq):
        return False
    parts = [factors(part) for part in summands(difference(*goal.args[::-1]))]
    outermost = [
        each for scalars, matrices in parts for each in (*scalars, *matrices) if isinstance(each, Mean | Area)
    ]
    for like in {each.args[:-1]: each for each in outermost}.values():
        x = fresh(like.variable, *prover.proof.symbols)
        pieces = [_inside(like, x, [*scalars, *matrices]) for scalars, matrices in parts]
        gap = total(pieces, goal.args[0].shape)
        each = Equal(gap, zero(gap.shape)) if goal.op is Equal else positive(gap)
        if not prover.establish(_with_body(like, x, gap).throughout(each), depth):
            continue
        if _averaged(prover, like, x, gap, is_zero=goal.op is Equal) and prover.directly(goal, depth):
            return True
    return False


def _inside(like: Mean | Area, x: Term, parts: list[Term]) -> Term:
    """A product as the body of an average like this one."""
    for k, part in enumerate(parts):
        if isinstance(part, Mean | Area) and part.args[:-1] == like.args[:-1]:
            return product([*parts[:k], part.body_at(x), *parts[k + 1 :]])
    return product(parts) if isinstance(like, Mean) else product(parts) / (like.args[1] - like.args[0])


class _Outcome:
    """Nested proofs, each about one outcome of a random symbol of some means, the earlier ones outside."""

    def __init__(self, prover: "Prover", means: Sequence[Mean | Area]) -> None:
        self.provers, self.levels = [prover], list[tuple[Mean | Area, Term]]()
        self.values: dict[Term, Term] = {}
        self.bodies = [self._entered(mean) for mean in means]

    def _entered(self, term: Term) -> Term:
        while isinstance(term, Mean | Area):
            x = next(
                (
                    x
                    for like, x in self.levels
                    if like.args[:-1] == term.args[:-1] and like.variable is term.variable
                ),
                None,
            )
            if x is None:
                inner = self.provers[-1].supposing(term.throughout(Equal(term.variable, term.variable)))
                assert inner.proof.about is not None
                x = inner.proof.about.variable
                self.provers.append(inner)
                self.levels.append((term, x))
            term = term.body_at(x)
        return term

    @property
    def inner(self) -> "Prover":
        return self.provers[-1]

    def is_random(self, term: Term) -> bool:
        return any(x in term.free for _, x in self.levels)

    def mean(self, term: Term) -> Term:
        for like, x in reversed(self.levels):
            term = _with_body(like, x, term)
        return term

    def centre(self, term: Term) -> Term:
        """The mean; or for an integral, that over the interval's length."""
        like = self.levels[0][0]
        return self.mean(term) if isinstance(like, Mean) else self.mean(term) / (like.args[1] - like.args[0])

    def lift(self, formula: Term, realize: Callable[[], object]) -> bool:
        """Make the mean of a relation known, once `realize` has made it known at the outcome."""
        gap, is_zero = difference(*formula.args[::-1]), formula.op is Equal
        if not (self.inner.defined(formula, 2) and (self.inner.proof.theorem(formula) or realize())):
            return False
        for outer, inner, (like, x) in reversed(
            list(zip(self.provers, self.provers[1:], self.levels, strict=False))
        ):
            outer.proof.generalize(inner.proof, Equal(gap, zero(gap.shape)) if is_zero else positive(gap))
            if not _averaged(outer, like, x, gap, is_zero=is_zero):
                return False
            gap = _with_body(like, x, gap)
        return True


def facts(prover: "Prover", goal: Term, depth: int) -> Iterator["Fact"]:
    """The means of what holds at each outcome: hypotheses, squares, tangents and the classes of functions."""
    given = [each for each in prover.known(stated=True) if isinstance(each, Relation)]
    means = averages_in(goal) + [each for each in averages_in(*given) if isinstance(each, Mean)]
    means = [
        each
        for each in means
        if type(each) is type(means[0]) and (each.op is Mean or each.args[:2] == means[0].args[:2])
    ]
    if any(isinstance(part, Area) for each in means for part in walk(each.body)):
        return
    try:
        outcome = _Outcome(prover, means)
        found = list(_at_an_outcome(outcome, goal, depth))
    except (Refused, Unreadable):
        return
    for body in (each for each in outcome.bodies if each.scalar):
        yield from _cauchy_schwarz(outcome, body)
    for formula, realize in found:
        if (
            outcome.is_random(formula)
            and is_scalar_relation(formula)
            and formula.op in (AtMost, Below, Equal)
        ):
            averaged = (Equal if formula.op is Equal else AtMost)(*map(outcome.mean, formula.args))
            yield linear(prover, averaged), partial(outcome.lift, formula, realize)


def _at_an_outcome(outcome: _Outcome, goal: Term, depth: int) -> Iterator["Fact"]:
    inner = outcome.inner

    def shown(formula: Term) -> "Fact":
        return formula, partial(inner.establish, formula, max(depth, 2))

    quantities = _quantities(outcome)
    for x in quantities:
        centre = outcome.centre(x)
        yield shown(AtMost(number(2) * InnerProduct(centre, x), _square(x) + _square(centre)))
        yield from (shown(each) for each in _tangents(outcome, x) if inner.samples.allow(each))
    for body in (each for each in outcome.bodies if each.scalar):
        if inner.samples.allow(positive(body)):
            yield shown(positive(body))
    if functions.is_concerned(goal):
        yield from _of_functions(outcome, goal, depth)
    known = inner.known(stated=True)
    yield from ((each, bool) for each in known)
    gaps = [difference(*each.args[::-1]) for each in known if each.op is AtMost and outcome.is_random(each)]
    for a, b in itertools.combinations(gaps[:MAX_QUANTITIES], 2):
        yield shown(positive(a * b))


def _square(term: Term) -> Term:
    return (term if term.scalar else FrobeniusNorm(term)) ** 2


def _quantities(outcome: _Outcome) -> list[Term]:
    """The bodies of low degree, and the random parts whose squares or functions the others have."""
    squared = [
        part.args[0]
        for part in closed_parts(*outcome.bodies)
        if isinstance(part, Pow) and part.args[1] is number(2)
    ]
    plain = [each.args[0] if is_euclidean(each) else each for each in squared]
    bodies = [body for body in outcome.bodies if not (isinstance(body, Pow) and body.args[1] is number(2))]
    found = [*(x for _, x in outcome.levels), *bodies, *plain]
    return [each for each in dict.fromkeys(found) if outcome.is_random(each)][:MAX_QUANTITIES]


def _tangents(outcome: _Outcome, body: Term) -> Iterator[Term]:
    """That a convex or concave function of a random term lies on one side of its tangent at the mean."""
    if isinstance(body, Norm | Abs) and (is_euclidean(body) or body.args[0].scalar):
        centre = outcome.centre(body.args[0])
        if body.args[0].scalar:
            yield from (AtMost(side, body) for side in (body.args[0], -body.args[0]))
        else:
            yield AtMost(InnerProduct(centre, body.args[0]), body.rebuilt(centre) * body)
    elif isinstance(body, Max | Min):
        yield from (AtMost(arg, body) if body.op is Max else AtMost(body, arg) for arg in body.args)
    elif body.scalar and isinstance(body, Exp | Log | Pow) and not any(map(outcome.is_random, body.args[1:])):
        centre, t = outcome.centre(body.args[0]), symbol("t''")
        slope, _ = gradient_of(Gradient.of(t, body.rebuilt(t, *body.args[1:]), centre))
        tangent = body.rebuilt(centre, *body.args[1:]) + slope * (body.args[0] - centre)
        yield from (AtMost(tangent, body), AtMost(body, tangent))


def _cauchy_schwarz(outcome: _Outcome, body: Term) -> Iterator["Fact"]:
    """For a product of two random terms, from the means of four squares."""
    pair = body.args if body.op in (Mul, InnerProduct) else ()
    if len(pair) != 2 or not all(map(outcome.is_random, pair)):
        return
    x, y = transposed(pair[0]) if body.op is Mul else pair[0], pair[1]
    a, b, c = (outcome.mean(each) for each in (_square(x), _square(y), InnerProduct(x, y)))
    squares = {positive(_square(x)): x, positive(_square(y)): y}
    for s, t in ((b, c), (c, a + 1)):
        squares[AtMost(number(2) * s * t * InnerProduct(x, y), s**2 * _square(x) + t**2 * _square(y))] = (
            s * x - t * y
        )

    def realize() -> object:
        for formula, q in squares.items():
            if not outcome.lift(
                formula, partial(outcome.inner.proof.squares, formula, [(number(1), q, eye(q.shape[0]))])
            ):
                return False
        means = [AtMost(*map(outcome.mean, each.args)) for each in squares]
        return outcome.provers[0].proof.arithmetic(AtMost(c**2, a * b), means)

    yield AtMost(c**2, a * b), realize


def _of_functions(outcome: _Outcome, goal: Term, depth: int) -> Iterator["Fact"]:
    """At the goal's points, the random points and their means."""
    inner, outer = outcome.inner, outcome.provers[0]
    places = [
        part.args
        for part in closed_parts(*outcome.bodies)
        if isinstance(part, Applied) and outcome.is_random(part)
    ]
    centres = [Applied(f, linear(outer, outcome.centre(x))) for f, x in places if x.shape[1] == ONE]
    for f, centre in (each.args for each in centres):
        may_have_kinks = outer.proof.theorem(Convex(f)) and not outer.proof.theorem(Differentiable(f))
        if may_have_kinks and (formula := quantified.cited(outer, _HAS_SUBGRADIENT, 1, f=f, x=centre)):
            quantified.witnesses(outer, formula)
    points = Equal(
        total([*centres, *(each for each in outcome.bodies if each.scalar)]), total(list(goal.args))
    )
    sets.of_subgradients(inner, points)
    yield from functions.at_points(inner, points, depth)


def linear(prover: "Prover", term: Term) -> Term:
    """With all that is not random taken out of the means, as far as that can be written with matrices."""
    if not term.args or (term.binds and not isinstance(term, Mean)):
        return term
    if isinstance(term, Mean):
        return in_matrices(prover.proof.normal, term, with_sums=False) or term
    return term.rebuilt(*(linear(prover, arg) for arg in term.args))


def by_linearity(prover: "Prover", goal: Term, depth: int) -> bool:
    """Write the means as the hypotheses on them do, so that those can be used."""
    for fact in [
        each for each in prover.known(stated=True) if isinstance(each, Relation) and averages_in(each)
    ]:
        if (plain := linear(prover, fact)) not in prover.known(stated=True) and prover.establish(plain, 0):
            prover.state(plain)
    return entrywise.by_matrices(prover, goal, depth)
