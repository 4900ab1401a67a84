"""Where a formula fails: at which link, or at which condition of its being defined."""

import contextlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from ..model.evidence import Evidence, FailingLink, Outcome, Witness
from ..refuting.given import flattened, instance_at, own_part, values_of
from ..refuting.hunt import Hunt
from ..refuting.space import Counterexample, Space
from ..refuting.witnesses import stored_case
from ..theory.exact.trials import Trial, deep_trials, trials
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


def placed(found: Counterexample, trial: Trial) -> Counterexample:
    """With the position of the statement's link, and not of the trial's."""
    if trial.position is None:
        return found
    return replace(found, link=replace(found.link, position=trial.position))


def tried(statement: Statement, case: Mapping[str, Any]) -> Counterexample | None:
    """At a case that an author gives. It may also give a point for the variable of an optimum."""
    problem: Exception = ValueError("it gives a symbol that the statement lacks")
    is_met, every = False, trials_at(statement, case)
    parts, values = [each.proposition for each in every], flattened(statement, case)
    for trial in every:
        own = own_part(trial.proposition, parts, values)
        try:
            found = Space(trial.proposition).confirm(values_of(trial.proposition, own))
        except (ArithmeticError, ValueError) as error:
            problem = error
            continue
        if found:
            return placed(found, trial)
        is_met = True
    if not is_met:
        raise ValueError(f"a given case cannot be used: {problem}")
    return None


def trials_at(statement: Statement, case: Mapping[str, Any]) -> list[Trial]:
    if not statement.has_widths:
        return trials(statement)
    return [
        Trial(position, trial.proposition)
        for position, claim in enumerate(statement.claims)
        for trial in trials(instance_at(statement.alone(claim), case))
    ]


def recomputed(statement: Statement, witness: Witness) -> Counterexample | None:
    """A stored case with the first link that it breaks, or None. Outside the hypotheses it raises."""
    errors = []
    fitting = _trials_of(statement, witness)
    for trial in fitting:
        try:
            if found := Space(trial.proposition).confirm(stored_case(trial.proposition, witness.case)):
                return placed(found, trial)
        except (ArithmeticError, KeyError) as error:  # it may be a case of another trial
            errors.append(error)
    if len(errors) == len(fitting):
        raise errors[0]
    return None


def _trials_of(statement: Statement, witness: Witness) -> list[Trial]:
    """Those that have all its symbols. A repair may have dropped one, and then any trial will do."""

    def fitting(among: Iterable[Trial]) -> list[Trial]:
        return [each for each in among if set(witness.case) <= {s.name for s in each.proposition.symbols}]

    usual = trials(statement)
    return fitting(usual) or fitting(deep_trials(statement)) or [*usual, *deep_trials(statement)]


def failure_in(statement: Statement, evidence: Evidence) -> Counterexample | None:
    """The counterexample of some evidence, if it has one that breaks this statement."""
    if evidence.outcome is Outcome.VIOLATED:
        with contextlib.suppress(ArithmeticError, KeyError):
            return recomputed(statement, evidence.witnesses[0])
    return None


def failing_link(statement: Statement, evidence: Evidence, places: Sequence[str] = ()) -> FailingLink | None:
    """None if no link fails, as where only the relation between a chain's two ends does."""
    links, found = statement.conclusions, failure_in(statement, evidence)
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
