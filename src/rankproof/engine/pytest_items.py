"""A claim as a pytest item. It runs in a worker and gets its verdict as under ``rankproof verify``."""

import os
from pathlib import Path
from typing import Any

import pytest

from ..errors import InputError
from ..model.claims import REGISTRY
from ..results import ClaimResult
from ..summary import explain, headline
from ..verdicts import settle
from .catalogue import Catalogue, build_catalogue
from .loading import declared_in, is_builtin
from .runner import examine

_SOURCES = pytest.StashKey[dict[Path, None]]()
_CATALOGUES = pytest.StashKey[dict[tuple[str, ...], Catalogue]]()
_EXAMINED = pytest.StashKey[dict[tuple[str | None, str], ClaimResult]]()


def items_of(collector: pytest.Collector, names: dict[str, Any], name: str) -> list["ClaimItem"]:
    """A module's claims, all at once: when pytest comes to the first of its `names` that holds any."""
    claims = declared_in(names)
    holders = (key for key, value in names.items() if key == REGISTRY or any(value is c for c in claims))
    return [
        ClaimItem.from_parent(
            collector,
            name=claim.about.id,
            source=Path(claim.about.file) if is_builtin(claim.about.file) else collector.path,
            line=claim.about.line,
        )
        for claim in (claims if next(holders, None) == name else [])
    ]


class ClaimItem(pytest.Item):
    def __init__(self, *, source: Path, line: int, **node: Any) -> None:
        super().__init__(**node)
        self.source, self.line = source, line
        # Kept before -k deselects any: a claim may use one from another file of the run.
        self.config.stash.setdefault(_SOURCES, {})[source] = None

    def runtest(self) -> None:
        try:
            result = self._result()
        except InputError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        if not result.as_expected:
            pytest.fail("\n  ".join([headline(result), *explain(result)]), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.source, self.line - 1, f"claim {self.name}"

    def _result(self) -> ClaimResult:
        sources = [] if is_builtin(self.source) else self.config.stash[_SOURCES]
        files = tuple(str(source) for source in sources if not is_builtin(source))
        catalogues = self.config.stash.setdefault(_CATALOGUES, {})
        if files not in catalogues:
            catalogues[files] = build_catalogue(files)
        entries = catalogues[files].with_uses([self.name])
        examined = self.config.stash.setdefault(_EXAMINED, {})
        for entry in entries:
            if (key := (entry.file, entry.about.id)) not in examined:
                (examined[key],) = examine(
                    catalogues[files], [entry], seed=int(os.environ.get("RANKPROOF_SEED", 0))
                )
        results = [examined[entry.file, entry.about.id] for entry in entries]
        settle(results)
        return next(result for result in results if result.id == self.name)
