"""A claim's proof in Coq, as `make proofs` recorded it. Nothing here runs Coq."""

import json
from abc import abstractmethod
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..errors import InputError
from ..model.claims import About, Claim
from ..model.evidence import Evidence, Method, Outcome
from ..model.formats import Format
from ..theory.goals import Untranslatable, goal
from ..theory.goals.record import FOLDER, digest, sources
from ..theory.notation import Statement
from .base import Check, Context, Mismatch

# A file that speaks of `realType` may rest on these, as all of MathComp's analysis library does.
CLASSICAL = {
    "boolp.constructive_indefinite_description",
    "boolp.functional_extensionality_dep",
    "boolp.propositional_extensionality",
}


@dataclass(frozen=True)
class CoqTheorem:
    file: str
    statement: str  # as Coq prints it
    definitions: list[str]  # all that the statement uses, each after those that it uses in turn
    axioms: list[str]


@dataclass(frozen=True)
class Record:
    """What Coq said of the sources whose digest is `sources`."""

    coq: str
    sources: str
    theorems: dict[str, CoqTheorem]
    definitions: dict[str, str]
    goals: dict[str, str]  # the digest of each goal that is proved, by a theorem's name or a claim's id

    def listing(self, names: tuple[str, ...]) -> str:
        theorems = [self.theorems[name] for name in names]
        used = dict.fromkeys(name for theorem in theorems for name in theorem.definitions)
        parts = [f"(* {theorem.file} *)\n{theorem.statement}" for theorem in theorems]
        parts += ["(* Definitions *)", *(self.definitions[name] for name in used)] if used else []
        return "\n\n".join(parts)


@dataclass(frozen=True)
class Pairing:
    """A claim's wording, and the listing that was accepted as saying all of it."""

    title: str
    statement: str
    hypotheses: str
    notation: str  # a digest of its paper's, which defines the statement's symbols
    theorems: tuple[str, ...]
    listing: str  # a digest


@dataclass(frozen=True)
class Accepted:
    claims: dict[str, Pairing]


RECORD = Format("a record of Coq's theorems", 2, Record)
ACCEPTED = Format("a list of claims paired with Coq's theorems", 2, Accepted)


def stored(form: Format[Any], content: Record | Accepted) -> str:
    return json.dumps({"format": form.version, **asdict(content)}, indent=1, ensure_ascii=False) + "\n"


class InCoq(Check):
    """A proof that counts while the record is of today's sources, and of what the claim says today."""

    method = Method.COQ

    def __init__(self, about: About) -> None:
        super().__init__("The proof in Coq")
        self.about = about

    def record(self) -> Record:
        record = RECORD.read(FOLDER / "record.json")
        if record.sources != digest(json.dumps(sources(FOLDER))):
            raise Mismatch("the Coq sources differ from those of the record. Run `make proofs`")
        return record

    @abstractmethod
    def recorded(self, record: Record) -> Evidence:
        """Raises `Mismatch` unless the record has a proof of the claim."""

    def run(self, context: Context) -> Evidence:
        try:
            return self.recorded(self.record())
        except (Mismatch, InputError, Untranslatable, FileNotFoundError) as error:
            return Evidence(Method.COQ, Outcome.UNDECIDED, "", f"Coq's proof does not count: {error}.")

    def reprove(self, stored: Evidence) -> None:
        fresh = self.run(Context())
        if not fresh.theorem:
            raise Mismatch(fresh.detail)
        if replace(stored, name="", location="") != fresh:
            raise Mismatch("what is stored is not what Coq's record says")


class CoqGoal(InCoq):
    """Of the goal that is generated from the claim's statement. No approval can stand in for it."""

    def __init__(self, about: About, statement: Statement) -> None:
        super().__init__(about)
        self.statement = statement

    def recorded(self, record: Record) -> Evidence:
        found = goal(self.statement)
        if record.goals.get(self.about.id) != digest(found.text):
            raise Mismatch("Coq has not proved the statement as it now stands. Run `make proofs`")
        listing = f"(* Generated from the statement. goals/Meanings.v defines the names. *)\n{found.text}"
        evidence = _proved(record, sorted(CLASSICAL) if found.is_real else [], listing)
        return replace(evidence, decided=self.statement.in_full)


class CoqProof(InCoq):
    """Of theorems in Coq's own words, which someone has accepted as saying what the claim says."""

    def __init__(self, about: About, theorems: tuple[str, ...]) -> None:
        super().__init__(about)
        self.theorems = theorems

    def pairing(self, record: Record) -> Pairing:
        if missing := [name for name in self.theorems if name not in record.theorems]:
            raise Mismatch(f"the record has no theorem {', '.join(missing)}")
        about = self.about
        notation = digest(about.paper.notation if about.paper else "")
        listing = digest(record.listing(self.theorems))
        return Pairing(about.title, about.statement, about.hypotheses, notation, self.theorems, listing)

    def recorded(self, record: Record) -> Evidence:
        if self.pairing(record) != ACCEPTED.read(FOLDER / "accepted.json").claims.get(self.about.id):
            raise Mismatch(
                "the claim's wording, its paper's notation or its theorems have changed since they were "
                f"compared. Compare them again, and run `make accept CLAIMS={self.about.id}`"
            )
        axioms = sorted({axiom for name in self.theorems for axiom in record.theorems[name].axioms})
        return _proved(record, axioms, record.listing(self.theorems))


def _proved(record: Record, axioms: list[str], listing: str) -> Evidence:
    return Evidence(
        Method.COQ,
        Outcome.PASSED,
        "all sizes",
        f"Coq {record.coq} proved it{'' if axioms else ' with no axiom'}. This run did not start Coq: "
        "it read the record of `make proofs`, and found the sources and the claim's wording unchanged.",
        theorem=True,
        trusted=[f"The axioms of classical logic in MathComp: {', '.join(axioms)}."] if axioms else [],
        listing=listing,
    )


def coq(claim: Claim, *theorems: str) -> Check:
    """The proof of `claim`, which is the one that yields this.

    `theorems`, of ``theory/coq``, together say the whole of it. With none, its goal is generated from its
    `Statement`, and the proof is the `Fact` that is named after its id.
    """
    if theorems:
        return CoqProof(claim.about, theorems)
    if claim.statement is None:
        raise InputError(f"{claim.about.id} is no Statement, so its theorems in Coq must be named")
    return CoqGoal(claim.about, claim.statement)
