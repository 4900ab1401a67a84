"""A run's results, and ``results.json``, from which the report is made."""

import hashlib
import json
import math
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Annotated, Any

from rankproof.figures import Figure, Heatmap, Plot, Series, Table

from .migrations.results import from_format_1, from_format_2
from .model.claims import HOLDING, HOLDS, About, Verdict
from .model.evidence import Evidence
from .model.formats import Format
from .model.paper import Paper
from .model.reproductions import Reproduction

FORMAT = 3
_SINCE_FORMAT_3 = ("failing", "repairs")  # left out where empty, so that the digests of format 2 still hold


@dataclass
class MutantResult:
    name: str
    change: str  # the overrides, as text
    caught: bool = False
    by: list[str] = field(default_factory=list)  # names of checks; the search stops once each has caught one
    detail: str = ""


@dataclass
class ClaimResult:
    about: About
    evidence: list[Evidence] = field(default_factory=list)  # in the order in which the checks were yielded
    mutants: list[MutantResult] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    verdict: Verdict = Verdict.UNDECIDED
    note: str = ""  # why the verdict is not what its evidence alone would suggest
    rests_on: list[str] = field(default_factory=list)  # refuted claims that it uses, directly or not
    replay: str = ""
    digest: str = field(default="", compare=False)  # as stored, by which `recheck` sees an edit

    @property
    def id(self) -> str:
        return self.about.id

    @property
    def survivors(self) -> list[str]:
        return [mutant.name for mutant in self.mutants if not mutant.caught]

    @property
    def as_expected(self) -> bool:
        """The verdict is the expected one or a stronger one, and no mutant survived.

        Of a statement that is only text, `derived` is all that `expect="proved"` can ask.
        """
        expected = Verdict.SUPPORTED if self.about.expected == HOLDS else Verdict(self.about.expected)
        if expected is Verdict.PROVED and not self.about.formal:
            expected = Verdict.DERIVED
        enough = HOLDING[: HOLDING.index(expected) + 1] if expected in HOLDING else (expected,)
        return self.verdict in enough and not self.survivors

    def fresh_digest(self) -> str:
        return _digest_of(_stored_claim(self))


@dataclass
class Results:
    seed: int
    claims: list[ClaimResult]
    thorough: bool = False
    files: list[str] = field(default_factory=list)  # users' claims files
    environment: dict[str, str] = field(default_factory=dict)
    # By the id of each paper of which an empirical claim was checked:
    reproductions: dict[str, list[Reproduction]] = field(default_factory=dict)
    stale: dict[str, str] = field(default_factory=dict)  # a sentence, if older code made some shipped runs
    timeout: float | None = None  # the time limit that replaced those of the claims
    digest: str = field(default="", compare=False)  # as stored; it covers the claims' digests

    @property
    def as_expected(self) -> bool:
        return all(claim.as_expected for claim in self.claims)

    @property
    def papers(self) -> list[Paper]:
        """The papers that the claims come from, in the order of their first claims."""
        return list(dict.fromkeys(claim.about.paper for claim in self.claims if claim.about.paper))

    def to_json(self) -> str:
        """One line for each field of a claim and for each of its checks, so that runs can be compared."""
        head = {"format": FORMAT} | self._head() | {"digest": self.digest or self.fresh_digest()}
        claims = ",\n".join(_claim_text(claim) for claim in self.claims)
        return f'{_dumps(head)[:-1]}, "claims": [\n{claims}\n]}}\n'

    def _head(self) -> dict[str, Any]:
        head = asdict(replace(self, claims=[]))
        del head["claims"], head["digest"]
        return head | {"papers": {paper.id: _stored_paper(paper) for paper in self.papers}}

    def fresh_digest(self) -> str:
        return _digest_of([self._head(), [claim.digest or claim.fresh_digest() for claim in self.claims]])


def plain(value: Any) -> Any:
    """JSON's own types, with None for what is not finite."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [plain(item) for item in value]
    if value is None or isinstance(value, str | int):
        return value
    return float(f"{float(value):.8g}") if math.isfinite(value) else None


def figure_from(stored: dict[str, Any]) -> Figure:
    if stored["kind"] != "plot":
        return {"heatmap": Heatmap, "table": Table}[stored["kind"]](**stored)

    def with_gaps(part: Any) -> Any:
        return [math.nan if item is None else item for item in part] if isinstance(part, list) else part

    series = [Series(**{key: with_gaps(part) for key, part in one.items()}) for one in stored["series"]]
    return replace(Plot(**stored), series=series)


def read_results(path: Path) -> Results:
    """Read a ``results.json`` of this release or of an earlier one."""
    from pydantic import BeforeValidator

    shape: Any = Annotated[Results, BeforeValidator(_nested)]
    return Format("a results.json of rankproof", FORMAT, shape, {1: from_format_1, 2: from_format_2}).read(
        Path(path)
    )


def _dumps(value: Any) -> str:
    """Text as it is, but for the lone surrogates of an undecodable name, which become JSON's escapes."""
    return json.dumps(value, ensure_ascii=False, allow_nan=False).encode(errors="backslashreplace").decode()


def _digest_of(value: Any) -> str:
    """Blind to the order of keys, and to whether a tool wrote a whole number as 60 or as 60.0."""
    same = json.loads(json.dumps(value), parse_int=lambda text: float(text) if len(text) < 16 else text)
    return hashlib.sha256(json.dumps(same, sort_keys=True).encode()).hexdigest()[:16]


def _stored_paper(paper: Paper) -> dict[str, Any]:
    """Empty contents are left out, so that the digest of a report of format 2 still holds."""
    return {key: value for key, value in asdict(paper).items() if key != "contents" or value}


def _stored_claim(claim: ClaimResult) -> dict[str, Any]:
    stored = asdict(claim)
    about = stored.pop("about") | {"paper": claim.about.paper and claim.about.paper.id}
    for holder in (stored, *stored["evidence"]):
        holder["figures"] = plain(holder["figures"])
    stored["evidence"] = [
        {key: value for key, value in evidence.items() if value or key not in _SINCE_FORMAT_3}
        for evidence in stored["evidence"]
    ]
    return {"id": claim.id, "verdict": claim.verdict} | about | stored | {"digest": ""}


def _claim_text(claim: ClaimResult) -> str:
    lines = []
    for key, value in (_stored_claim(claim) | {"digest": claim.digest or claim.fresh_digest()}).items():
        listed = key in ("evidence", "mutants", "figures") and value
        text = "[\n" + ",\n".join(f"  {_dumps(item)}" for item in value) + "]" if listed else _dumps(value)
        lines.append(f"{_dumps(key)}: {text}")
    return "{" + ",\n ".join(lines) + "}"


def _nested(stored: dict[str, Any]) -> dict[str, Any]:
    """The file lists each paper once, and a claim's `About` among the claim's own fields."""
    for claim in stored["claims"]:
        claim["about"] = claim | {"paper": claim.get("paper") and stored["papers"][claim["paper"]]}
        for holder in (claim, *claim["evidence"]):
            holder["figures"] = [figure_from(figure) for figure in holder["figures"]]
    return stored
