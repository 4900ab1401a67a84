"""A claim's proof in Coq, as `make proofs` recorded it. Nothing here runs Coq."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..errors import InputError
from ..model.claims import About, Claim
from ..model.evidence import Evidence, Method, Outcome
from ..model.formats import Format
from ..theory.goals.record import FOLDER, digest, sources
from .base import Check, Context, Mismatch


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
    goals: dict[str, str]  # of each classical theorem that is proved, a digest of its generated goal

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


class CoqProof(Check):
    method = Method.COQ

    def __init__(self, about: About, theorems: tuple[str, ...]) -> None:
        super().__init__("The proof in Coq")
        self.about, self.theorems = about, theorems

    def record(self) -> Record:
        """Raises `Mismatch` unless the record is of today's sources and has this claim's theorems."""
        record = RECORD.read(FOLDER / "record.json")
        if record.sources != digest(json.dumps(sources(FOLDER))):
            raise Mismatch("the Coq sources differ from those of the record. Run `make proofs`")
        if missing := [name for name in self.theorems if name not in record.theorems]:
            raise Mismatch(f"the record has no theorem {', '.join(missing)}")
        return record

    def pairing(self, record: Record) -> Pairing:
        about = self.about
        notation = digest(about.paper.notation if about.paper else "")
        listing = digest(record.listing(self.theorems))
        return Pairing(about.title, about.statement, about.hypotheses, notation, self.theorems, listing)

    def run(self, context: Context) -> Evidence:
        try:
            record = self.record()
            if ACCEPTED.read(FOLDER / "accepted.json").claims.get(self.about.id) != self.pairing(record):
                raise Mismatch(
                    "the claim's wording, its paper's notation or its theorems have changed since they were "
                    "compared. "
                    f"Compare them again, and run `make accept CLAIMS={self.about.id}`"
                )
        except (Mismatch, InputError, FileNotFoundError) as error:
            return Evidence(Method.COQ, Outcome.UNDECIDED, "", f"Coq's proof does not count: {error}.")
        axioms = sorted({axiom for name in self.theorems for axiom in record.theorems[name].axioms})
        return Evidence(
            Method.COQ,
            Outcome.PASSED,
            "all sizes",
            f"Coq {record.coq} proved it{'' if axioms else ' with no axiom'}. This run did not start Coq: "
            "it read the record of `make proofs`, and found the sources and the claim's wording unchanged.",
            theorem=True,
            trusted=[f"The axioms of classical logic in MathComp: {', '.join(axioms)}."] if axioms else [],
            listing=record.listing(self.theorems),
        )

    def reprove(self, stored: Evidence) -> None:
        fresh = self.run(Context())
        if not fresh.theorem:
            raise Mismatch(fresh.detail)
        if replace(stored, name="", location="") != fresh:
            raise Mismatch("what is stored is not what Coq's record says")


def coq(claim: Claim, *theorems: str) -> Check:
    """`theorems`, of ``theory/coq``, together say the whole of `claim`, which is the one that yields this."""
    return CoqProof(claim.about, theorems)
