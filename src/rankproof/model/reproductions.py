"""How a table of a paper came out when its experiment was repeated. This is plain data for every view."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum


class Answer(StrEnum):
    """Was the table reproduced?"""

    YES = "yes"
    PARTLY = "partly"
    NO = "no"
    UNKNOWN = "unknown"  # the runs that would tell are missing


@dataclass(frozen=True)
class Entry:
    """One published value and our mean over `seeds`. `measured` is None if no run gave a value.

    `agrees` is None without a measured value. `marks` are keys of the reproduction's `legend`.
    """

    published: float
    measured: float | None = None
    seeds: int = 0
    agrees: bool | None = None
    marks: Sequence[str] = ()


@dataclass(frozen=True)
class Panel:
    """A block of the table, such as one depth. ``entries[row][column]`` follows the two lists of labels."""

    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    entries: Sequence[Sequence[Entry]]


@dataclass(frozen=True)
class Reproduction:
    """A published table beside our runs. All text is plain Unicode.

    Attributes:
        name: What ``rankproof reproduce`` calls the experiment, such as "table2".
        title: The table's number and subject.
        answer: The verdict in one word.
        summary: The verdict in a sentence or two, with its counts.
        measure: What the numbers are, and when two of them agree.
        ran: What was really run, in sentences.
        caveats: What a reader must know before trusting the answer.
        legend: Mark → its meaning, such as "†" → "a run was cut short".
        panels: The values.
        claims: The ids of the claims that rest on these runs.
    """

    name: str
    title: str
    answer: Answer
    summary: str
    measure: str
    ran: Sequence[str]
    caveats: Sequence[str]
    legend: dict[str, str]
    panels: Sequence[Panel]
    claims: Sequence[str] = ()
