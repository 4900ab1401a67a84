"""Where a long term may break on a narrow screen: between factors, and failing that inside brackets.

Browsers break no line inside a ``<math>`` element, so a term is cut into several. They stand in nested spans,
and a span wraps only if it is wider than the line. The outermost breaks are therefore taken first.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from xml.etree.ElementTree import Element

from rankproof.typeset.mathml import is_tall, letter_count, tex_classes

BREAK = "<wbr/>"  # Firefox breaks no line between two formulas unless told that it may
_FITS = 16  # letters that a phone's line holds, however wide they are
_SHORTEST = 4  # letters in a piece
_TALL = "2.2em"  # a bracket around a fraction or a sum


def wrapped(term: list[Element], typeset: Callable[[list[Element]], str]) -> str:
    """The markup of a term, with each piece set by `typeset`."""
    if letter_count(term) <= _FITS:
        return typeset(term)
    nodes = list(_unpacked(term))
    return _nested(nodes, list(_costs(nodes)), typeset)


def _nested(nodes: list[Element], costs: list[int | None], typeset: Callable[[list[Element]], str]) -> str:
    roomy = {
        place: cost
        for place, cost in enumerate(costs)
        if cost is not None and min(letter_count(nodes[:place]), letter_count(nodes[place:])) >= _SHORTEST
    }
    if letter_count(nodes) <= _FITS or not roomy:
        return typeset(nodes)
    cuts = [0, *(place for place, cost in roomy.items() if cost == min(roomy.values())), len(nodes)]
    pieces = (_nested(nodes[start:end], costs[start:end], typeset) for start, end in pairwise(cuts))
    return f'<span class="term">{BREAK.join(pieces)}</span>'


def _costs(nodes: Sequence[Element]) -> Iterator[int | None]:
    """How bad a break before each node is. None forbids it."""
    depth, previous = 0, "open"
    for kind in tex_classes(nodes):
        if previous in ("open", "binary", "relation", "function") or kind in ("close", "space", "gap"):
            yield None
        elif kind in ("binary", "relation") or previous in ("punctuation", "gap"):
            yield 2 * depth
        elif previous in ("close", "space") or kind in ("large", "function"):
            yield None if kind == "punctuation" else 2 * depth + 1
        else:
            yield None
        depth += (kind == "open") - (kind == "close" and depth > 0)
        previous = kind


def _unpacked(nodes: Sequence[Element]) -> Iterator[Element]:
    r"""The nodes, with each long ``\left … \right`` opened up. Its scripts move to the closing bracket."""
    for node in nodes:
        group = node[0] if node.tag in ("msub", "msup", "msubsup") else node
        fenced = group.tag == "mrow" and len(group) > 2 and group[0].get("fence") and group[-1].get("fence")
        if not fenced or letter_count([group]) <= _FITS or group.find(".//mtable") is not None:
            yield node
            continue
        opening, *inside, closing = group
        if is_tall(group):  # apart from what they enclose, brackets cannot take its height
            for bracket in (opening, closing):
                bracket.attrib.update(minsize=_TALL, maxsize=_TALL)
        if group is not node:
            node[0], closing = closing, node
        yield from (opening, *_unpacked(inside), closing)
