"""Terms at one case of rational values, in exact arithmetic or else in intervals."""

from collections.abc import Iterator, Mapping
from typing import Any

from ..terms import Symbol, Term, integer
from . import enclosures as en
from .enclosures import Scalar, Unclear, Undefined, Value

MAX_STEPS = 2_000_000  # operations at one case
Case = Mapping[Any, Value]  # of each symbol. A scalar is 1 × 1, and a function or a law is a table.


class Exact:
    def __init__(self, case: Case) -> None:
        self.values: dict[Term, Value] = dict(case)
        self._steps = [0]

    def __call__(self, term: Term) -> Value:
        if term not in self.values:
            if isinstance(term, Symbol):
                raise Undefined(f"{term.name} has no value")
            self._steps[0] += 1
            if self._steps[0] > MAX_STEPS:
                raise Unclear("it takes too many operations")
            value = term.exact(self)
            self.values[term] = value if hasattr(value, "nrows") else en.matrix([[value]])
        return self.values[term]

    def where(self, changes: Case) -> "Exact":
        kept = {term: value for term, value in self.values.items() if term.free.isdisjoint(changes)}
        inner = Exact(kept | dict(changes))
        inner._steps = self._steps
        return inner

    def over(self, index: Term, first: Term, last: Term) -> Iterator["Exact"]:
        inner = self
        for k in range(self.whole(first), self.whole(last) + 1):
            yield (inner := inner.where({index: en.matrix([[k]])}))

    def shape(self, term: Term) -> tuple[int, int]:
        numbers = {name: self.whole(integer(name)) for size in term.shape for name in size.names}
        rows, columns = (size.value(numbers) for size in term.shape)
        if min(rows, columns) < 1:
            raise Undefined("a size is less than 1")
        return rows, columns

    def number(self, term: Term) -> Scalar:
        return self(term)[0, 0]

    def whole(self, term: Term) -> int:
        if not en.is_exact(value := self.number(term)) or value.q != 1:
            raise Undefined("an index or a size is not a whole number")
        return int(value.p)

    def truth(self, formula: Term) -> bool | None:
        """None where the intervals cannot tell."""
        return formula.exact(self)

    def symmetric(self, term: Term) -> bool | None:
        """By its value where that is exact or clearly not symmetric, and otherwise by its form."""
        value = self(term)
        if any(a > 0 or a < 0 for a in (value - value.transpose()).entries()):
            return False
        return True if en.is_exact(value) or value.nrows() == 1 or term.symmetric(self) else None
