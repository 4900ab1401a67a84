"""Ids that differ only in what no reader can see are one id."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rankproof.numerics.completion.ratings.data import Codes, id_text

Ids = NDArray[np.object_]

# The soft hyphen, spaces of no width, and marks of direction. Joiners stay: they change how words look.
_INVISIBLE = dict.fromkeys([0xAD, 0x200B, 0x200E, 0x200F, *range(0x202A, 0x202F), 0x2060, 0xFEFF])


def as_seen(text: str) -> str:
    """An id with one plain space for each run of spaces of any kind, and nothing invisible.

    >>> as_seen("Toy\\u00a0 Story\\u200b")
    'Toy Story'
    """
    visible = " ".join(text.translate(_INVISIBLE).split())
    return text if visible in (text, "") else id_text(visible)


def merge_alike(codes: Codes, ids: Ids) -> tuple[Codes, Ids]:
    """The result of `encode_ids`, with one code for ids that look the same."""
    merged, texts = pd.factorize(np.array([as_seen(text) for text in ids], dtype=object))
    return merged.astype(np.int32)[codes], np.asarray(texts, dtype=object)


def positions(known: Ids, ids: Ids) -> Codes:
    """Each id's place among the known ones, or −1. Its own spelling goes before one that looks the same."""
    found = pd.Index(known, dtype=object).get_indexer(ids)
    if (unseen := np.flatnonzero(found < 0)).size:
        places = {as_seen(text): place for place, text in enumerate(known)}
        found[unseen] = [places.get(as_seen(text), -1) for text in ids[unseen]]
    return found
