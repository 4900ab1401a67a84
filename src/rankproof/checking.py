"""Check one formula, in this process."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .deciding.failures import failing_link, failure_in
from .deciding.question import Question
from .deciding.repairs import Repair, of_refuted
from .model.claims import HOLDING, Verdict
from .model.evidence import Evidence, Outcome
from .refuting.witnesses import floats, stored_case
from .summary import explain_repairs
from .theory.goals import proved_in_coq
from .theory.notation import Statement
from .theory.notation.lines import Line
from .theory.terms import ONE, Family, Unreadable
from .verdicts import judge


@dataclass(frozen=True, repr=False)
class Result:
    """What `check` found. It is true only if the statement holds: proved, or supported by the search."""

    statement: Statement
    evidence: Evidence

    @property
    def verdict(self) -> Verdict:
        return judge([self.evidence])[0]

    @property
    def counterexample(self) -> dict[str, Any] | None:
        """Each symbol's value by its name in LaTeX, as a number or an array. `evidence` has it exactly."""
        if self.evidence.outcome is not Outcome.VIOLATED:
            return None
        found: dict[str, Any] = {}
        stored = self.evidence.witnesses[0]
        broken = failure_in(self.statement, self.evidence)
        case = broken.case if broken else stored_case(self.statement, stored.case)
        sizes = {symbol.name: int(exact[0, 0]) for symbol, exact in case.items() if symbol.whole}
        for symbol, exact in case.items():
            value = floats(exact)
            if symbol.whole:
                found[symbol.name] = sizes[symbol.name]
            elif symbol.numeric and symbol.shape[1] == ONE:
                found[symbol.name] = value.item() if symbol.scalar else value[:, 0]
            elif isinstance(symbol.sort, Family):
                members = value.reshape(-1, symbol.shape[0].value(sizes), value.shape[1])
                if symbol.scalar:
                    members = members[:, 0, 0]
                elif symbol.shape[1] == ONE:
                    members = members[..., 0]
                found[symbol.name] = members
            else:
                found[symbol.name] = value
        return found

    @property
    def repairs(self) -> list[str]:
        """If it is refuted, the small edits that hold, in LaTeX and the likeliest first."""
        return [repair.formula for repair in self.mended]

    @cached_property
    def mended(self) -> list[Repair]:
        """Each repair with its edit and its proof. They are found on first use."""
        return of_refuted(self.statement, self.evidence)

    def __bool__(self) -> bool:
        return self.verdict in HOLDING

    def __repr__(self) -> str:
        repairs = explain_repairs([repair.stored for repair in self.mended])
        return "\n".join([*reading(self.statement), "", *self.findings(), *repairs])

    def findings(self) -> Iterator[str]:
        """The verdict with its grounds, as lines of plain text."""
        for line in self._paragraphs():
            yield line.replace("$$", "\n      ", 1).replace("$", "").replace("**", "")

    def _repr_markdown_(self) -> str:
        link = failing_link(self.statement, self.evidence)
        head = [f"$${link.marked if link else self.statement.latex}$$", self.statement.conditions]
        repairs = [f"**Repair** ({r.stored.verdict}): {r.change}\n\n$${r.formula}$$" for r in self.mended]
        return "\n\n".join(filter(None, [*head, *(line.strip() for line in self._paragraphs()), *repairs]))

    def _paragraphs(self) -> Iterator[str]:
        evidence = self.evidence
        yield f"**{self.verdict}**: {evidence.detail}"
        for witness in evidence.witnesses:
            sides = zip(evidence.sides, (witness.shown_left, witness.shown_right), strict=True)
            yield from (
                f"  {name} = {value}"
                for name, value in (witness.shown | dict(sides)).items()
                if name != f"${value}$"
            )
        if not evidence.steps and not evidence.witnesses:
            yield f"  Searched: {evidence.scope}."
        for number, step in enumerate(evidence.steps, 1):
            label = f"({number}) " if evidence.theorem else ""
            yield f"  {label}{step.reason}$${step.latex}$$"
        for heading, is_proved in (("Proved in Coq", True), ("On trust", False)):
            if names := [name for name in evidence.classical if proved_in_coq(name) is is_proved]:
                yield f"  {heading}: {'; '.join(names)}."


def reading(statement: Statement) -> list[str]:
    """How a formula was read, as lines of plain text."""
    given = [f"{'for' if k == 0 else '':>7}  {line}" for k, line in enumerate(statement.given)]
    return [
        f"read as  {statement.latex}",
        *given,
        *(f"  where  {condition}" for condition in statement.where),
        *(f"   note  {n.replace('$', '')}" for n in statement.notes),
    ]


def check(
    formula: Any,
    given: Iterable[Any] | str = (),
    *,
    steps: Iterable[Any] = (),
    functions: Mapping[str, Any] | None = None,
    seconds: float | None = None,
    seed: int = 0,
) -> Result:
    r"""Prove a formula, or find its counterexample.

    Args:
        formula: LaTeX, a sympy relation or a `Statement`.
        given: Its hypotheses. Shapes that they do not declare are inferred.
        steps: Formulas to prove first, in order, where no proof is found without them.
        functions: Further functions by name, as for `Statement`.
        seconds: How long to search. Without it the search makes a fixed effort, of a few seconds.

    Raises `rankproof.Unreadable`, a `ValueError`, if the formula cannot be read. If its shapes do not fit,
    the error has `repairs`, as the result of a refuted formula does.

    >>> check(r"\|A\|_2 \le \|A\|_F").verdict
    <Verdict.PROVED: 'proved'>
    >>> result = check(r"(a + b)^2 \le a^2 + b^2")
    >>> bool(result), sorted(result.counterexample)
    (False, ['a', 'b'])
    >>> check(r"(AB)^T = A^T B^T").repairs[0]
    '(AB)^T = B^T A^T'
    """
    if isinstance(formula, Statement) and (given or functions):
        raise TypeError("a Statement has its hypotheses and functions already")
    if seconds is not None and not seconds > 0:
        raise ValueError(f"seconds={seconds!r} must be above zero")
    lines = [Line("step", step) for step in ([steps] if isinstance(steps, str) else steps)]
    statement = formula if isinstance(formula, Statement) else Statement(formula, given, functions=functions)
    try:
        return Result(statement, Question(statement, lines).decide(seed % 2**64, seconds=seconds))
    except Unreadable as error:
        error.source = *statement._source, statement.functions
        raise
