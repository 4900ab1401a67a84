"""``make proofs`` and ``make accept``: compile the Coq sources, and pair their theorems with the claims."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from ..checks import coq
from ..checks.base import Context, Mismatch
from ..checks.coq import ACCEPTED, RECORD, Accepted, CoqGoal, CoqProof, InCoq
from ..errors import InputError
from ..io.atomic import write_text
from ..theory.classical import LIBRARY
from ..theory.goals import identifier, proved_in_coq
from ..theory.goals.files import module
from ..theory.terms import Proposition
from .compiling import compile_afresh, compile_in, goal_of
from .loading import load


def proofs() -> dict[str, InCoq]:
    """The check of each claim of the papers that cites Coq, by the claim's id."""
    claims = [claim for claim in load(None) if not claim.about.empirical]
    yielded = {c.about.id: c.function(**c.changed({})[1]) or () for c in claims}
    return {id: check for id, checks in yielded.items() for check in checks if isinstance(check, InCoq)}


def accept(cited: dict[str, InCoq], ids: Sequence[str]) -> None:
    """Store that the theorems of these claims say the whole of them, as both now stand."""
    checks = {id: check for id, check in cited.items() if isinstance(check, CoqProof)}
    if unknown := [id for id in ids if id not in checks]:
        raise InputError(f"no claim that names its theorems in Coq is called {', '.join(unknown)}")
    path = coq.FOLDER / "accepted.json"
    pairs = {id: pair for id, pair in ACCEPTED.read(path).claims.items() if id in checks}
    for id in ids:
        record = checks[id].record()
        pairs[id] = pair = checks[id].pairing(record)
        theorems = [record.theorems[name].statement for name in pair.theorems]
        print(f"Accepted {id}: {pair.title}", pair.statement, pair.hypotheses, *theorems, "", sep="\n")
    for paper in dict.fromkeys(checks[id].about.paper for id in ids):
        if paper:
            print(f"In the notation: {paper.notation}\n")
    write_text(path, coq.stored(ACCEPTED, Accepted(dict(sorted(pairs.items())))))


def _report(checks: Iterable[InCoq]) -> int:
    found = {check.about.id: check.run(Context()) for check in checks}
    lapsed = [f"{id}: {evidence.detail}" for id, evidence in found.items() if not evidence.theorem]
    print(
        *lapsed, f"Coq proves {len(found) - len(lapsed)} of the {len(found)} claims that cite it.", sep="\n"
    )
    return 1 if lapsed else 0


def _statements(checks: dict[str, InCoq]) -> dict[str, Proposition]:
    """All that may have a generated goal."""
    return {**LIBRARY, **{id: check.statement for id, check in checks.items() if isinstance(check, CoqGoal)}}


def _show_unproved(checks: dict[str, InCoq]) -> None:
    """Each goal that Coq has not proved, and the line with which its proof starts."""
    statements = _statements(checks)
    for title in statements:
        if checks[title].run(Context()).theorem if title in checks else proved_in_coq(title):
            continue
        try:
            found, name = goal_of(statements, title), identifier(title)
            home = module(found, is_claim=title in checks)
            print(f"(* {title}\n  {found.text} *)\nFact {name} : {home}.{name}.\n")
        except InputError as error:
            print(f"(* {error} *)\n")


def main(arguments: Sequence[str]) -> int:
    """``compile`` and perhaps a folder for the build, ``accept`` and the ids of claims, or ``goals``."""
    command, *rest = arguments
    if command == "goals":
        _show_unproved(proofs())
        return 0
    try:
        checks = proofs()
        if command == "compile":
            known = _statements(checks)
            record = (
                compile_in(Path(rest[0]), coq.FOLDER, known) if rest else compile_afresh(coq.FOLDER, known)
            )
            write_text(coq.FOLDER / "record.json", coq.stored(RECORD, record))
        if command == "accept":
            accept(checks, rest)
    except (InputError, Mismatch) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    status = _report(checks.values())
    print(f"{sum(map(proved_in_coq, LIBRARY))} of {len(LIBRARY)} classical theorems are proved in Coq")
    return status


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
