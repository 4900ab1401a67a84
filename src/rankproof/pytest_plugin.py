"""Collect the claims of a file that pytest is given, each as a test named by its id.

pytest loads this module in every project where rankproof is installed. It adds no options and imports nothing
more until a collected module declares a claim.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pytest

_REGISTRY = "__rankproof_claims__"  # rankproof.claims.REGISTRY, spelled out to avoid the import


def pytest_pycollect_makeitem(
    collector: pytest.Collector, name: str, obj: object
) -> Sequence[pytest.Item] | None:
    if name != _REGISTRY or not isinstance(obj, list):
        return None
    from .engine.pytest_items import ClaimItem

    claims: list[Any] = obj
    return [
        ClaimItem.from_parent(
            collector, name=claim.about.id, source=Path(claim.about.file), line=claim.about.line
        )
        for claim in claims
    ]
