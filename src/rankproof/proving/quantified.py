"""Formulas for all real values, or for some: prove them, and take known ones where a goal needs them."""

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING

from ..theory.kernel import Refused
from ..theory.kernel.formulas import first_order, instantiation
from ..theory.operators import (
    Abs,
    Applied,
    AtMost,
    AtPoint,
    Below,
    Chosen,
    Differentiable,
    Equal,
    Every,
    Exists,
    FrobeniusNorm,
    Gradient,
    In,
    InnerProduct,
    Law,
    Lipschitz,
    Max,
    Member,
    Min,
    Norm,
    Optimum,
    Pow,
    Projection,
    PseudoInverse,
    Slope,
    Smooth,
    StronglyConvex,
    eye,
    positive,
    total,
    unit,
    zero,
)
from ..theory.operators.convexity import summands
from ..theory.operators.quantifiers import chosen
from ..theory.terms import (
    ONE,
    SCALAR,
    Shape,
    Size,
    Symbol,
    Term,
    Unreadable,
    conditions,
    number,
    substitute,
    walk,
)
from ..theory.terms.contexts import NoDerivative
from .forms import closed_parts, difference, negated
from .gradients import gradient_of
from .matching import Instance
from .words import Poly

if TYPE_CHECKING:
    from .prover import Prover

MAX_POINTS = 6  # at which one formula is taken, or which are tried as a witness


def cited(prover: "Prover", name: str, depth: int, **values: Term) -> Term | None:
    """A classical theorem at these values of its symbols, whose shapes give its sizes."""
    lemma, sizes = prover.proof.lemmas[name], dict[str, Size]()
    named = {
        symbol.name: values[symbol.name.lstrip("\\")]
        for symbol in lemma.symbols
        if symbol.name not in lemma.size_names
    }
    for symbol in (each for each in lemma.symbols if each.name in named):
        for ours, theirs in zip(symbol.shape, named[symbol.name].shape, strict=True):
            sizes |= dict.fromkeys(ours.names, theirs)
    with contextlib.suppress(Refused, Unreadable):
        at = instantiation(lemma, named, sizes)
        premises = tuple(map(at, (*lemma.domain, *lemma.hypotheses)))
        instance = Instance(at(lemma.conclusions[0]), premises, (name, 0, named, sizes))
        if prover.cite(instance, depth):
            return instance.formula
    return None


def witnesses(prover: "Prover", formula: Term) -> list[Term]:
    """The values that a known formula says to exist. Their properties become known."""
    assert isinstance(formula, Exists)
    values = chosen(formula)
    for position, fact in enumerate(formula.facts_at(*values)):
        if prover.defined(fact, 1):
            prover.proof.choose(formula, position)
            prover.state(fact)
    return values


def for_every(prover: "Prover", goal: Term, depth: int) -> bool:
    assert isinstance(goal, Every)
    inner = prover.supposing(goal)
    assert inner.proof.about is not None
    body = inner.proof.about.body
    if not inner.samples.allow(body) or not (
        inner.establish(body, depth) or _by_a_margin(inner, body, depth)
    ):
        return False
    return bool(prover.proof.generalize(inner.proof, body))


def _by_a_margin(prover: "Prover", goal: Term, depth: int) -> bool:
    """g(w) < g(u) where u ≠ w, as g rises by a multiple of ‖u − w‖²."""
    about = prover.proof.about
    if goal.op is not Below or about is None or not about.premises or about.premises[-1].op is not Below:
        return False
    u, words, distance = about.variable, prover.words, about.premises[-1].args[1]
    ((_, square),) = words.poly(FrobeniusNorm(u) ** 2) if not u.scalar else words.poly(u**2)
    rise: Poly = {}
    for (_, scalars), c in words.poly(goal.args[1]).items():
        rest = tuple(each for each in scalars if each not in square)
        if len(scalars) - len(rest) == len(square) and not any(u in words.terms[each].free for each in rest):
            rise[(), rest] = c
    factor = words.term(rise, SCALAR)
    steps = [positive(factor, strict=True), AtMost(goal.args[0] + factor * distance, goal.args[1])]
    return all(prover.establish(each, depth) for each in steps) and bool(
        prover.proof.arithmetic(goal, [*steps, about.premises[-1]])
    )


def take(prover: "Prover", formula: Every, *values: Term) -> Term | None:
    """A known formula at some values, if they meet its premises."""
    body = formula.body_at(*values)
    if body in prover.known(stated=True):
        return body
    with contextlib.suppress(Refused):
        if all(prover.establish(each, 1) for each in formula.premises_at(*values)) and prover.defined(
            body, 1
        ):
            prover.proof.specialize(formula, *values)
            prover.state(body)
            return body
    return None


