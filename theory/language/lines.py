"""An author's lines on the way to a statement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from .statement import Statement
from .terms import Unreadable, substitute


@dataclass(frozen=True)
class Line:
    """A step is to be proved, a definition names a term, and a premise is taken on trust."""

    kind: Literal["step", "definition", "premise"]
    formula: Any  # LaTeX or sympy; None for a rule in prose
    reason: str = ""

    def read(self, goal: Statement, lines: Sequence["Line"]) -> Statement:
        """The line under the goal's hypotheses, with the names that the lines define written out."""
        definitions = [line.formula for line in lines if line.kind == "definition"]
        found = Statement(self.formula, [*goal.given, *definitions], functions=goal.functions)
        for each in reversed(found.hypotheses):
            if each not in goal.hypotheses and each.op == "=" and each.args[0].op == "symbol":
                values = {each.args[0]: each.args[1]} if each.args[0] not in goal.symbols else {}
                found.conclusions = tuple(substitute(link, values) for link in found.conclusions)
        known = {*goal.symbols, *goal.laws}
        if foreign := sorted(s.name for link in found.conclusions for s in link.free - known):
            raise Unreadable(f"the step “{found.latex}” has {foreign[0]}, which its goal does not have")
        return found
