"""Where a formula fails: at which link, or at which condition of its being defined."""

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from ..model.evidence import Evidence, FailingLink, Outcome, Witness
from ..refuting.hunt import Hunt
from ..refuting.space import Counterexample, Space
from ..refuting.witnesses import stored_case
from ..theory.exact.trials import trials
from ..theory.notation import Statement
from ..theory.operators import Equal, Relation
from ..theory.terms import Proposition, Unreadable, number


class Nowhere(Unreadable):
    """The hypotheses can be met, but not where the formula is defined."""


def without_cases(statement: Statement) -> Unreadable:
    """The cause, where the hypotheses are shown to contradict the formula's own conditions, or each other."""
    met = statement.alone(Equal(number(0), number(0)))
    if not _has_cases(met):
        return Unreadable("its hypotheses contradict each other, or leave the formula undefined")
    for condition in statement.domain:
        if not _has_cases(met := met.assuming(condition)):
            return Nowhere(
                f"it is defined nowhere: it needs {statement.typeset(condition)}, which no case meets"
            )
    return Nowhere("it is defined nowhere: its conditions contradict its hypotheses")


def _has_cases(proposition: Proposition) -> bool:
    hunt = Hunt(proposition, 0)
    hunt.small()
    return hunt.tally.cases > 0


def recomputed(statement: Statement, witness: Witness) -> Counterexample | None:
    """A stored case, with the position of the statement's first link that it breaks."""
    for trial in trials(statement):
        part = trial.proposition
        if set(witness.case) <= {symbol.name for symbol in part.symbols}:
            with contextlib.suppress(ArithmeticError, KeyError):  # it is a case of another trial
                if found := Space(part).confirm(stored_case(part, witness.case)):
                    position = found.link.position if trial.position is None else trial.position
                    return replace(found, link=replace(found.link, position=position))
    return None


def failing_link(statement: Statement, evidence: Evidence, places: Sequence[str] = ()) -> FailingLink | None:
    """None if no link fails, as where only the relation between a chain's two ends does."""
    if evidence.outcome is not Outcome.VIOLATED:
        return None
    links = statement.conclusions
    found = recomputed(statement, evidence.witnesses[0])
    if found is None or (position := found.link.position) >= len(links):
        return None
    marked = _marked(statement, position) if len(links) > 1 else statement.latex
    place = places[position] if places else ""
    return FailingLink(position + 1, len(links), statement.typeset(links[position]), marked, place)


def _marked(statement: Statement, position: int) -> str:
    pieces, last = [], None
    for k, link in enumerate(statement.conclusions):
        start = r", \quad " if k else ""
        if not isinstance(link, Relation):
            text, last = statement.typeset(link), None
            pieces.append(start + (rf"\boxed{{{text}}}" if k == position else text))
            continue
        left, right = link.written
        if left is not last:
            pieces.append(start + statement.typeset(left))
        pieces += [
            rf"\;\boxed{{{link.sign}}}\;" if k == position else link.sign,
            statement.typeset(right),
        ]
        last = right
    return " ".join(pieces)
