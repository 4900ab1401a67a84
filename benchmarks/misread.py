"""`rankproof check` on 100 formulas whose notation invites a wrong reading, or whose counterexamples hide.

    python benchmarks/misread.py [KIND ...]

A row says what is right: `refuted`; `not-refuted`, as it is true; `not-holding`, as it is false; or
`not-proved`. A refusal is no verdict, so it is wrong only where a refutation is due. The rows are
model-written and model-labelled, and were used while the reader was written.
"""

import json
import sys
from collections import Counter
from pathlib import Path

import rankproof

LINES = Path(__file__).with_name("misread.jsonl").read_text(encoding="utf-8").splitlines()
ROWS = list(map(json.loads, LINES))
HOLDING = ("proved", "supported")


def outcome(row):
    """The verdict or "refused", and the grounds."""
    try:
        result = rankproof.check(row["formula"], row["given"])
    except rankproof.Unreadable as error:
        return "refused", str(error)
    return str(result.verdict), result.evidence.detail


def is_right(row, verdict):
    wrong = {"not-refuted": ("refuted",), "not-holding": HOLDING, "not-proved": ("proved",)}
    return verdict == "refuted" if row["right"] == "refuted" else verdict not in wrong[row["right"]]


def main(*kinds):
    counts, wrong = Counter(), 0
    for row in (row for row in ROWS if row["kind"] in kinds or not kinds):
        verdict, grounds = outcome(row)
        counts[row["right"] + (", refusable" if row.get("refusable") else ""), verdict] += 1
        wrong += not is_right(row, verdict)
        mark = "" if is_right(row, verdict) else "WRONG "
        print(f"{mark}{row['kind']}, {row['right']}: {verdict}. {grounds[:110]}", flush=True)
    for (right, verdict), count in sorted(counts.items()):
        print(f"{count:4} {right}: {verdict}")
    print(f"{wrong} wrong")
    return wrong


if __name__ == "__main__":
    sys.exit(bool(main(*sys.argv[1:])))
