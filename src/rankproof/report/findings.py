"""What a run found, sorted into the report's sections and put into sentences."""

import shlex
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..model.claims import HOLDS, Origin, Verdict
from ..model.evidence import Evidence, Outcome
from ..model.paper import Paper
from ..plurals import counted
from ..results import ClaimResult, Results
from . import sentences
from .vocabulary import (
    HOLDING,
    KIND_NOUNS,
    ORIGINS,
    OWN_ORIGINS,
    STANDINGS,
    Standing,
    series,
    standing,
)

FAULTS = ("refuted", "false", "unproven", "gap", "loose", "misprint")
RESULT_STANDS = ("misprint", "loose", "gap", "boundary")


@dataclass(frozen=True)
class ClaimGroup:
    """The claims of one paper, or of one user's file."""

    key: str
    name: str
    citation: str  # empty for a file
    claims: list[ClaimResult]
    paper: Paper | None = None

    @property
    def notation(self) -> str:
        return self.paper.notation if self.paper else ""

    @property
    def name_in_sentence(self) -> str:
        return self.name.replace("The ", "the ", 1) if self.citation else self.name

    def short(self, id: str) -> str:
        """The id without a prefix that the whole group shares."""
        prefix = self.claims[0].id.partition(".")[0] + "."
        shared = all(claim.id.startswith(prefix) and claim.id != prefix for claim in self.claims)
        return id.removeprefix(prefix) if shared else id


