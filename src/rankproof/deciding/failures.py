"""Which link of a refuted chain fails."""

from collections.abc import Sequence

from ..model.evidence import Evidence, FailingLink, Outcome
from ..refuting.space import Space
from ..refuting.witnesses import stored_case
from ..theory.notation import Statement
from ..theory.operators import Relation


def failing_link(statement: Statement, evidence: Evidence, places: Sequence[str] = ()) -> FailingLink | None:
    """None if no link fails, as where only the relation between a chain's two ends does."""
    if evidence.outcome is not Outcome.VIOLATED:
        return None
    links = statement.conclusions
    found = Space(statement).confirm(stored_case(statement, evidence.witnesses[0].case))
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
