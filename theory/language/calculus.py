"""The differential of a term, by the chain rule."""

from functools import reduce

from .domains import nonzero, positive
from .terms import Term, constant, fresh, is_whole, make, number, substitute, symbol, total, zero

_LINEAR = ("neg", "transpose", "vec", "diag", "diagonal", "trace", "entry", "row", "column", "sum", "mean")
_BILINEAR = ("mul", "kron", "hadamard", "inner")


class NoDerivative(ValueError):
    """No rule gives the derivative of this term."""


def differential(gradient: Term) -> tuple[Term, Term, list[Term]]:
    """A new symbol D, the term ⟨gradient, D⟩ without a gradient in it, and the conditions of the rules used.

    The term is the derivative wherever the gradient's body is defined and the conditions hold. A law's
    parameters count as constants, so the caller makes sure that they are.
    """
    variable, body, point = gradient.args
    direction = fresh(symbol("D", variable.shape), gradient)
    needs: list[Term] = []

    def d(term: Term) -> Term:
        if variable not in term.free:
            return zero(term.shape)
        if term is variable:
            return direction
        op, (x, *rest) = term.op, term.args
        if op in ("add", "block"):
            return make(op, *map(d, term.args), data=term.data)
        if op == "sum" and all(variable not in limit.free for limit in rest[:2]):
            before = len(needs)
            inside = d(rest[2])
            needs[before:] = [make("all", x, *rest[:2], need) for need in needs[before:]]
            return make("sum", x, *rest[:2], inside)
        if op in _LINEAR and not any(variable in other.free for other in rest):
            return make(op, d(x), *rest)
        if op in _BILINEAR:
            pairs = [(d(x), rest[0])] * (variable in x.free) + [(x, d(rest[0]))] * (variable in rest[0].free)
            return total([make(op, *pair) for pair in pairs])
        if op == "div":
            return d(x) / rest[0] - x * d(rest[0]) / rest[0] ** 2
        if op == "pow":
            return power(x, rest[0])
        if op == "det":
            needs.append(nonzero(x))
            return term * make("trace", x**-1 * d(x))
        if op == "log" and x.op == "det":
            return make("trace", x.args[0] ** -1 * d(x.args[0]))
        if op == "abs" or (op == "norm" and is_euclidean(term)):
            needs.append(nonzero(term))
            return make("inner", x, d(x)) / term
        if term.scalar and op in ("exp", "log", "sin", "cos", "tanh"):
            slopes = {"exp": term, "log": x**-1, "sin": make("cos", x), "cos": -make("sin", x)}
            return slopes.get(op, number(1) - term**2) * d(x)
        raise NoDerivative(f"no rule differentiates {term}")

    def power(base: Term, exponent: Term) -> Term:
        value = constant(exponent)
        if value is not None and value > 0 and value % 2 == 0 and (base.op == "abs" or is_euclidean(base)):
            (x,) = base.args
            return exponent * base ** (value - 2) * make("inner", x, d(x))
        if base.scalar and variable in exponent.free:
            needs.append(positive(base, strict=True))
            return base**exponent * (exponent * d(base) / base + make("log", base) * d(exponent))
        if base.scalar and value != 0:
            if not is_whole(exponent):
                needs.append(positive(base, strict=True))
            elif value is None:
                needs.append(make("or", positive(exponent - 1), nonzero(base)))
            return exponent * base ** (exponent - 1 if value is None else number(value - 1)) * d(base)
        if value is None or value.denominator != 1 or abs(value) > 12:
            raise NoDerivative(f"no rule differentiates {base**exponent}")
        if value == -1:
            return -(base**-1 * d(base) * base**-1)
        factor = base if value > 0 else base**-1
        return d(reduce(Term.__mul__, [factor] * abs(int(value)))) if value else zero(base.shape)

    change = substitute(d(body), {variable: point})
    return direction, change, [substitute(need, {variable: point}) for need in needs]


def is_euclidean(term: Term) -> bool:
    """Whether a term is a norm that is the root of the sum of the squared entries."""
    is_vector = term.op == "norm" and any(
        not size.names and size.value({}) == 1 for size in term.args[0].shape
    )
    return term.op == "norm" and (term.data == "F" or (is_vector and term.data in ("2", "*")))
