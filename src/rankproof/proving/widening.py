"""Carry a proof from where all of a statement is defined to where each of its claims is."""

from collections.abc import Mapping

from ..refuting.hunt import Deadline
from ..refuting.space import Space
from ..theory.kernel import Proof, Theorem, certificates
from ..theory.terms import Proposition
from .prover import Prover
from .samples import Samples


def widened(
    whole: Proposition, lemmas: Mapping[str, Proposition], effort: float, deadline: Deadline
) -> dict[int, list[Theorem]] | None:
    """For each claim that may be defined more widely: that it is not, or else the claim on its own domain."""
    found = {}
    for position, part in whole.wider.items():
        proof, claim = Proof(part, lemmas), whole.claims[position]
        prover = Prover(proof, lambda part=part: Samples.of(Space(part)), deadline)  # type: ignore[misc]
        needs = whole.unassumed(claim)
        is_as_narrow = not proof.theorem(claim) and all(
            prover.samples.allow(each) and prover.prove(each, effort / 4) for each in needs
        )
        if not is_as_narrow and not prover.prove(claim, effort):
            return None
        found[position] = certificates.widened(whole, position, proof)
    return found
