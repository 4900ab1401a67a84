"""A derivation: steps for the provers to close, between definitions and rules taken on trust."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import sympy as sp

from . import smt
from .prover import exact, has_fixed_sizes, prove_equal
from .typeset import latex


@dataclass(frozen=True)
class Remark:
    """A definition, or a rule that is taken on trust. No prover looks at it."""

    reason: str
    latex: str
    trusted: bool


@dataclass(frozen=True)
class Step:
    """A statement to be closed: an equation between `sides`, or else a `relation` over the reals."""

    reason: str
    sides: tuple[sp.Expr, ...]
    relation: sp.Basic | None
    given: tuple[sp.Basic, ...]

    def close(self) -> str | None:
        """The rule that proves this step, or None if it is rejected. Giving up raises `Unsupported`."""
        if self.relation is None:
            if self.given:
                smt.decide(sp.true, self.given)  # refuses contradictory hypotheses
            return prove_equal(self.sides[0], self.sides[1], self.given)
        return "z3" if smt.decide(self.relation, self.given).valid else None

    @property
    def latex(self) -> str:
        text = " = ".join(map(latex, self.sides)) if self.relation is None else latex(self.relation)
        return rf"{text} \quad \text{{if }} " + r",\ ".join(map(latex, self.given)) if self.given else text

    @property
    def has_fixed_sizes(self) -> bool:
        return any(map(has_fixed_sizes, self.sides if self.relation is None else [self.relation]))


class Derivation:
    """Collect the steps of a proof. `checks.derivation` closes them; the last one is the conclusion.

    >>> a, b = sp.symbols("a b", real=True)
    >>> proof = Derivation("all real $a$ and $b$")
    >>> _ = proof.equal(a**2 + b**2 - 2 * a * b, (a - b) ** 2, "Complete the square.")
    >>> proof.holds(2 * a * b <= a**2 + b**2, "A square is not negative.")
    >>> [step.close() for step in proof.steps]
    ['algebra', 'z3']

    Reasons and `scope` are prose, with mathematics between dollars.
    """

    def __init__(self, scope: str = "all sizes") -> None:
        self.scope = scope
        self.lines: list[Step | Remark] = []

    @property
    def steps(self) -> list[Step]:
        return [line for line in self.lines if isinstance(line, Step)]

    def equal(self, left: Any, right: Any, reason: str = "", *, given: Sequence[Any] = ()) -> sp.Expr:
        """Add the step left = right, for scalars or matrices. Returns `right`, for the next step."""
        step = Step(reason, (exact(left), exact(right)), None, tuple(map(exact, given)))
        self.lines.append(step)
        return step.sides[1]

    def holds(self, relation: Any, reason: str = "", *, given: Sequence[Any] = ()) -> None:
        """Add a relation over the reals, or a logical combination of relations, for z3 to decide."""
        relation = exact(relation)
        sides = relation.args if isinstance(relation, sp.Rel) else ()
        self.lines.append(Step(reason, sides, relation, tuple(map(exact, given))))

    def define(self, formula: str, reason: str = "") -> None:
        """Introduce notation, in LaTeX."""
        self.lines.append(Remark(reason, formula, trusted=False))

    def trust(self, rule: str, formula: str = "") -> None:
        """Name a rule used without proof, such as induction or a classical theorem. The report lists it."""
        self.lines.append(Remark(rule, formula, trusted=True))
