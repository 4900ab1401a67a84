"""Polynomials with rational coefficients in numbered atoms, each of which stands for a real number."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction

from ..terms import Term

MAX_TERMS = 20_000
MAX_WORK = 1_000_000  # small operations, for one step
Monomial = tuple[
    tuple[int, int], ...
]  # atoms with their exponents; one is negative only if its atom is not 0
Poly = dict[Monomial, Fraction]


class Refused(ValueError):
    """The kernel does not accept a step. That says nothing about whether the step is true."""


@dataclass(frozen=True)
class Atom:
    """An "inverse", "root", "abs", "sign", "max" or "min" of `parts`; or a "network" or "opaque" unknown."""

    kind: str
    key: Hashable
    term: Term | None = None
    parts: tuple[Poly, ...] = ()
    order: int = 0  # of a root


def constant_poly(value: Fraction | int) -> Poly:
    return {(): Fraction(value)} if value else {}


def added(polys: Iterable[Poly]) -> Poly:
    total: Poly = {}
    for poly in polys:
        for monomial, coefficient in poly.items():
            total[monomial] = total.get(monomial, 0) + coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def scaled(poly: Poly, factor: Fraction | int) -> Poly:
    return {monomial: coefficient * factor for monomial, coefficient in poly.items() if factor}


def merged(*monomials: Iterable[tuple[int, int]]) -> Monomial:
    exponents: dict[int, int] = {}
    for monomial in monomials:
        for atom, exponent in monomial:
            exponents[atom] = exponents.get(atom, 0) + exponent
    return tuple(sorted(pair for pair in exponents.items() if pair[1]))


def _length(poly: Poly) -> int:
    return sum(
        1 + (c.numerator.bit_length() + c.denominator.bit_length() + sum(abs(e) for _, e in m)) // 64
        for m, c in poly.items()
    )


class Ring:
    """The parts of an atom hold only atoms with smaller numbers."""

    def __init__(self) -> None:
        self.atoms: list[Atom] = []
        self.work = MAX_WORK  # what is left. Each step starts afresh.
        self._numbers: dict[Hashable, int] = {}

    def spend(self, work: int) -> None:
        self.work -= work
        if self.work < 0:
            raise Refused("its expansion is too long")

    def atom(self, atom: Atom) -> Poly:
        if (number := self._numbers.setdefault((atom.kind, atom.key), len(self.atoms))) == len(self.atoms):
            self.atoms.append(atom)
        return {((number, 1),): Fraction(1)}

    def of(self, kind: str, term: Term, *parts: Poly, order: int = 0) -> Poly:
        return self.atom(
            Atom(kind, (frozenset(frozenset(p.items()) for p in parts), order), term, parts, order)
        )

    def times(self, a: Poly, b: Poly) -> Poly:
        self.spend(_length(a) * _length(b))
        return added(self.reduced(merged(m, n), c * d) for m, c in a.items() for n, d in b.items())

    def power(self, poly: Poly, exponent: int) -> Poly:
        result = constant_poly(1)
        for _ in range(exponent):
            result = self.times(result, poly)
        return result

    def reduced(self, monomial: Monomial, coefficient: Fraction) -> Poly:
        """Apply (p^(1/q))^q = p, |p|² = p², sign³ p = sign p and (1/p)⁻¹ = p."""
        for number, exponent in monomial:
            atom = self.atoms[number]
            if atom.kind == "sign" and exponent > 2:
                return self.reduced(merged(monomial, [(number, -2)]), coefficient)
            step, power = {"root": (atom.order, 1), "abs": (2, 2), "inverse": (-1, 1)}.get(atom.kind, (0, 0))
            if step and exponent // step > 0:
                return self.times(
                    {merged(monomial, [(number, -step)]): coefficient}, self.power(atom.parts[0], power)
                )
        return {monomial: coefficient}

    def inverse(self, poly: Poly, term: Term) -> Poly:
        """Of a polynomial that is known not to be zero."""
        if not poly:
            raise Refused("it divides by zero")
        if len(poly) == 1:
            ((monomial, coefficient),) = poly.items()
            return self.reduced(tuple((atom, -exponent) for atom, exponent in monomial), 1 / coefficient)
        return self.of("inverse", term, poly)

    def is_zero(self, poly: Poly) -> bool:
        """Multiply by each denominator, the latest first, and see whether anything is left."""
        while below := [a for m in poly for a, e in m if e < 0 or self.atoms[a].kind == "inverse"]:
            number = max(below)
            powers = {monomial: dict(monomial).get(number, 0) for monomial in poly}
            if (atom := self.atoms[number]).kind != "inverse":
                poly = self.times(poly, {((number, -min(powers.values())),): Fraction(1)})
                continue
            poly = added(
                self.times(
                    {merged(m, [(number, -power)]): poly[m]},
                    self.power(atom.parts[0], max(powers.values()) - power),
                )
                for m, power in powers.items()
            )
        return not poly
