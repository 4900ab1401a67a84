"""A run's results, and ``results.json``, from which every view is made."""

import json
import math
from dataclasses import asdict, dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from rankproof.figures import Figure, Heatmap, Plot, Series, Table

from .claims import HOLDING, HOLDS, Statement, Verdict
from .errors import InputError
from .evidence import Evidence, Method, Outcome, ProofStep, Witness

FORMAT = 1


@dataclass
class MutantResult:
    name: str
    change: str  # the overrides, as text
    caught: bool = False
    by: list[str] = field(default_factory=list)  # names of checks; the search stops once each has caught one
    detail: str = ""


@dataclass
class ClaimResult:
    about: Statement
    evidence: list[Evidence] = field(default_factory=list)  # in the order in which the checks were yielded
    mutants: list[MutantResult] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    verdict: Verdict = Verdict.UNDECIDED
    note: str = ""  # why the verdict is not what its evidence alone would suggest
    rests_on: list[str] = field(default_factory=list)  # refuted claims that it uses, directly or not
    replay: str = ""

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


@dataclass
class Results:
    seed: int
    claims: list[ClaimResult]
    thorough: bool = False
    files: list[str] = field(default_factory=list)  # users' claims files
    environment: dict[str, str] = field(default_factory=dict)

    @property
    def as_expected(self) -> bool:
        return all(claim.as_expected for claim in self.claims)

    def to_json(self) -> str:
        """One line for each field of a claim and for each of its checks, so that runs can be compared."""
        head = {"format": FORMAT} | {
            f.name: getattr(self, f.name) for f in fields(self) if f.name != "claims"
        }
        claims = ",\n".join(_claim_text(claim) for claim in self.claims)
        return f'{_dumps(head)[:-1]}, "claims": [\n{claims}\n]}}\n'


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
    try:
        stored = json.loads(path.read_bytes())
        if (version := stored.pop("format")) != FORMAT:
            raise InputError(
                f"{path} has format {version!r}, and this release reads {FORMAT}. Upgrade rankproof"
            )
        claims = [_claim_from(claim) for claim in stored["claims"]]
        return replace(Results(**_known(Results, stored)), claims=claims)
    except InputError:
        raise
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path} is not a results.json of rankproof ({type(error).__name__}: {error})"
        ) from error


def _dumps(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _claim_text(claim: ClaimResult) -> str:
    stored = asdict(claim)
    about = stored.pop("about")
    for holder in (stored, *stored["evidence"]):
        holder["figures"] = plain(holder["figures"])
    lines = []
    for key, value in ({"id": claim.id, "verdict": claim.verdict} | about | stored).items():
        listed = key in ("evidence", "mutants", "figures") and value
        text = "[\n" + ",\n".join(f"  {_dumps(item)}" for item in value) + "]" if listed else _dumps(value)
        lines.append(f"{_dumps(key)}: {text}")
    return "{" + ",\n ".join(lines) + "}"


def _known(kind: Any, stored: dict[str, Any]) -> dict[str, Any]:
    return {f.name: stored[f.name] for f in fields(kind) if f.name in stored}


def _claim_from(stored: dict[str, Any]) -> ClaimResult:
    about = _known(Statement, stored)
    about["uses"] = tuple(stored["uses"])
    parts: dict[str, Any] = {
        "about": Statement(**about),
        "verdict": Verdict(stored["verdict"]),
        "evidence": [_evidence_from(item) for item in stored["evidence"]],
        "mutants": [MutantResult(**item) for item in stored["mutants"]],
        "figures": [figure_from(item) for item in stored["figures"]],
    }
    return ClaimResult(**(_known(ClaimResult, stored) | parts))


def _evidence_from(stored: dict[str, Any]) -> Evidence:
    parts: dict[str, Any] = {
        "method": Method(stored["method"]),
        "outcome": Outcome(stored["outcome"]),
        "sides": tuple(stored["sides"]),
        "steps": [ProofStep(**item) for item in stored["steps"]],
        "witnesses": [Witness(**item) for item in stored["witnesses"]],
        "figures": [figure_from(item) for item in stored["figures"]],
    }
    return Evidence(**(stored | parts))
