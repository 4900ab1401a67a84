"""The sentences of a manuscript, and whether they assume, derive or doubt each formula."""

import re
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

from ..manuscripts.blocks import Inline, Prose, Reference
from ..manuscripts.tokens import SourcePlace
from . import cues


class Mood(Enum):
    PLAIN = "plain"
    DEFINED = "defined"
    ASSUMED = "assumed"
    SUPPOSED = "supposed"  # for one case only
    DERIVED = "derived"
    DOUBTED = "doubted"  # denied, asked, or still to be shown


_MOODS = (Mood.DOUBTED, Mood.ASSUMED, Mood.DEFINED, Mood.SUPPOSED, Mood.DERIVED)
_ANY_CUE = "|".join(f"(?P<{mood.name}>{getattr(cues, mood.name)})" for mood in _MOODS)
_CUE = re.compile(rf"\b(?:{_ANY_CUE})(?![\w-])", re.IGNORECASE)
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\bcf)(?<!\bEq)(?<!\bresp)(?<!\.\w)[.?!]\)?\s+(?=[^a-z\s])")
_REACH = 300  # characters of a clause
_PLACEHOLDER = re.compile(r"⟦(\d+)⟧")


@dataclass(frozen=True)
class Sentence:
    """Or the part of one between two displays. In its `text`, ⟦k⟧ stands for the k-th of `parts`."""

    text: str
    parts: tuple[str | Inline | Reference, ...]
    place: SourcePlace

    def says(self, pattern: str) -> bool:
        return re.search(pattern, self.text, re.IGNORECASE) is not None

    @cached_property
    def formulas(self) -> list[tuple[int, Inline]]:
        """Each with its offset in the text."""
        found = ((each.start(), self.parts[int(each[1])]) for each in _PLACEHOLDER.finditer(self.text))
        return [(at, part) for at, part in found if isinstance(part, Inline)]

    @property
    def references(self) -> list[str]:
        found = (self.parts[int(each[1])] for each in _PLACEHOLDER.finditer(self.text))
        return [part.label for part in found if isinstance(part, Reference)]

    @cached_property
    def denies(self) -> bool:
        return self.says(cues.DENIAL) or self.text.endswith("?")

    @property
    def continues(self) -> bool:
        """Whether it goes on from a display, or gives the reasons for that display's steps."""
        if re.match(r"[,;(\s]*[a-z]", self.text):
            return True
        return self.says(cues.REFERS_BACK)

    @property
    def is_open(self) -> bool:
        """Whether it runs on into what follows."""
        return not re.search(r"[.?!]\)?$", self.text)

    @cached_property
    def _cues(self) -> list[tuple[int, Mood]]:
        return [(each.start(), Mood[str(each.lastgroup)]) for each in _CUE.finditer(self.text)]

    def mood(self, at: int | None = None) -> Mood:
        """At an offset, or at the end. The last cue before it decides, but a doubt lasts."""
        moods = [mood for start, mood in self._cues if at is None or start < at]
        if self.denies or Mood.DOUBTED in moods or self._is_aside(at):
            return Mood.DOUBTED
        if moods[-1:] == [Mood.DERIVED] and self._ends_in(cues.GOES_ON, at):
            return next((mood for mood in reversed(moods) if mood is not Mood.DERIVED), Mood.DERIVED)
        if moods[-1:] in ([Mood.ASSUMED], [Mood.DEFINED]) and self._ends_in(cues.UNDER_IF, at):
            return Mood.SUPPOSED
        return moods[-1] if moods else Mood.PLAIN

    def _is_aside(self, at: int | None) -> bool:
        """As in “(with μ = 0 in the convex case)”, which only allows something."""
        if at is None:
            return False
        aside = re.search(r"\([^()]*$", self.text[:at])
        rest = aside[0] + self.text[at:].partition(")")[0] if aside else self.text[max(0, at - 16) : at]
        return re.search(cues.ALLOWS_IN_BRACKETS if aside else cues.ALLOWS, rest) is not None

    def _ends_in(self, pattern: str, at: int | None) -> bool:
        return re.search(pattern, self.text[:at][-_REACH:], re.IGNORECASE) is not None


def sentences(prose: Prose) -> list[Sentence]:
    pieces = []
    for position, part in enumerate(prose.parts):
        if isinstance(part, str):
            pieces.append(re.sub("[⟦⟧]", "", part))
        else:
            stop = "." if isinstance(part, Inline) and re.search(r"(?<![.t])\.\s*$", part.latex) else ""
            pieces.append(f"⟦{position}⟧{stop}")
    text = " ".join("".join(pieces).split())
    ends = [each.end() for each in _END.finditer(text)]
    found = (text[a:b].strip() for a, b in zip([0, *ends], [*ends, len(text)], strict=True))
    return [Sentence(each, prose.parts, prose.place) for each in found if each.strip(".,; ")]
