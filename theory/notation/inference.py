"""Sizes that a formula leaves unsaid, found from how its parts must fit together."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import prod

from ..operators import (
    Add,
    Div,
    Equal,
    Exp,
    Hadamard,
    InnerProduct,
    Kronecker,
    Mul,
    Neg,
    Pow,
    Prec,
    Preceq,
    PseudoInverse,
    Transpose,
    Unequal,
    Vec,
)
from ..terms import INTEGER, ONE, Size, Term, size_term
from ..terms.contexts import Page


class Extent(Term):
    """A size as a term, while it may still hold unknowns."""

    def __new__(cls, size: Size) -> "Extent":
        return cls._made((), size, INTEGER)

    def as_size(self) -> Size:
        return self.parameter

    def resized(self, sizes: Mapping[str, Size]) -> Term:
        return size_term(self.as_size().replace(sizes))

    def latex(self, page: Page) -> str:
        return page(size_term(self.as_size()))


class Unknowns:
    """An unknown size is named ?1, ?2 and so on. Only that of a constant (0, I) can turn out to be 1."""

    def __init__(self) -> None:
        self.solved: dict[str, Size] = {}
        self.waiting: list[tuple[Size, Size]] = []
        self._elastic: set[str] = set()
        self._count = 0

    def new(self, *, elastic: bool = False) -> Size:
        self._count += 1
        name = f"?{self._count:04}"
        if elastic:
            self._elastic.add(name)
        return Size.of(name)

    def known(self, size: Size) -> Size:
        return size.replace(self.solved)

    def open_in(self, size: Size) -> list[str]:
        return sorted(name for name in self.known(size).names if name.startswith("?"))

    def solve(self, name: str, size: Size) -> None:
        self.solved = {other: value.replace({name: size}) for other, value in self.solved.items()}
        self.solved[name] = size

    def same(self, a: Size, b: Size) -> bool:
        """Make two sizes equal if they can be. An equation that has several solutions waits."""
        gap = self.known(a) - self.known(b)
        if not gap.parts:
            return True
        unknown = sorted(self.open_in(gap), key=lambda name: (name in self._elastic, name), reverse=True)
        for name in unknown:
            value = _root(gap, name)
            if value is not None and (value != ONE or name in self._elastic):
                self.solve(name, value)
                return True
        if not unknown or (all(len(names) <= 1 for names, _ in gap.parts) and len(gap.parts) <= 2):
            return False
        self.waiting.append((a, b))
        return True

    def align(self, op: type[Term], args: Sequence[Term]) -> None:
        """Kronecker products that meet are meant to fit factor by factor, as in A ⊗ I + I ⊗ B."""
        if op is Mul:
            meeting = [(_factors(args[0], 1), _factors(args[1], 0))]
        else:
            others = args[1:] if op in (Add, Hadamard, InnerProduct, Equal, Unequal, Preceq, Prec) else ()
            meeting = [(_factors(args[0], axis), _factors(x, axis)) for x in others for axis in (0, 1)]
        for left, right in meeting:
            pairs = list(zip(left, right, strict=False)) if len(left) == len(right) > 1 else []
            if all(
                self.known(a) == self.known(b) or (self.open_in(a + b) and ONE not in (a, b))
                for a, b in pairs
            ):
                for a, b in pairs:
                    self.same(a, b)

    def settle(self) -> bool:
        """Solve the equations that waited, pairing the factors of two products where nothing else decides."""
        while self.waiting:
            before, waiting, self.waiting = len(self.solved), self.waiting, []
            if not all(self.same(a, b) for a, b in waiting):
                return False
            if self.waiting and len(self.solved) == before and not self._paired(*self.waiting[0]):
                return False
        return True

    def _paired(self, a: Size, b: Size) -> bool:
        gap = self.known(a) - self.known(b)
        if len(gap.parts) != 2:
            return False
        left, right = (Counter(names) for names, _ in gap.parts)
        ours, theirs = sorted((left - right).elements()), sorted((right - left).elements())
        free = [name for name in ours if name in self._elastic]
        fixed = [name for name in theirs if name not in self._elastic]
        pairs = list(zip(free, fixed, strict=False)) or list(zip(ours, theirs, strict=False))
        return bool(pairs) and self.same(*map(Size.of, pairs[0]))


def _factors(term: Term, axis: int) -> list[Size]:
    """The sizes whose product a Kronecker product's rows or columns are."""
    op, args = term.op, term.args
    if op is Kronecker:
        return [size for arg in args for size in _factors(arg, axis)]
    if op in (Transpose, PseudoInverse) or (op is Vec and not axis):
        return list(args[0].shape[::-1]) if op is Vec else _factors(args[0], 1 - axis)
    matrices = [arg for arg in args if not arg.scalar and op in (Add, Neg, Mul, Div, Pow, Exp)]
    return _factors(matrices[-axis], axis) if matrices and not term.scalar else [term.shape[axis]]


def _root(gap: Size, name: str) -> Size | None:
    """The size with positive coefficients that makes `gap` zero in place of `name`, if there is one."""
    holding = [(names, coefficient) for names, coefficient in gap.parts if name in names]
    if len(holding) != 1 or holding[0][0].count(name) != 1:
        return None
    divisor, value = Counter(holding[0][0]) - Counter([name]), Size(())
    for names, coefficient in (part for part in gap.parts if part not in holding):
        quotient, rest = divmod(-coefficient, holding[0][1])
        if rest or divisor - Counter(names) or (quotient < 0 and names):
            return None
        value += prod(map(Size.of, (Counter(names) - divisor).elements()), start=Size.of(quotient))
    return value if value.parts and value.parts[0][1] > 0 else None
