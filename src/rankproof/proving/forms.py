"""Terms taken apart into summands and factors, and put together again in a readable way."""

from collections.abc import Iterator, Sequence
from functools import reduce

from ..theory.language.calculus import is_euclidean
from ..theory.language.sizes import ONE, SCALAR, Shape
from ..theory.language.terms import RELATIONS, Term, constant, make, number, symbol, total


def hole_at(position: int, shape: Shape = SCALAR, kind: str = "real") -> Term:
    """A symbol that marks where an equation is applied."""
    return symbol(f"H_{{{position}}}''", shape, kind)


def transposed(term: Term) -> Term:
    if term.scalar or term.op == "eye":
        return term
    if term.op in ("transpose", "neg"):
        return term.args[0] if term.op == "transpose" else negated(transposed(term.args[0]))
    if term.op == "mul":
        scalars, matrices = factors(term)
        return product([*scalars, *map(transposed, matrices[::-1])])
    return total([transposed(part) for part in term.args]) if term.op == "add" else term.T


def negated(term: Term) -> Term:
    return term.args[0] if term.op == "neg" else term if is_zero(term) else -term


def is_zero(term: Term) -> bool:
    return term.op == "zero" or term is number(0)


def difference(left: Term, right: Term) -> Term:
    parts = summands(left)
    for part in summands(right):
        parts.remove(part) if part in parts else parts.append(negated(part))
    return total(parts, left.shape)


def summands(term: Term) -> list[Term]:
    if term.op in ("add", "neg"):
        parts = [part for arg in term.args for part in summands(arg)]
        return parts if term.op == "add" else list(map(negated, parts))
    return [] if is_zero(term) else [term]


def factors(term: Term, *, opened: bool = False) -> tuple[list[Term], list[Term]]:
    """The scalars and the matrices whose product a term is. If `opened`, a row … column is not a scalar."""
    op, args = term.op, term.args
    if op == "mul" and (opened or not term.scalar or args[0].scalar):
        left, right = (factors(arg) for arg in args)
        return left[0] + right[0], left[1] + right[1]
    if op in ("neg", "div"):
        scalars, matrices = factors(args[0], opened=opened)
        return [number(-1) if op == "neg" else number(1) / args[1], *scalars], matrices
    if op == "transpose" and args[0].op in ("mul", "transpose"):
        return factors(transposed(args[0]), opened=opened)
    if op == "pow" and not term.scalar and constant(args[1]) in (2, 3, 4):
        return factors(product([args[0]] * int(constant(args[1]) or 0)))
    return ([term] * (term is not number(1)), []) if term.scalar else ([], [term])


def product(parts: Sequence[Term]) -> Term:
    parts = [part for part in parts if part is not number(1)]
    if number(-1) in parts:
        parts.remove(number(-1))
        return negated(product(parts))
    return reduce(Term.__mul__, parts) if parts else number(1)


def traced(term: Term) -> Term | None:
    """A square matrix, or a row … column, whose trace a scalar is."""
    op, args = term.op, term.args
    if op == "trace" and not args[0].scalar:
        return args[0]
    if op == "inner" and not args[0].scalar:
        return transposed(args[0]) * args[1]
    if op == "pow" and constant(args[1]) == 2 and is_euclidean(args[0]):
        return traced(make("inner", *args[0].args * 2))
    return term if op == "mul" and term.scalar and args[0].shape[1] != ONE else None


def trace(square: Term) -> Term:
    return square if square.scalar else make("trace", square)


def is_scalar_relation(formula: Term) -> bool:
    if formula.op in ("and", "or"):
        return all(map(is_scalar_relation, formula.args))
    return formula.op in RELATIONS and formula.args[0].scalar


def closed_parts(*terms: Term) -> Iterator[Term]:
    """Each subterm once, larger ones first, but for those inside a sum, a gradient or a mean."""
    pending, seen = list(terms), set()
    for term in pending:
        if term not in seen:
            seen.add(term)
            yield term
            pending += [] if term.binds or term.op == "mean" else term.args