class Findings:
    def __init__(self, results: Results) -> None:
        self.results = results
        self.groups = self._groups()
        self.claims = [claim for group in self.groups for claim in group.claims]
        self.by_id = {claim.id: claim for claim in self.claims}
        self.papers = [group for group in self.groups if group.citation]
        self.own = len(self.papers) < len(self.groups) or not self.papers
        self.tally = _by_standing(self.claims)
        self.surprises = [claim for claim in self.claims if not claim.as_expected]
        self.flagged = [claim for claim in self.claims if claim.rests_on and claim.as_expected]
        self.empirical = [claim for claim in self.claims if is_empirical(claim)]
        stated = [claim for claim in self.claims if not is_empirical(claim)]
        self.holding = [claim for claim in stated if claim.verdict in HOLDING]
        self.refuted = [claim for claim in stated if claim.verdict is Verdict.REFUTED]
        self.open = [c for c in stated if c.verdict not in (*HOLDING, Verdict.REFUTED) and c.as_expected]
        self._false = [claim for claim in self.refuted if standing(claim).key in ("false", "refuted")]
        self._not_reproduced = [claim for claim in self.claims if claim.verdict is Verdict.NOT_REPRODUCED]
        self._other_surprises = [claim for claim in self.surprises if claim not in self._false]

    @property
    def _false_heading(self) -> str:
        printed = all(claim.about.paper and claim.about.kind for claim in self._false)
        if printed:
            return f"{counted(len(self._false), 'statement is', 'statements are')} false as printed"
        return f"{counted(len(self._false), 'claim is', 'claims are')} false"

    @property
    def _surprise_heading(self) -> str:
        return "Not as expected" if self._other_surprises == self.surprises else "Also not as expected"

    @property
    def title(self) -> str:
        if self.own:
            names = [group.name for group in self.groups if not group.citation]
            return f"What holds in {series(names) if 0 < len(names) < 3 else 'these claims'}"
        names = [group.name_in_sentence for group in self.papers]
        return f"What holds in {series(names) if len(names) < 4 else counted(len(names), 'paper')}"

    @property
    def summary(self) -> list[str]:
        """The findings in a few sentences, each a paragraph."""
        if not self.claims:
            return ["No claims were checked."]
        holding = sentences.holding(self.claims, of_papers=not self.own)
        faults = [
            sentences.faults(group.claims, self.by_id, group.name_in_sentence if len(self.groups) > 1 else "")
            for group in self.groups
        ]
        rest = sentences.remainder(self.claims)
        # The author of a draft wants the bad news first.
        paragraphs = [*faults, rest, holding] if self.own and self.surprises else [holding, *faults, rest]
        return [paragraph for paragraph in paragraphs if paragraph]

    @property
    def assurance(self) -> str:
        """Whether the run went as expected, and how its checks did against the mutants."""
        if self.surprises:
            text = f"{counted(len(self.surprises), 'claim')} did not come out as expected."
        else:
            text = "Every verdict is the expected one."
        if mutants := [mutant.caught for claim in self.claims for mutant in claim.mutants]:
            text += (
                " A mutant is a near miss, planted to show that the checks can say no: "
                f"they caught {sum(mutants)} of {len(mutants)}."
            )
        return text

    @property
    def caveats(self) -> list[str]:
        if not self.papers:
            return []
        notes = list(dict.fromkeys(caveat for paper in self.results.papers for caveat in paper.caveats))
        if any(claim.about.origin != Origin.STATED for claim in self.claims):
            notes.append(
                "A statement marked “rebuilt” or “our reading” is our wording, pieced together from a proof "
                "or its context. One marked “our extension” is not made by the papers."
            )
        return notes

    @property
    def refutations(self) -> list[tuple[str, str, list[tuple[Standing, list[ClaimResult]]]]]:
        """Sections by heading and anchor, with their kinds, the gravest first. A boundary is no failure."""
        listed = [claim for claim in self.refuted if claim.about.kind or claim.about.repair]  # the rest lead
        found = {entry.key: (entry, claims) for entry, claims in _by_standing(listed)}
        sections = (
            ("What fails as written" if self.own else "What fails as printed", "fails", FAULTS),
            ("Where a hypothesis is needed", "boundaries", ("boundary",)),
        )
        return [
            (heading, anchor, kinds)
            for heading, anchor, keys in sections
            if (kinds := [found[key] for key in keys if key in found])
        ]

    @property
    def graph_key(self) -> str:
        text = "A solid arrow leads from a claim to one that uses it; an arrow that others imply is left out."
        repairs = any(claim.about.repair for claim in self.claims)
        dashed = " A dashed arrow leads to a repair, or to the claim that a boundary case limits."
        return text + dashed * repairs

    @property
    def verdict_note(self) -> str:
        kinds = (
            " A claim with a counterexample has the verdict `refuted` in `results.json`. Its kind is a "
            "judgement, declared with the claim."
        )
        return (
            "Verdicts are computed from the evidence on every run."
            + kinds * any(claim.about.kind for claim in self.refuted)
            + " Where a statement is only text, the checks test their own code, which may differ from it."
            * any(not claim.about.formal for claim in self.claims)
        )

    @property
    def recheck(self) -> str:
        code = [file for file in self.results.files if not file.lower().endswith(".tex")]
        files = [word for file in code for word in ("--claims", file)]
        return shlex.join(["rankproof", "recheck", "results.json", *files])

    def kind_heading(self, kind: Standing, claims: list[ClaimResult]) -> str:
        return counted(len(claims), *KIND_NOUNS[kind.key])

    def holding_in(self, group: ClaimGroup, *, ours: bool = False) -> list[ClaimResult]:
        """What holds of the source's own statements, or else of our extensions of a paper."""
        holding = {claim.id for claim in self.holding}
        return [
            claim
            for claim in group.claims
            if claim.id in holding and ours == bool(group.citation and claim.about.origin == "extension")
        ]

    def group_of(self, claim: ClaimResult) -> ClaimGroup:
        return next(group for group in self.groups if any(member is claim for member in group.claims))

    def links(self, claim: ClaimResult) -> list[tuple[str, list[str]]]:
        pointing = [other for other in self.refuted if other.about.repair == claim.id]
        links = {
            "Uses": list(claim.about.uses),
            "Used by": [other.id for other in self.claims if claim.id in other.about.uses],
            "Repairs": [other.id for other in pointing if other.about.kind != "boundary"],
            "Its limits": [other.id for other in pointing if other.about.kind == "boundary"],
        }
        return [(label, ids) for label, ids in links.items() if ids]

    def reassurance(self, claim: ClaimResult) -> str:
        """That a refuted claim disproves no result, unless this run speaks against its repair."""
        kind, repair = standing(claim), self.by_id.get(claim.about.repair or "")
        stands = kind.key in RESULT_STANDS and (repair is None or repair.verdict in HOLDING)
        return f"{kind.gist.capitalize()}." if stands or kind.key == "unproven" else ""

    def origin(self, claim: ClaimResult) -> str:
        fails = claim.verdict in (Verdict.REFUTED, Verdict.NOT_REPRODUCED)
        if claim.about.paper and claim.about.origin == Origin.REBUILT and fails:
            return "our reading"
        return (ORIGINS if claim.about.paper else OWN_ORIGINS).get(claim.about.origin, "")

    def surprise(self, claim: ClaimResult) -> str:
        """How the claim differs from what was expected of it; empty if it does not."""
        if claim.as_expected:
            return ""
        if claim.survivors:
            names = series([f"“{name}”" for name in claim.survivors])
            return f"No check rejected the {'mutant' if len(claim.survivors) == 1 else 'mutants'} {names}."
        expected = claim.about.expected
        wanted = "hold" if expected == HOLDS else f"be {STANDINGS[expected].label}"
        got = (
            "ended in an error" if claim.verdict is Verdict.ERROR else f"is {STANDINGS[claim.verdict].label}"
        )
        return f"It was expected to {wanted}, and {got}."

    def _groups(self) -> list[ClaimGroup]:
        groups: dict[Paper | str, ClaimGroup] = {}
        for claim in self.results.claims:
            if paper := claim.about.paper:
                group = ClaimGroup(paper.id, paper.name, paper.citation, [], paper)
            else:
                name = claim.about.file or "these claims"
                if claim.about.source and not name.endswith(".py"):  # a display's is its manuscript's title
                    name, claim = (
                        f"“{claim.about.source}”",
                        replace(claim, about=replace(claim.about, source="")),
                    )
                group = ClaimGroup(f"file-{len(groups) + 1}", name, "", [])
            groups.setdefault(paper or group.name, group).claims.append(claim)
        files = [group for group in groups.values() if not group.paper]
        papers = [group for group in groups.values() if group.paper]
        return files + [replace(group, claims=_reading_order(group.claims)) for group in papers]


