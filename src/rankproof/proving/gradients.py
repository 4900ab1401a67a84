"""Read a gradient off a differential, by the adjoint of each operation."""

from ..theory.operators import (
    Add,
    Column,
    Derivative,
    Diagonal,
    DiagonalMatrix,
    Div,
    Entry,
    Hadamard,
    InnerProduct,
    Mean,
    Mul,
    Neg,
    Rate,
    Row,
    Sum,
    Trace,
    Transpose,
    eye,
    total,
    unit,
)
from ..theory.terms import ONE, Lambda, Shape, Term, fresh, integer, number, size_term, substitute
from ..theory.terms.contexts import NoDerivative
from .forms import negated, product, transposed


def gradient_of(derivative: Derivative) -> tuple[Term, list[Term]]:
    """A guess at the derivative, and the conditions of the chain rule."""
    along = derivative.along()
    if isinstance(derivative, Rate):
        return substitute(along.change, {along.directions[0]: number(1)}), list(along.needs)
    value = _adjoint(along.change, along.directions[0], number(1))
    for direction in along.directions[1:]:  # the value is H times that direction
        value = _factor_of(value, direction, derivative.shape)
    return value, list(along.needs)


def _adjoint(term: Term, direction: Term, seed: Term) -> Term:
    return total(_back(term, direction, seed), direction.shape)


def _factor_of(term: Term, direction: Term, shape: Shape) -> Term:
    """The symmetric H with term = H · direction, column by column."""
    if direction.scalar:
        return _adjoint(term, direction, number(1))
    i = fresh(integer("i"), term)
    column = Column(eye(shape[0]), i)
    return Sum.over(i, number(1), size_term(shape[0]), substitute(term, {direction: column}) * column.T)


def _back(term: Term, direction: Term, seed: Term) -> list[Term]:
    """Terms whose sum G has ⟨G, D⟩ = ⟨seed, term⟩, for a term that is linear in the direction D."""
    if direction not in term.free:
        return []
    if term is direction:
        return [seed]
    if isinstance(term, Add):
        return [part for arg in term.args for part in _back(arg, direction, seed)]
    if isinstance(term, Sum | Mean):
        variable = fresh(term.variable, seed) if term.variable in seed.free else term.variable
        inside = _adjoint(term.body_at(variable), direction, seed)
        return [term.rebuilt(*term.args[:-1], Lambda(variable, inside))]
    position = 0 if direction in term.args[0].free else 1
    return _back(term.args[position], direction, _seed_of(term, position, seed))


def _seed_of(term: Term, position: int, seed: Term) -> Term:
    """The seed for the argument that varies."""
    match term:
        case Mul() | InnerProduct() | Hadamard():
            varying, fixed = term.args[position], term.args[1 - position]
            if isinstance(term, Hadamard):
                return Hadamard(fixed, seed)
            if isinstance(term, InnerProduct) or fixed.scalar:
                return product([fixed, seed])
            if varying.scalar:
                return InnerProduct(seed, fixed)
            return product([transposed(fixed), seed] if position else [seed, transposed(fixed)])
        case Entry(args=(x, i, j)):
            return product([seed, unit(x.shape, i, j)])
        case Row(args=(x, i)):
            return product([unit((x.shape[0], ONE), i, number(1)), seed])
        case Column(args=(x, j)):
            return product([seed, transposed(unit((x.shape[1], ONE), j, number(1)))])
        case Neg():
            return negated(seed)
        case Transpose():
            return transposed(seed)
        case Div(args=(_, divisor)):
            return seed / divisor
        case Trace(args=(x,)):
            return product([seed, eye(x.shape[0])])
        case DiagonalMatrix():
            return Diagonal(seed)
        case Diagonal():
            return DiagonalMatrix(seed)
    raise NoDerivative(f"no adjoint is known for {term.op.__name__}")
