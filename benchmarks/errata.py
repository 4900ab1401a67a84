"""`rankproof.check` on slips with their corrections: is the slip caught, and is its correction offered?

    python benchmarks/errata.py [reported | fresh] [ID ...]

`reported` has 30 errata that readers of public notes and books reported, restated in other symbols. They were
used while the repairs were written. `fresh` has 30 slips that were written afterward. All rows
are model-labelled. A slip is caught if it is refuted, or is refused for its shapes or as defined nowhere.
"""

import json
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import rankproof
from rankproof.deciding.repairs import is_slip

FILES = {"reported": "errata.jsonl", "fresh": "errata-fresh.jsonl"}


def tried(formula, given):
    """The verdict, and what has the repairs."""
    try:
        result = rankproof.check(formula, given)
    except rankproof.Unreadable as error:
        return "ill-formed" if is_slip(error) else "refused", error
    return str(result.verdict), result


def place_of(row, repairs):
    """Of the correction among the repairs, from 1, or else 0. It may be spelled in another way."""
    right = rankproof.Statement(row["right"], row["given"])
    same = (rankproof.Statement(repair, row["given"]).latex == right.latex for repair in repairs)
    return next((place for place, is_same in enumerate(same, 1) if is_same), 0)


def main(name="reported", *ids):
    lines = Path(__file__).with_name(FILES[name]).read_text(encoding="utf-8").splitlines()
    rows = [row for row in map(json.loads, lines) if row["id"] in ids or not ids]
    counts, seconds = Counter(), []
    for row in rows:
        wrong, answer = tried(row["wrong"], row["given"])
        start = time.process_time()
        repairs = answer.repairs
        spent = time.process_time() - start
        right, _ = tried(row["right"], row["given"])
        is_caught = wrong in ("refuted", "ill-formed") and right in ("proved", "supported")
        place = place_of(row, repairs) if is_caught else 0
        counts.update(caught=is_caught, among=place > 0, first=place == 1)
        seconds += [spent] if is_caught else []
        print(
            f"{row['id']} ({row['edit']}): {wrong}, and the correction is {right}. "
            f"It is repair {place or 'none'} of {len(repairs)}, in {spent:.1f} s",
            flush=True,
        )
    print(f"Of {len(rows)}, {counts['caught']} are caught while their correction holds.")
    print(f"The correction is among the repairs of {counts['among']}, and is the first of {counts['first']}.")
    if seconds:
        print(f"Repairs took a median of {statistics.median(seconds):.1f} s, and up to {max(seconds):.1f} s.")


if __name__ == "__main__":
    main(*sys.argv[1:])
