"""A manuscript as plain data: its prose, displays, headings and environments, in the order of the text."""

from collections.abc import Iterator
from dataclasses import dataclass

from .displays import Display
from .macros import Shorthand
from .tokens import SourcePlace


@dataclass(frozen=True)
class Problem:
    """Something that could not be read, and was passed over."""

    place: SourcePlace
    message: str


@dataclass(frozen=True)
class Inline:
    """A formula in the text, with its macros expanded. `latex` is empty if there is a `problem`."""

    latex: str
    place: SourcePlace
    written: str = ""
    problem: str = ""


@dataclass(frozen=True)
class Reference:
    label: str
    place: SourcePlace


@dataclass(frozen=True)
class Prose:
    """A paragraph, or the part of one between two other blocks. Its words hold no commands."""

    parts: tuple[str | Inline | Reference, ...]
    place: SourcePlace

    @property
    def text(self) -> str:
        r"""With ``$…$`` around each formula, and ``\ref{…}`` around each label."""
        return "".join(map(_as_text, self.parts)).strip()

    @property
    def formulas(self) -> list[Inline]:
        return [part for part in self.parts if isinstance(part, Inline)]

    @property
    def references(self) -> list[str]:
        return [part.label for part in self.parts if isinstance(part, Reference)]


def _as_text(part: str | Inline | Reference) -> str:
    if isinstance(part, Inline):
        return f"${part.latex or '?'}$"
    return rf"\ref{{{part.label}}}" if isinstance(part, Reference) else part


@dataclass(frozen=True)
class Step:
    r"""One relation sign with its two sides, as LaTeX without the author's macros.

    `sign` has one spelling for each relation: ``\le`` for ``\leq``, and ``:=`` for ``\triangleq``.
    A step with a `problem` has no sure reading, and its sides serve only to show it.
    """

    left: str
    sign: str
    right: str
    place: SourcePlace  # of the sign
    written: tuple[str, str, str] = ("", "", "")  # the left side, sign and right side with their macros
    reasons: tuple[Prose, ...] = ()  # what stands over the sign or beside its row, and is no condition
    labels: tuple[str, ...] = ()  # of the rows from its sign to the end of its right side
    silenced: bool = False
    problem: str = ""

    @property
    def formula(self) -> str:
        return f"{self.left} {self.sign} {self.right}".strip()


@dataclass(frozen=True)
class Remark:
    r"""What stands beside a chain and may limit it, such as ``\quad \text{for all } x > 0``.

    `kind` is "for all", "if", "where", "for some", "subject to", "bare" for a relation with no word before
    it, or "other" for words such as “with probability”. `latex` is its mathematics.
    """

    kind: str
    latex: str
    prose: Prose


@dataclass(frozen=True)
class Chain:
    r"""Steps of which each starts from the right side of the one before, unless a link stands between.

    `links` are the relations that compare nothing: ``\in``, ``\sim``, ``\to``, ``\gets`` and the like.
    A chain with neither is a bare expression. `connective` is what joins it to the chain before:
    ``\implies``, ``\iff``, ``\impliedby``, "or", "subject to", or nothing.
    """

    latex: str
    place: SourcePlace
    steps: tuple[Step, ...] = ()
    links: tuple[Step, ...] = ()
    connective: str = ""
    remarks: tuple[Remark, ...] = ()


@dataclass(frozen=True)
class Brace:
    r"""``\underbrace{subject}_{note}``. The note may name its subject, or start with a relation."""

    subject: str
    note: str
    place: SourcePlace


@dataclass(frozen=True)
class Equations:
    """A display. `mark` is how ``verify`` reads it, if it is marked."""

    place: SourcePlace
    end: SourcePlace
    chains: tuple[Chain, ...]
    labels: tuple[str, ...] = ()
    shorthands: tuple[Shorthand, ...] = ()  # the macros that it uses
    braces: tuple[Brace, ...] = ()
    mark: Display | None = None
    problem: str = ""

    @property
    def steps(self) -> list[Step]:
        return [step for chain in self.chains for step in chain.steps]


@dataclass(frozen=True)
class Begin:
    """An environment, or an item of a list, lasts up to its `End`.

    `kind` is "theorem" for lemmas and the like too, "definition", "assumption", "example", "exercise",
    "remark", "proof", "case", "list", "item", "algorithm", "figure", "footnote" or "other".
    """

    kind: str
    name: str  # as it is printed, such as "Lemma"
    place: SourcePlace
    title: Prose | None = None
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class End:
    kind: str
    place: SourcePlace


@dataclass(frozen=True)
class Heading:
    level: int  # 0 for a part, 1 for a chapter, 2 for a section, and so on to 6 for a subparagraph
    title: Prose
    place: SourcePlace
    labels: tuple[str, ...] = ()


@dataclass(frozen=True)
class Restated:
    """A theorem that is printed again, most often before its proof. Its steps count where it first stood."""

    blocks: tuple["Block", ...]  # from its `Begin` to its `End`
    place: SourcePlace


Block = Prose | Equations | Begin | End | Heading | Restated


@dataclass(frozen=True)
class Outline:
    """Each `Begin` has its `End`. Files are named from the folder of the main file, which is the first."""

    title: str
    files: tuple[str, ...]
    blocks: tuple[Block, ...]
    problems: tuple[Problem, ...] = ()
    is_packed: bool = False  # its files are in an archive

    @property
    def displays(self) -> list[Equations]:
        return [block for block in self.blocks if isinstance(block, Equations)]

    @property
    def steps(self) -> Iterator[Step]:
        return (step for display in self.displays for step in display.steps)
