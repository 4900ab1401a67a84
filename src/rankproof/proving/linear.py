"""Linear equations over the rationals."""

from collections.abc import Sequence
from fractions import Fraction

from flint import fmpq, fmpq_mat


def solution(rows: Sequence[Sequence[Fraction]], guesses: Sequence[Fraction]) -> list[Fraction] | None:
    """Each row ends in its right side. An unknown that the equations leave free keeps its guess."""
    reduced, rank = fmpq_mat([[fmpq(x.numerator, x.denominator) for x in row] for row in rows]).rref()
    values = list(guesses)
    for row in reduced.tolist()[:rank]:
        (pivot, _), *rest = [(k, Fraction(int(x.p), int(x.q))) for k, x in enumerate(row) if x]
        if pivot == len(values):
            return None
        values[pivot] = sum((x if k == len(values) else -x * values[k] for k, x in rest), Fraction(0))
    return values
