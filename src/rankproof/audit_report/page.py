"""The audit as one HTML file that needs nothing else."""

import re
from base64 import b64encode
from collections import Counter
from dataclasses import dataclass, field
from hashlib import sha256
from importlib import resources
from pathlib import Path
from types import SimpleNamespace

from jinja2 import ChoiceLoader, PackageLoader

from .. import __version__
from ..auditing.findings import Fact, Status
from ..manuscripts.blocks import Begin, Chain, End, Equations, Heading, Prose, Reference
from ..report.vocabulary import goes_on
from ..typeset import html_text
from ..typeset.templates import templates_of
from .review import Entry, Review, printable
from .setting import Typesetter

DEEPEST_HEADING = 3  # a subsection


@dataclass(frozen=True)
class Look:
    key: str
    mark: str
    ink: str
    tint: str
    meaning: str


LOOKS = {
    look.key: look
    for look in (
        Look(
            "suspect",
            "!",
            "#a3261c",
            "#fbe3df",
            "It fails, and a small edit makes it follow. It may also rest on a fact that was not found.",
        ),
        Look(
            "refuted",
            "✗",
            "#8a1538",
            "#fadfe7",
            "The display is marked, and has a counterexample under the mark’s hypotheses.",
        ),
        Look(
            "follows",
            "✓",
            "#17663a",
            "#d9efe0",
            "The kernel proved it from the facts that are listed. "
            "That they apply there was read from the text, and may be wrong.",
        ),
        Look(
            "assumed",
            "≡",
            "#2f56a6",
            "#e4ecfa",
            "It is a definition or a hypothesis, or a comment silences it.",
        ),
        Look(
            "open",
            "○",
            "#6b5a12",
            "#f5efd5",
            "It was read, but neither proved nor repaired. That says nothing against it.",
        ),
        Look("unread", "?", "#565d66", "#e9eaec", "It could not be read, and was not checked."),
    )
}


@dataclass
class Shown:
    """A display, with the environments around it. Each chain has the entries of its steps."""

    display: Equations
    within: list[Begin]
    chains: list[tuple[Chain, list[Entry | None]]]

    @property
    def statuses(self) -> set[Status]:
        return {entry.judged.status for _, entries in self.chains for entry in entries if entry}


@dataclass
class Section:
    heading: Heading | None
    displays: list[Shown] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)


def as_page(review: Review, cache: Path | None = None) -> str:
    typesetter, environment = Typesetter(cache), templates_of(__package__)
    environment.loader = ChoiceLoader([PackageLoader(__package__), PackageLoader("rankproof.report")])
    anchors = {
        (each.judged.file, each.judged.line): each.judged.position for each in reversed(review.entries)
    }

    def anchor_of(fact: Fact) -> int | None:
        return anchors.get((fact.file, fact.line))

    environment.filters.update(
        formula=typesetter.formula,
        prose=typesetter.prose,
        said=lambda prose: typesetter.prose(_as_text(prose)),
        value=html_text.value,
        anchor=anchor_of,
    )
    environment.globals.update(
        looks=LOOKS, words=SimpleNamespace(STANDINGS=LOOKS), goes_on=goes_on, version=__version__
    )
    page = environment.get_template("audit.html").render(
        review=review, sections=_sections(review), assets=_assets()
    )
    typesetter.kept.save()
    return printable(page)


def _sections(review: Review) -> list[Section]:
    """Those that have a judged step, and the headings above them."""
    entries = {id(entry.source): entry for entry in review.entries}
    sections, within = [Section(None)], list[Begin]()
    for block in review.outline.blocks:
        if isinstance(block, Heading) and block.level <= DEEPEST_HEADING:
            while (
                sections[-1].heading
                and not sections[-1].displays
                and sections[-1].heading.level >= block.level
            ):
                sections.pop()
            sections.append(Section(block))
        elif isinstance(block, Begin):
            within.append(block)
        elif isinstance(block, End):
            within.pop()
        elif isinstance(block, Equations) and (
            judged := [entries[id(s)] for s in block.steps if id(s) in entries]
        ):
            chains = [(chain, [entries.get(id(step)) for step in chain.steps]) for chain in block.chains]
            named = [each for each in within if each.kind not in ("list", "item", "other")]
            sections[-1].displays.append(Shown(block, named, chains))
            sections[-1].counts.update(entry.judged.status.value for entry in judged)
    while sections and not sections[-1].displays:
        sections.pop()
    return [section for section in sections if section.heading or section.displays]


def _as_text(prose: Prose) -> str:
    """Its own dollars and backticks stay text."""
    texts = []
    for part in prose.parts:
        if isinstance(part, str):
            texts.append(part.replace("$", r"\$").replace("`", "‘"))
        elif isinstance(part, Reference):
            texts.append(f"`{re.sub('[`$]', '', part.label)}`")
        else:
            texts.append(f"${part.latex}$" if part.latex else f"`{re.sub('[`$]', '', part.written)}`")
    return "".join(texts).strip()


def _assets() -> dict[str, str]:
    """What the page embeds. Its security policy admits the one script by its digest."""
    script = resources.files(__package__).joinpath("templates/audit.js").read_text(encoding="utf-8")
    fonts = resources.files("rankproof.report").joinpath("fonts")
    return {
        "script": script,
        "digest": b64encode(sha256(script.encode()).digest()).decode(),
        "font": b64encode(fonts.joinpath("stix-two-math.woff2").read_bytes()).decode(),
        "licence": fonts.joinpath("OFL.txt").read_text(encoding="utf-8"),
    }