def points(prover: "Prover", shape: Shape, *terms: Term) -> list[Term]:
    """Of a shape: where the terms take functions, then the members of sets, and then the symbols."""
    parts = list(closed_parts(*terms))
    found = [part.args[1] for part in parts if isinstance(part, AtPoint)]
    smooth = {each.args[0]: each.args[1] for each in prover.known() if isinstance(each, Smooth)}
    slopes = (part for part in parts if isinstance(part, Slope) and part.args[0] in smooth)
    found += [each.args[1] - number(1) / smooth[each.args[0]] * each for each in slopes]
    found += [part for part in parts if isinstance(part, Projection)]
    found += [
        each.args[0] for each in prover.known() if isinstance(each, In) and not isinstance(each.args[1], Law)
    ]
    found += [part for part in parts if isinstance(part, Symbol | Member | Chosen)]
    fitting = {
        prover.proof.normal.key(each): each
        for each in found
        if each.numeric and not each.whole and each.shape == shape
    }
    return list(dict.fromkeys(fitting.values()))[:MAX_POINTS]


def instantiate(prover: "Prover", goal: Term, depth: int) -> None:
    """State what the known formulas on all real values say at the goal's points."""
    for formula in [each for each in prover.known(stated=True) if isinstance(each, Every) and each.minimizer]:
        if prover.is_new(("first order", formula)):
            with contextlib.suppress(Refused, NoDerivative):
                _first_order(prover, formula, depth)
    for formula in [each for each in prover.known(stated=True) if isinstance(each, Every)]:
        if not isinstance(formula.ground, Law):
            choices = [points(prover, each.shape, goal) for each in formula.variables]
            for values in itertools.islice(itertools.product(*choices), 2 * MAX_POINTS):
                take(prover, formula, *values)


def _is_rough(prover: "Prover", term: Term, u: Term) -> bool:
    squared = {part.args[0] for part in walk(term) if isinstance(part, Pow) and part.args[1] is number(2)}
    for part in (each for each in walk(term) if u in each.free):
        if isinstance(part, Applied) and not prover.proof.theorem(Differentiable(part.args[0])):
            return True
        if isinstance(part, Norm | Abs | Max | Min) and part not in squared:
            return True
    return False


def _first_order(prover: "Prover", least: Every, depth: int) -> None:
    """With the gradient of the smooth part written out. Without constraints or kinks, that vanishes."""
    (u,), w = least.renamed(*least.free), least.minimizer
    parts = summands(least.body_at(u).args[1])
    rough = [k for k, part in enumerate(parts) if _is_rough(prover, part, u)]
    if w is None or len(rough) == len(parts):
        return
    needs, formula = first_order(least, rough)
    if not all(prover.establish(each, 1) for each in needs) or not prover.defined(formula, 2):
        return
    prover.proof.optimality(least, rough)
    slope, _ = gradient_of(Gradient.of(u, total([part for k, part in enumerate(parts) if k not in rough]), w))
    slope, kink = prover.words.term(prover.words.poly(slope), u.shape), total([parts[k] for k in rough])
    rise = InnerProduct(slope, u - w)
    plain = Every.over(
        [u], least.premises_at(u), AtMost(substitute(kink, {u: w}), kink + rise) if rough else positive(rise)
    )
    prover.proof.algebra(plain)
    if rough or least.premises:
        prover.state(plain)
        if isinstance(kink, Applied) and kink.args[1] is u and not least.premises:
            _as_subgradient(prover, kink.args[0], w, negated(slope))
    elif take(prover, plain, w - slope):
        prover.samples.believe(Equal(slope, zero(slope.shape)))
        if flat := cited(prover, "A matrix of norm zero", 1, A=slope):
            prover.state(flat)


def _as_subgradient(prover: "Prover", f: Term, x: Term, g: Term) -> None:
    """The classes of a function say more of a subgradient than that its plane lies below."""
    has_constant = any(
        each.op in (StronglyConvex, Lipschitz) and each.args[0] is f for each in prover.known()
    )
    if has_constant and (
        formula := cited(prover, "A plane below the function gives a subgradient", 1, f=f, x=x, g=g)
    ):
        prover.state(formula)


def for_some(prover: "Prover", goal: Term, depth: int) -> bool:
    assert isinstance(goal, Exists)
    choices = [_candidates(prover, goal, each) for each in goal.variables]
    for values in itertools.islice(itertools.product(*choices), 4 * MAX_POINTS):
        if exhibited(prover, goal, values, depth):
            return True
    if isinstance(goal.body, In) and not goal.premises and goal.body.args[0] is goal.variable:
        return bool(cited(prover, "A set that is not empty", 0, C=goal.body.args[1]))
    return False


