"""An audit's steps, each beside its place in the manuscript and in its author's notation."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from ..auditing.findings import Audit, Status, Step
from ..manuscripts import blocks
from ..manuscripts.respelling import Respelled, respelled

ALARMS = (Status.SUSPECT, Status.REFUTED)


@dataclass(frozen=True)
class Entry:
    judged: Step
    source: blocks.Step
    display: blocks.Equations

    @property
    def written(self) -> str:
        return " ".join(self.source.written).strip() or self.source.formula

    @cached_property
    def repairs(self) -> list[Respelled]:
        return [respelled(each, self.written, self.display.shorthands) for each in self.judged.repairs]


class Review:
    """`only` is the one file whose steps were judged, if there is one."""

    def __init__(self, outline: blocks.Outline, audit: Audit, only: str | None = None) -> None:
        sources = [(step, display) for display in outline.displays for step in display.steps]
        self.outline, self.only = outline, only
        self.entries = [Entry(step, *sources[step.position]) for step in audit.steps]
        self.alarms = [entry for entry in self.entries if entry.judged.status in ALARMS]
        self.counts: Counter[Status] = audit.counts

    @property
    def summary(self) -> str:
        """Such as “12 steps: 1 suspect, 7 follow, 4 open.”"""
        total = len(self.entries)
        if not total:
            return f"0 steps: no display of {self.only or self.outline.files[0]} has a relation sign."
        told = [
            f"{self.counts[status]:,} {self._verb(status)}"
            for status in (*ALARMS, *(each for each in Status if each not in ALARMS))
            if self.counts[status] or status is Status.SUSPECT
        ]
        return f"{total:,} step{'' if total == 1 else 's'}: {', '.join(told)}."

    def _verb(self, status: Status) -> str:
        return "follow" if status is Status.FOLLOWS and self.counts[status] != 1 else status.value


def printable(text: str) -> str:
    """Without what a terminal would obey, XML forbids or UTF-8 cannot hold."""
    return re.sub(r"[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "�", text)
