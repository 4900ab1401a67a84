"""A proof as steps that a reader can follow. Routine side conditions are left to the certificate."""

from collections.abc import Iterator, Mapping, Sequence

from ..model.evidence import ProofStep
from ..theory.classical import LIBRARY
from ..theory.kernel import Proof, Proved, Theorem
from ..theory.kernel.certificates import needed
from ..theory.notation import Statement
from ..theory.terms import Term
from .wording.rows import is_routine, rows


def cited(proved: Proved) -> list[str]:
    """The names of the lemmas that a proof rests on."""
    theorems = (each for group in (proved.links, *proved.wider.values()) for each in _in_order(group))
    return list(dict.fromkeys(each.arguments[0] for each in theorems if each.rule == "cite"))


def known_as(conclusions: Sequence[Theorem]) -> list[str]:
    """The classical theorems from which the links follow at once, or none if any link needs more."""
    names = []
    for theorem in conclusions:
        lemmas = [
            each for each, is_ground in theorem.premises.items() if is_ground and theorem.rule == "arithmetic"
        ]
        theorem = lemmas[0] if len(lemmas) == 1 else theorem
        if theorem.rule != "cite" or theorem.arguments[0] not in LIBRARY:
            return []
        grounds = needed([theorem], domains=False) - {theorem}
        if not all(each.rule == "hypothesis" or is_routine(each) for each in grounds):
            return []
        names.append(theorem.arguments[0])
    return list(dict.fromkeys(names))


def steps(
    statement: Statement, conclusions: Sequence[Theorem], reasons: Mapping[Term, str]
) -> list[ProofStep]:
    """A step whose LaTeX starts with a sign goes on from the one before, and reasons number them from 1.

    `reasons` has an author's words for some formulas.
    """
    return [
        ProofStep(row.reason, row.latex, row.rule, closed=row.rule != "hypothesis")
        for row in rows(statement, conclusions, reasons)
    ]


def _in_order(conclusions: Sequence[Theorem]) -> Iterator[Theorem]:
    kept = needed(conclusions)

    def within(proof: Proof) -> Iterator[Theorem]:
        for theorem in filter(kept.__contains__, proof.theorems):
            for inner in (each for each in theorem.arguments if isinstance(each, Proof)):
                yield from within(inner)
            yield theorem

    return within(conclusions[0].proof)
