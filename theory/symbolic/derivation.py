"""A derivation: steps for the kernel to close, between definitions and rules taken on trust."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import sympy as sp
from sympy.matrices.expressions.matexpr import MatrixElement

from ..notation import Statement
from ..notation.lines import Line
from .numbers import Numbers
from .reading import exact, has_fixed_sizes, refuse_ambiguous_vectors
from .rewriting import with_matrices
from .typeset import declared_facts, latex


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
    given: tuple[sp.Basic, ...]  # all its hypotheses
    when: tuple[sp.Basic, ...] = ()  # those of them that only say which values the step is about

    @cached_property
    def latex(self) -> str:
        text = " = ".join(map(latex, self.sides)) if self.relation is None else latex(self.relation)
        return rf"{text} \quad \text{{if }} " + r",\ ".join(map(latex, self.given)) if self.given else text

    @property
    def claimed(self) -> sp.Basic:
        return sp.Eq(*self.sides, evaluate=False) if self.relation is None else self.relation

    @property
    def decided(self) -> str:
        """The step with all that it assumes of its symbols."""
        facts = declared_facts(sp.Tuple(self.claimed, *self.given), self.numbers)
        facts += [rf"\text{{every }} {latex(index)}" for index in sorted(self.running_indices, key=str)]
        return self.latex + (r" \quad \text{for } " + r";\ ".join(facts) if facts else "")

    @property
    def running_indices(self) -> set[sp.Symbol]:
        """The indices of the hypotheses that stand for every index, as i does in a_i ≥ 0 beside Σ_i a_i."""
        claimed, given = self.claimed, sp.Tuple(*self.given)
        entries = given.atoms(sp.Indexed, MatrixElement)
        indices = {k for entry in entries for k in sp.Tuple(*entry.indices).free_symbols} & given.free_symbols
        summed = {k for fold in claimed.atoms(sp.Sum, sp.Product) for k in fold.variables}
        sizes = sp.Tuple(*(size for m in sp.Tuple(claimed, given).atoms(sp.MatrixSymbol) for size in m.shape))
        return indices - sizes.free_symbols - (claimed.free_symbols - summed)

    @cached_property
    def numbers(self) -> Numbers:
        """A relation is over the reals, and an equation between `sides` need not be."""
        return Numbers.of(self.claimed, self.given, over_reals=self.relation is not None)

    @property
    def may_be_complex(self) -> bool:
        scalars = (s for s in sp.Tuple(self.claimed, *self.given).free_symbols if isinstance(s, sp.Symbol))
        return not all(map(self.numbers.is_real, scalars))

    @property
    def has_fixed_sizes(self) -> bool:
        return any(map(has_fixed_sizes, self.sides if self.relation is None else [self.relation]))


class Derivation:
    """Collect the steps of a proof. `checks.derivation` closes them; the last one is the conclusion.

    >>> a, b = sp.symbols("a b", real=True)
    >>> proof = Derivation("all real $a$ and $b$")
    >>> _ = proof.equal(a**2 + b**2 - 2 * a * b, (a - b) ** 2, "Complete the square.")
    >>> proof.holds(2 * a * b <= a**2 + b**2, "A square is not negative.")
    >>> proof.steps[-1].latex
    '2 a b \\\\leq a^{2} + b^{2}'

    Reasons and `scope` are prose, with mathematics between dollars. A step may rest on two kinds of
    hypothesis. `given` holds premises, which the derivation asserts and the report lists. `when` holds the
    conditions of a case or a lemma, such as x ≤ y in a step that says that a function rises.

    With a `Statement` as its `goal`, steps are LaTeX or sympy in the goal's symbols. The kernel must get each
    from the hypotheses, earlier steps, used claims and classical theorems, and then the goal. That makes
    the goal proved, unless there is a premise or a rule on trust.
    """

    def __init__(self, scope: str | Statement = "all sizes", *, goal: Statement | None = None) -> None:
        self.scope, self.goal = ("all sizes", scope) if isinstance(scope, Statement) else (scope, goal)
        if not isinstance(self.goal, Statement | None):
            raise TypeError(f"a goal is a rankproof.Statement, not {goal!r}")
        self.towards_goal: list[Line] = []
        self.lines: list[Step | Remark] = []

    @property
    def steps(self) -> list[Step]:
        return [line for line in self.lines if isinstance(line, Step)]

    def equal(
        self, left: Any, right: Any, reason: str = "", *, given: Sequence[Any] = (), when: Sequence[Any] = ()
    ) -> sp.Expr:
        """Add the step left = right, for scalars or matrices. Returns `right`, for the next step."""
        if self.goal is not None:
            in_latex = isinstance(left, str) or isinstance(right, str)
            self.holds(
                f"{left} = {right}" if in_latex else sp.Eq(left, right, evaluate=False),
                reason,
                given=given,
                when=when,
            )
            return right
        left, right = exact(left), exact(right)
        hypotheses = sp.Tuple(*map(exact, [*when, *given]))
        self._add(reason, with_matrices(left, right, hypotheses), None, given, when)
        return right

    def holds(
        self, relation: Any, reason: str = "", *, given: Sequence[Any] = (), when: Sequence[Any] = ()
    ) -> None:
        """Add a relation over the reals, or a logical combination of relations."""
        if self.goal is not None:
            if when:
                raise TypeError("a step towards a goal holds under the goal's hypotheses, and takes no when=")
            self.towards_goal += [
                *(Line("premise", premise, "A premise:") for premise in given),
                Line("step", relation, reason),
            ]
            return
        relation = exact(relation)
        self._add(reason, relation.args if isinstance(relation, sp.Rel) else (), relation, given, when)

    def _add(
        self, reason: str, sides: tuple[Any, ...], relation: Any, given: Sequence[Any], when: Sequence[Any]
    ) -> None:
        conditions = tuple(map(exact, when))
        step = Step(reason, sides, relation, (*conditions, *map(exact, given)), conditions)
        refuse_ambiguous_vectors(
            sp.Tuple(*(part for s in (*self.steps, step) for part in (s.claimed, *s.given)))
        )
        self.lines.append(step)

    def define(self, formula: str, reason: str = "") -> None:
        """Introduce notation, in LaTeX."""
        self.towards_goal.append(Line("definition", formula, reason))
        self.lines.append(Remark(reason, formula, trusted=False))

    def trust(self, rule: str, formula: str = "") -> None:
        """Name a rule used without proof, such as induction or a classical theorem. The report lists it."""
        self.towards_goal.append(Line("premise", formula or None, rule))
        self.lines.append(Remark(rule, formula, trusted=True))
