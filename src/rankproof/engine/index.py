"""The papers' claims with their counterexamples, for commands that cannot wait for the papers to load.

An index is a ``results.json`` that carries a digest of the source it was made from, and is used only with
that source. The package ships one, which ``make verify`` writes. After any edit, a new one grows in the
user's cache.
"""

import contextlib
import hashlib
import os
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path

from ..errors import InputError
from ..io.atomic import write_text
from ..model.claims import Verdict
from ..model.evidence import Evidence, Outcome
from ..results import ClaimResult, Results, read_results
from .catalogue import Catalogue, CatalogueEntry, build_catalogue
from .loading import PACKAGE
from .runner import examine

SHIPPED = PACKAGE / "papers" / "index.json"
_NO_CLAIM_READS = ("cli", "inspection", "report")


def catalogue(files: Sequence[str], patterns: Sequence[str]) -> Catalogue:
    return build_catalogue(
        files, patterns, papers=lambda: [CatalogueEntry(c.about, None) for c in _index().claims]
    )


def counterexamples(catalogue: Catalogue, id: str) -> list[Evidence]:
    """The checks that break a claim. They are run, unless the index has them."""
    entry = catalogue.entries[id]
    if entry.file:
        return _violations(catalogue, entry)
    index = _index()
    (claim,) = (claim for claim in index.claims if claim.id == id)
    if not claim.evidence:
        claim.evidence = _violations(catalogue, entry)
        _keep(index)
    return claim.evidence


def ship() -> None:
    """Write the package's own index, with every counterexample."""
    loaded = build_catalogue()
    index = _listing(loaded)
    for claim in (claim for claim in index.claims if claim.about.expected == Verdict.REFUTED):
        claim.evidence = _violations(loaded, loaded.entries[claim.id])
    write_text(SHIPPED, index.to_json())


def _index() -> Results:
    for path in (SHIPPED, _cached()):
        with contextlib.suppress(InputError, OSError):
            if _source_digest().encode() in path.read_bytes():
                return read_results(path)
    index = _listing(build_catalogue())
    _keep(index)
    return index


def _listing(loaded: Catalogue) -> Results:
    claims = [ClaimResult(entry.about) for entry in loaded.entries.values()]
    return Results(0, claims, environment={"source": _source_digest()})


def _violations(catalogue: Catalogue, entry: CatalogueEntry) -> list[Evidence]:
    (result,) = examine(catalogue, [entry])
    return [replace(item, figures=[]) for item in result.evidence if item.outcome is Outcome.VIOLATED]


def _keep(index: Results) -> None:
    with contextlib.suppress(InputError, OSError):  # without a cache, the commands are only slower
        write_text(_cached(), index.to_json())


def _cached() -> Path:
    """One file for each installation."""
    name = hashlib.sha256(os.fsencode(PACKAGE)).hexdigest()[:16]
    return user_cache_path("rankproof") / f"claims-{name}.json"


@cache
def _source_digest() -> str:
    files = {path.relative_to(PACKAGE).parts: path for path in PACKAGE.rglob("*.py")}
    for name in ("numerics", "theory"):  # a checkout has these two beside src/
        spec = find_spec(f"rankproof.{name}")
        root = Path(spec.origin or "").parent if spec else PACKAGE / name
        files |= {(name, *path.relative_to(root).parts): path for path in root.rglob("*.py")}
    digest = hashlib.sha256()
    for parts in sorted(parts for parts in files if parts[0] not in _NO_CLAIM_READS):
        digest.update(repr(parts).encode() + files[parts].read_bytes().replace(b"\r\n", b"\n"))
    return digest.hexdigest()