def exhibited(prover: "Prover", goal: Exists, values: Sequence[Term], depth: int) -> bool:
    facts = goal.facts_at(*values)
    is_likely = all(prover.defined(value, depth - 1) for value in values) and all(
        map(prover.samples.allow, facts)
    )
    return (
        is_likely
        and all(prover.establish(each, depth) for each in facts)
        and bool(prover.proof.exhibit(goal, *values))
    )


def _candidates(prover: "Prover", goal: Exists, u: Term) -> list[Term]:
    """Solutions of its linear equations, the bounds and points that are written, and plain values."""
    facts = [*goal.premises, goal.body]
    found = [
        each for fact in facts if fact.op is Equal for each in solutions(prover, difference(*fact.args), u)
    ]
    ends = [
        side
        for fact in facts
        if fact.op in (AtMost, Below) and u in fact.args
        for side in fact.args
        if side is not u
    ]
    found += [
        *ends,
        *([total(ends) / 2] if len(ends) == 2 else []),
        *(end + step for end in ends for step in (1, -1)),
    ]
    fixed = [each for each in sorted(goal.free, key=repr) if each.numeric and not each.scalar]
    found += [
        PseudoInverse(a) * b
        for a, b in itertools.permutations(fixed, 2)
        if a.shape[0] == b.shape[0] and a.shape[1] != ONE
    ]
    asked = prover.asked
    found += [side for side in asked.args if u.scalar and asked.op in (Equal, AtMost, Below)]
    found += [zero(u.shape), *points(prover, u.shape, asked, *prover.known(stated=True))]
    found += [eye(u.shape[0])] if u.shape[0] == u.shape[1] else [unit(u.shape, number(1), number(1))]
    known = (each for each in found if each.shape == u.shape and each.free <= prover.proof.symbols)
    return [
        each
        for each in dict.fromkeys(known)
        if not any(
            part.op is goal.op or (isinstance(part, Optimum) and not _has_value(prover, part))
            for part in closed_parts(each)
        )
    ]


def _has_value(prover: "Prover", term: Term) -> bool:
    return all(prover.proof.theorem(each) for each in conditions(term))


def _roots(prover: "Prover", gap: Term, u: Term) -> Iterator[Term]:
    """Of a + b u², or of a + b / u²."""
    words, own = prover.words, (prover.words.letter(u), prover.words.letter(number(1) / u))
    parts: dict[int, Poly] = {}
    for (_, scalars), c in words.poly(gap).items() if gap.scalar else ():
        power = scalars.count(own[0]) - scalars.count(own[1])
        parts.setdefault(power, {})[(), tuple(each for each in scalars if each not in own)] = c
    if len(parts) == 2 and max(parts) - min(parts) == 2:
        low, high = (words.term(parts[power], SCALAR) for power in sorted(parts))
        if u not in low.free | high.free:
            yield (negated(low) / high) ** (number(1) / 2)


def solutions(prover: "Prover", gap: Term, u: Term) -> Iterator[Term]:
    """Guesses at a zero of M u + r, or of u M + r."""
    words = prover.words
    poly, own = words.poly(gap), words.letter(u)
    rest: Poly = {
        m: -c for m, c in poly.items() if not any(u in words.terms[each].free for each in m[0] + m[1])
    }
    varying = {m: c for m, c in poly.items() if m not in rest}
    target = words.term(rest, gap.shape)
    if not varying:
        return
    if u.scalar:
        yield from _roots(prover, gap, u)
        if gap.scalar and all(scalars.count(own) == 1 for _, scalars in varying):
            factor: dict[tuple[tuple[int, ...], tuple[int, ...]], Fraction] = {
                ((), tuple(s for s in scalars if s != own)): c for (_, scalars), c in varying.items()
            }
            yield target / words.term(factor, SCALAR)
        return
    if gap.scalar:  # a single equation aᵀu = b
        slope, _ = gradient_of(Gradient.of(u, gap))
        if u not in slope.free or u not in (slope := words.term(words.poly(slope), u.shape)).free:
            yield target / InnerProduct(slope, slope) * slope
        return
    for is_left in (True, False):
        if all(word and word[-1 if is_left else 0] == own for word, _ in varying):
            factor = {
                (word[:-1] if is_left else word[1:], scalars): c for (word, scalars), c in varying.items()
            }
            if not any(word for word, _ in factor):
                yield target / words.term(factor, SCALAR)
                return
            matrix = words.term(factor, (gap.shape[0], u.shape[0]) if is_left else (u.shape[1], gap.shape[1]))
            inverses = [matrix**-1] if matrix.shape[0] == matrix.shape[1] else []
            yield from (
                each * target if is_left else target * each for each in (*inverses, PseudoInverse(matrix))
            )
