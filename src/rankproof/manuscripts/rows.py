"""Take apart a row of a display, outside its brackets."""

import re
from collections.abc import Iterator
from itertools import accumulate

from .formulas import Item, Items

QUAD = r"\quad"
PUNCTUATION = (",", ".", ";")
OPENING, CLOSING = ("(", "[", r"\{", r"\langle"), (")", "]", r"\}", r"\rangle")


def sides_of(chain: Items) -> list[Items]:
    return split(chain, *{item.head for item in chain if item.is_relation})


def depths(items: Items) -> Iterator[tuple[Item, int]]:
    """Each item with the number of brackets that are open before it."""
    steps = ((item.text in OPENING) - (item.text in CLOSING) for item in items)
    return zip(items, accumulate(steps, initial=0), strict=False)


def split(items: Items, *separators: str, anywhere: bool = False) -> list[Items]:
    parts: list[Items] = [[]]
    for item, depth in depths(items):
        if item.head in separators and (anywhere or depth <= 0):
            parts.append([])
        else:
            parts[-1].append(item)
    return parts


def bare(items: Items) -> Items:
    return [item for item in items if item.text not in (QUAD, "&")]


def trimmed(items: Items) -> Items:
    items = bare(items)
    while items and (items[-1].text in PUNCTUATION or re.fullmatch(r"\\text\{[\s.,;]*\}", items[-1].text)):
        items = items[:-1]
    return items


def unbracketed(items: Items) -> Items:
    inner = [item for item in trimmed(items) if item.text not in (r"\left", r"\right")]
    enclosed = len(inner) > 2 and all(depth for _, depth in list(depths(inner))[1:])
    return inner[1:-1] if enclosed and inner[0].text in "([" else trimmed(items)


def states(items: Items) -> bool:
    return any(item.is_relation or item.text in (r"\in", r"\sim") for item in items)
