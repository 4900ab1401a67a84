"""The laws of powers, exponentials, logarithms and angles, each used to take a term apart.

When none applies any more, what is left are unknowns such as exp(x) and a^p, in which the goal is algebra.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from ..theory.operators import (
    AtMost,
    Cos,
    Div,
    Equal,
    Exp,
    Log,
    Mul,
    Pow,
    Sin,
    Tan,
    Tanh,
    positive,
)
from ..theory.terms import SCALAR, Term, conditions, number, substitute
from .forms import closed_parts, hole_at, opened
from .quantified import cited
from .ranges import plain

if TYPE_CHECKING:
    from .prover import Prover

MAX_MULTIPLE = 16
_ZERO, _ONE = number(0), number(1)


def by_laws(prover: "Prover", goal: Term, depth: int) -> bool:
    """One round of laws, on the innermost terms that have one. The rest follows by substitution."""
    equations: list[Term] = []
    for part in reversed(list(closed_parts(goal))):
        law = _LAWS.get(part.op) if part.scalar else None
        is_outer = any(each.args[0] in closed_parts(part) for each in equations)
        if law and not is_outer and (value := law(prover, part)) is not None:
            equations.append(Equal(part, value))
    for condition in conditions(goal):
        _carry_over(prover, condition, equations)
    return bool(equations) and prover.by_substitution(goal, equations, depth)


def by_tangent(prover: "Prover", goal: Term, depth: int) -> bool:
    """(1 + x)^p is at most exp(px), where the goal has such a power beside an exponential."""
    parts = [each for each in closed_parts(goal) if each.scalar]
    if not any(each.op is Exp for each in parts):
        return False
    powers = (each for each in parts if each.op is Pow and each.args[1].constant() is None)
    bounds = [bound for each in powers if (bound := _exponential_above(prover, each))]
    return bool(bounds) and prover.directly(goal, depth, *bounds)


def _exponential_above(prover: "Prover", power: Term) -> Term | None:
    base, p = power.args
    x, hole = base - _ONE, hole_at(0)
    facts = [
        _cited(prover, "The exponential is positive", a=x),
        _cited(prover, "The exponential is above its tangent", a=x),
        cited(prover, "A power is increasing in its base", 1, a=base, b=Exp(x), p=p),
        _cited(prover, "A power as an exponential", a=Exp(x), p=p),
    ]
    if not all(facts) or not (inverse := _cited(prover, "The logarithm inverts the exponential", a=x)):
        return None
    equation = prover.proof.replace(Equal(Exp(x) ** p, Exp(p * hole)), [(hole, Equal(*inverse.args[::-1]))])
    bound = AtMost(power, Exp(p * x))
    return bound if prover.proof.arithmetic(bound, [*filter(None, facts), equation.formula]) else None


def _carry_over(prover: "Prover", known: Term, equations: list[Term]) -> None:
    """A divisor that is not zero is not zero in its new form either."""
    holes = {each.args[0]: hole_at(k) for k, each in enumerate(equations)}
    context = opened(known, holes)
    changed = substitute(context, {holes[old]: new for old, new in (each.args for each in equations)})
    if changed is not known and prover.defined(changed, 0):
        prover.proof.replace(context, [(holes[each.args[0]], Equal(*each.args[::-1])) for each in equations])
        prover.state(changed)


def signs(prover: "Prover", goal: Term) -> list[Term]:
    """What arithmetic needs to know of the unknowns that are left."""
    facts = []
    for part in (each for each in closed_parts(goal) if each.scalar):
        if part.op is Exp:
            facts.append(_cited(prover, "The exponential is positive", a=part.args[0]))
        elif part.op in (Sin, Cos):
            facts.append(_cited(prover, "The Pythagorean identity", a=part.args[0]))
        elif part.op is Pow and part.args[1].constant() is None and _is_positive(prover, part.args[0]):
            facts.append(_cited(prover, "A power of a positive number", a=part.args[0], p=part.args[1]))
    return [each for each in facts if each]


def _cited(prover: "Prover", name: str, **values: Term) -> Term | None:
    return cited(prover, name, 0, **values)


def _is_positive(prover: "Prover", term: Term) -> bool:
    return prover.establish(positive(term, strict=True), 0)


def _shown(prover: "Prover", term: Term, value: Term, *facts: Term | None) -> Term | None:
    """The value, once these facts have shown the term to be equal to it."""
    known, equation = [each for each in facts if each], Equal(term, value)
    if len(known) < len(facts) or not prover.defined(equation, 0):
        return None
    return value if prover.proof.theorem(equation) or prover.proof.arithmetic(equation, known) else None


def _summands(prover: "Prover", term: Term) -> list[tuple[Fraction, Term]]:
    """Each with its rational factor. Those with one normal form are collected."""
    words, key = prover.words, prover.proof.normal.key
    parts: dict[int, tuple[Fraction, Term]] = {}
    for monomial, factor in words.poly(term).items():
        unit = words.term({monomial: Fraction(1)}, SCALAR)
        earlier, unit = parts.get(key(unit), (Fraction(0), unit))
        parts[key(unit)] = earlier + factor, unit
    return [(factor, unit) for factor, unit in parts.values() if factor]


def _halves(prover: "Prover", term: Term) -> tuple[Term, Term] | None:
    """Its first summand and the sum of the others."""
    parts = [number(factor) * unit for factor, unit in _summands(prover, term)]
    return (parts[0], sum(parts[2:], parts[1])) if parts[1:] else None


def _multiple(prover: "Prover", term: Term) -> tuple[Fraction, Term]:
    """Of a term with one summand, or with none."""
    return next(iter(_summands(prover, term)), (Fraction(0), _ONE))


def _is_small(factor: Fraction) -> bool:
    return factor != 1 and max(abs(factor.numerator), factor.denominator) <= MAX_MULTIPLE


def _of_power(prover: "Prover", term: Term) -> Term | None:
    base, exponent = term.args
    if exponent.constant() is not None:
        return _of_root(prover, term) if not exponent.whole else None
    if not _is_positive(prover, base):
        return _of_whole_power(prover, term)
    if (value := _by_its_base(prover, term)) is not None:
        return value
    if halves := _halves(prover, exponent):
        p, q = halves
        law = _cited(prover, "The product of two powers", a=base, r=exponent, p=p, q=q)
        return _shown(prover, term, base**p * base**q, law)
    factor, unit = _multiple(prover, exponent)
    if unit is _ONE:
        return _shown(prover, term, base ** number(factor))
    if _is_small(factor):
        law = _cited(prover, "The power of a power", a=base, p=unit, q=number(factor))
        return _shown(prover, term, (base**unit) ** factor, law)
    if any(part.op is Log for part in closed_parts(exponent)):
        law = _cited(prover, "A power as an exponential", a=base, p=exponent)
        return _shown(prover, term, Exp(exponent * Log(base)), law)
    return None


def _of_root(prover: "Prover", term: Term) -> Term | None:
    """The root of a product of positive numbers."""
    base = term.args[0]
    return _by_its_base(prover, term) if base.op is Mul and _is_positive(prover, base) else None


def _by_its_base(prover: "Prover", term: Term) -> Term | None:
    base, p = term.args
    if base.op is Exp:
        law = _cited(prover, "A power as an exponential", a=base, p=p)
        return _shown(prover, term, Exp(p * Log(base)), law)
    a, b = _factors(base)
    if base.op is Pow and _is_positive(prover, a):
        return _shown(prover, term, a ** (b * p), _cited(prover, "The power of a power", a=a, p=b, q=p))
    if a is base or base.op is Pow or not (_is_positive(prover, a) and _is_positive(prover, b)):
        return None
    if base.op is Div:
        facts = _cited(prover, "The power of a quotient", a=a, b=b, p=p), *signs(prover, b**p)
        return _shown(prover, term, a**p / b**p, *facts)
    return _shown(prover, term, a**p * b**p, _cited(prover, "The power of a product", a=a, b=b, p=p))


def _factors(term: Term) -> tuple[Term, Term]:
    """The two arguments of a product, a quotient or a power, or else the term itself and 1."""
    if term.op in (Mul, Div, Pow) and all(arg.scalar for arg in term.args):
        return term.args[0], term.args[1]
    value = term.constant()
    if value is not None and value.denominator == 1:
        for divisor in range(2, min(int(value), 100)):
            if value % divisor == 0:
                return number(divisor) * _ONE, number(value / divisor)
    return term, _ONE


def _of_whole_power(prover: "Prover", term: Term) -> Term | None:
    """Of a base that may be zero or negative: a^(k + 1) = a^k a, as long as k is not negative."""
    base, exponent = term.args
    if not exponent.whole:
        return None
    if (fixed := plain(exponent)).constant() is not None:
        return _shown(prover, term, base**fixed)
    lower = plain(exponent - 1)
    if not prover.establish(AtMost(_ZERO, lower), 0):
        return None
    return _shown(
        prover, term, base**lower * base, _cited(prover, "The next power", a=base, j=exponent, k=lower)
    )


def _of_exponential(prover: "Prover", term: Term) -> Term | None:
    (x,) = term.args
    if halves := _halves(prover, x):
        a, b = halves
        return _shown(prover, term, Exp(a) * Exp(b), _cited(prover, "The exponential of a sum", a=a, b=b))
    factor, unit = _multiple(prover, x)
    if not factor:
        return _shown(prover, term, _ONE, _cited(prover, "The exponential of zero", a=x))
    if logarithm := next((part for part in _in_product(unit) if part.op is Log), None):
        (a,) = logarithm.args
        others = _in_product(unit)
        others.remove(logarithm)
        p = number(factor)
        for other in others:
            p *= other
        if any(part.op is Log for part in closed_parts(p)):
            return None
        return _shown(prover, term, a**p, _cited(prover, "A power as an exponential", a=a, p=p))
    if not _is_small(factor):
        return None
    power, hole = Exp(unit) ** factor, hole_at(0)
    _cited(prover, "The exponential is positive", a=unit)
    law = _cited(prover, "A power as an exponential", a=Exp(unit), p=number(factor))
    inverse = _cited(prover, "The logarithm inverts the exponential", a=unit)
    if not (law and inverse):
        return None
    prover.proof.replace(Equal(power, Exp(number(factor) * hole)), [(hole, Equal(*inverse.args[::-1]))])
    return _shown(prover, term, power)


def _in_product(term: Term) -> list[Term]:
    if term.op is Mul and term.args[0].scalar:
        return [part for arg in term.args for part in _in_product(arg)]
    return [term]


def _of_logarithm(prover: "Prover", term: Term) -> Term | None:
    (x,) = term.args
    if x is _ONE:
        return _shown(prover, term, _ZERO, _cited(prover, "The logarithm of a product", a=x, b=x))
    if x.op is Exp:
        return _shown(
            prover, term, x.args[0], _cited(prover, "The logarithm inverts the exponential", a=x.args[0])
        )
    a, b = _factors(x)
    if a is x or not _is_positive(prover, a):
        return None
    if x.op is Pow:
        return _shown(prover, term, b * Log(a), _cited(prover, "The logarithm of a power", a=a, p=b))
    if x.op is Div:
        return _shown(prover, term, Log(a) - Log(b), _cited(prover, "The logarithm of a quotient", a=a, b=b))
    return _shown(prover, term, Log(a) + Log(b), _cited(prover, "The logarithm of a product", a=a, b=b))


def _of_angle(prover: "Prover", term: Term) -> Term | None:
    """A sine or a cosine."""
    (x,) = term.args
    if not (halves := _halves(prover, x)):
        factor, unit = _multiple(prover, x)
        if not factor:
            return _shown(prover, term, _ZERO if term.op is Sin else _ONE, *_at_zero(prover))
        if factor < 0:
            y = number(-factor) * unit
            facts = [*_sums(prover, x, y), *_at_zero(prover), *signs(prover, Sin(y))]
            return _shown(prover, term, -Sin(y) if term.op is Sin else Cos(y), *facts)
        step = _least_angle(prover, factor, unit)
        if step == factor or factor / step > MAX_MULTIPLE:
            return None
        halves = number(step) * unit, number(factor - step) * unit
    law = _sums(prover, *halves)[term.op is Cos]
    return law and _shown(prover, term, law.args[1])


def _least_angle(prover: "Prover", factor: Fraction, unit: Term) -> Fraction:
    """The factor of which all those of this unit in the question are whole multiples."""
    key, step = prover.proof.normal.key, Fraction(1, factor.denominator)
    for angle in (part.args[0] for part in closed_parts(prover.asked) if part.op in (Sin, Cos, Tan)):
        for other, own in _summands(prover, angle):
            if key(own) == key(unit):
                step /= (other / step).denominator
    return step


def _sums(prover: "Prover", a: Term, b: Term) -> list[Term | None]:
    return [_cited(prover, f"The {name} of a sum", a=a, b=b) for name in ("sine", "cosine")]


def _at_zero(prover: "Prover") -> list[Term | None]:
    names = "The sine is below its argument", "The cosine is above its parabola", "The Pythagorean identity"
    return [_cited(prover, name, a=_ZERO) for name in names]


def _by_definition(name: str) -> Callable[["Prover", Term], Term | None]:
    def law(prover: "Prover", term: Term) -> Term | None:
        definition = _cited(prover, name, a=term.args[0])
        return definition and definition.args[1]

    return law


_LAWS: dict[type[Term], Callable[["Prover", Term], Term | None]] = {
    Pow: _of_power,
    Exp: _of_exponential,
    Log: _of_logarithm,
    Sin: _of_angle,
    Cos: _of_angle,
    Tan: _by_definition("The definition of the tangent"),
    Tanh: _by_definition("The definition of the hyperbolic tangent"),
}