def is_empirical(claim: ClaimResult) -> bool:
    return claim.about.empirical or Verdict.NOT_REPRODUCED in (claim.verdict, claim.about.expected)


def conclusions(claim: ClaimResult) -> list[Evidence]:
    """The derivations to set beside the statement: its proofs, or failing that those of its parts."""
    if claim.verdict is Verdict.REFUTED:
        return []  # they argue against the statement
    closed = [evidence for evidence in claim.evidence if evidence.closed]
    return [evidence for evidence in closed if evidence.proof] or closed


def reason(claim: ClaimResult) -> str:
    """The one line that best says why the claim got its verdict."""
    decisive = [item for item in claim.evidence if item.outcome is not Outcome.PASSED] or claim.evidence
    decisive = sorted(decisive, key=lambda item: item.outcome is not Outcome.ERROR)
    return claim.note or (decisive[0].detail.partition("\n")[0] if decisive and not claim.survivors else "")


def _by_standing(claims: Iterable[ClaimResult]) -> list[tuple[Standing, list[ClaimResult]]]:
    sorted_in: dict[Standing, list[ClaimResult]] = {entry: [] for entry in STANDINGS.values()}
    for claim in claims:
        sorted_in[standing(claim)].append(claim)
    return [(entry, members) for entry, members in sorted_in.items() if members]


def _reading_order(claims: list[ClaimResult]) -> list[ClaimResult]:
    """The paper's statements and then our extensions, each after what it uses and before what it repairs."""
    by_id = {claim.id: claim for claim in claims}
    seen: set[str] = set()
    order = []

    def visit(claim: ClaimResult) -> None:
        if claim.id not in seen:
            seen.add(claim.id)
            for used in (by_id[id] for id in claim.about.uses if id in by_id):
                visit(used)
            order.append(claim)
            for other in claims:
                if other.about.repair == claim.id:
                    visit(other)

    def lateness(claim: ClaimResult) -> tuple[int, bool, bool, bool]:
        about = claim.about
        listed = about.paper.order if about.paper else ()
        place = listed.index(claim.id) if claim.id in listed else len(listed)
        return place, bool(about.repair), is_empirical(claim), about.origin == Origin.EXTENSION

    for claim in sorted(claims, key=lateness):
        visit(claim)
    return order
