"""A paper: what a reader needs to know about it, beside its claims."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from ..errors import InputError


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

    def __post_init__(self) -> None:
        lists = {"caveats": self.caveats, "order": self.order}
        lists = {key: (value,) if isinstance(value, str) else tuple(value) for key, value in lists.items()}
        texts = (self.citation, self.notation, self.name, self.id, *lists["caveats"], *lists["order"])
        described = is_glossary(self.terms) and is_glossary(self.symbols)
        if not (described and all(isinstance(text, str) for text in texts) and self.citation.strip()):
            raise InputError("a Paper needs a citation, and all that describes it must be text")
        name = self.name or self.citation
        id = self.id or "-".join(re.findall(r"\w+", name.lower()))[:60]
        if not re.fullmatch(r"[\w-]+", id):
            raise InputError(f"the id of a Paper consists of letters, digits and hyphens, unlike {id!r}")
        vars(self).update(lists, name=name, id=id, terms=dict(self.terms), symbols=dict(self.symbols))


def is_glossary(value: object) -> bool:
    return isinstance(value, Mapping) and all(
        isinstance(text, str) for pair in value.items() for text in pair
    )
