"""Terms taken apart into summands and factors, and put together again in a readable way."""

from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

from ..theory.kernel import Refused
from ..theory.operators import (
    Add,
    And,
    Div,
    Eye,
    InnerProduct,
    Mul,
    Neg,
    Or,
    Pow,
    Relation,
    Trace,
    Transpose,
    Zero,
    is_euclidean,
    total,
)
from ..theory.terms import (
    INTEGER,
    ONE,
    SCALAR,
    Lambda,
    Real,
    Shape,
    Symbol,
    Term,
    Unreadable,
    number,
    substitute,
)
from ..theory.terms.contexts import NoDerivative


class TooLong(ArithmeticError):
    """An expansion is longer than is worth searching."""


GIVING_UP = (Refused, Unreadable, NoDerivative, TooLong)  # each ends one method, and the search goes on


def hole_at(position: int, shape: Shape = SCALAR, *, whole: bool = False) -> Term:
    """A symbol that marks where an equation is applied."""
    return Symbol(f"H_{{{position}}}''", INTEGER if whole else Real(shape))


def transposed(term: Term) -> Term:
    if term.scalar or term.op is Eye:
        return term
    if term.op in (Transpose, Neg):
        return term.args[0] if term.op is Transpose else negated(transposed(term.args[0]))
    if term.op is Mul:
        scalars, matrices = factors(term)
        return product([*scalars, *map(transposed, matrices[::-1])])
    return total([transposed(part) for part in term.args]) if term.op is Add else term.T


def negated(term: Term) -> Term:
    return term.args[0] if term.op is Neg else term if is_zero(term) else -term


def is_zero(term: Term) -> bool:
    return term.op is Zero or term is number(0)


def difference(left: Term, right: Term) -> Term:
    parts = summands(left)
    for part in summands(right):
        parts.remove(part) if part in parts else parts.append(negated(part))
    return total(parts, left.shape)


def summands(term: Term) -> list[Term]:
    if term.op in (Add, Neg):
        parts = [part for arg in term.args for part in summands(arg)]
        return parts if term.op is Add else list(map(negated, parts))
    return [] if is_zero(term) else [term]


def factors(term: Term, *, opened: bool = False) -> tuple[list[Term], list[Term]]:
    """The scalars and the matrices whose product a term is. If `opened`, a row … column is not a scalar."""
    op, args = term.op, term.args
    if op is Mul and (opened or not term.scalar or args[0].scalar):
        left, right = (factors(arg) for arg in args)
        return left[0] + right[0], left[1] + right[1]
    if op in (Neg, Div):
        scalars, matrices = factors(args[0], opened=opened)
        return [number(-1) if op is Neg else number(1) / args[1], *scalars], matrices
    if op is Transpose and args[0].op in (Mul, Transpose):
        return factors(transposed(args[0]), opened=opened)
    if op is Pow and not term.scalar and args[1].constant() in (2, 3, 4):
        return factors(product([args[0]] * int(args[1].constant() or 0)))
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
    if op is Trace and not args[0].scalar:
        return args[0]
    if op is InnerProduct and not args[0].scalar:
        return transposed(args[0]) * args[1]
    if op is Pow and args[1].constant() == 2 and is_euclidean(args[0]):
        return traced(InnerProduct(*args[0].args * 2))
    return term if op is Mul and term.scalar and args[0].shape[1] != ONE else None


def trace(square: Term) -> Term:
    return square if square.scalar else Trace(square)


def is_scalar_relation(formula: Term) -> bool:
    if formula.op in (And, Or):
        return all(map(is_scalar_relation, formula.args))
    return isinstance(formula, Relation) and formula.args[0].scalar


def closed_parts(*terms: Term) -> Iterator[Term]:
    """Each subterm once, larger ones first, but for those inside a sum, a gradient or a mean."""
    pending, seen = list(terms), set()
    for term in pending:
        if term not in seen:
            seen.add(term)
            yield term
            pending += [] if term.binds else term.args


def opened(term: Term, holes: Mapping[Term, Term]) -> Term:
    """With a hole in place of each of some parts."""
    if term in holes or not term.args:
        return holes.get(term, term)
    if isinstance(term, Lambda):
        return substitute(term, {key: hole for key, hole in holes.items() if isinstance(key, Symbol)})
    return term.rebuilt(*(opened(arg, holes) for arg in term.args))
