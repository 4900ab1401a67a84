"""A paper: what a reader needs to know about it, beside its claims."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from ..errors import InputError


@dataclass(frozen=True)
class Part:
    """A statement, table or figure of a paper, with the claims that judge it or the reason that none does.

    Args:
        label: What the paper calls it, such as "Lemma 1".
        subject: What it says or shows, in a few words.
        claims: The ids of the claims that judge it.
        note: Why it has no claim, or what its claims leave out.
    """

    label: str
    subject: str
    claims: Sequence[str] = ()
    note: str = ""

    def __post_init__(self) -> None:
        claims = (self.claims,) if isinstance(self.claims, str) else tuple(self.claims)
        if not all(isinstance(text, str) for text in (self.label, self.subject, self.note, *claims)):
            raise InputError(f"the Part {self.label!r} takes text, and claims by their ids")
        if not (claims or self.note.strip()):
            raise InputError(f"the Part {self.label!r} needs its claims, or a note that says why it has none")
        vars(self).update(claims=claims)


@dataclass(frozen=True)
class Paper:
    """The source of a group of claims. Pass it to `claim` as ``paper=``, and the report gives it a section.

    >>> Paper("Cai, Candès and Shen (2010)", name="The SVT paper").id
    'the-svt-paper'

    Args:
        citation: The authors and the title.
        notation: What its symbols mean: prose, with mathematics between dollars.
        caveats: What a reader should know before quoting the verdicts, a sentence or two each.
        order: Ids of its claims in the order for reading. Those that are not listed follow.
        name: What headings call it. The default is the citation.
        id: Names it in ``results.json`` and in file names. The default is made from its name.
        terms: Abbreviations and what they stand for. The report spells each out where it is used.
        symbols: How the report names the inputs of its claims' counterexamples; see `claim`.
        contents: Its `Part`s, from which the report makes a table of what is and is not checked.
    """

    citation: str
    notation: str = ""
    caveats: Sequence[str] = ()
    order: Sequence[str] = ()
    _: KW_ONLY
    name: str = ""
    id: str = ""
    terms: Mapping[str, str] = field(default_factory=dict, hash=False)
    symbols: Mapping[str, str] = field(default_factory=dict, hash=False)
    contents: Sequence[Part] = ()

    def __post_init__(self) -> None:
        lists = {"caveats": self.caveats, "order": self.order}
        lists = {key: (value,) if isinstance(value, str) else tuple(value) for key, value in lists.items()}
        texts = (self.citation, self.notation, self.name, self.id, *lists["caveats"], *lists["order"])
        described = is_glossary(self.terms) and is_glossary(self.symbols)
        if not (described and all(isinstance(text, str) for text in texts) and self.citation.strip()):
            raise InputError("a Paper needs a citation, and all that describes it must be text")
        contents = tuple(self.contents)
        if not all(isinstance(part, Part) for part in contents):
            raise InputError("the contents of a Paper are a list of rankproof.Part")
        name = self.name or self.citation
        id = self.id or "-".join(re.findall(r"\w+", name.lower()))[:60]
        if not re.fullmatch(r"[\w-]+", id):
            raise InputError(f"the id of a Paper consists of letters, digits and hyphens, unlike {id!r}")
        vars(self).update(lists, name=name, id=id, contents=contents)
        vars(self).update(terms=dict(self.terms), symbols=dict(self.symbols))


def is_glossary(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(text, str) for pair in value.items() for text in pair
    )
