"""An author's lines on the way to a statement."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from ..operators import Equal
from ..terms import Symbol, Unreadable, substitute
from .statement import Statement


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
        links = found.conclusions
        for each in reversed(found.hypotheses):
            if (
                isinstance(each, Equal)
                and isinstance(name := each.args[0], Symbol)
                and name not in goal.symbols
            ):
                links = tuple(substitute(link, {name: each.args[1]}) for link in links)
        if foreign := sorted(s.name for link in links for s in link.free - set(goal.symbols)):
            raise Unreadable(f"the step “{found.latex}” has {foreign[0]}, which its goal does not have")
        return goal.restated(links)
