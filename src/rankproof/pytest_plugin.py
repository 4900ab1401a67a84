"""Collect the claims of a file that pytest is given, each as a test named by its id.

pytest loads this module in every project where rankproof is installed. It adds no options and imports nothing
more until a collected module declares a claim.
"""

from collections.abc import Sequence

import pytest

_REGISTRY = "__rankproof_claims__"  # rankproof.model.claims.REGISTRY, spelled out to avoid the import


def pytest_pycollect_makeitem(
    collector: pytest.Collector, name: str, obj: object
) -> Sequence[pytest.Item] | None:
    names = vars(collector.obj) if isinstance(collector, pytest.Module) else {}
    listed = name == _REGISTRY and isinstance(obj, list)
    if not names or not (listed or type(obj).__module__ == "rankproof.model.claims"):
        return None
    from .engine.pytest_items import items_of

    return items_of(collector, names, name)
