"""`rankproof check` on 120 steps of proofs in optimization and learning: 60 true, and a false twin of each.

    python benchmarks/proof_steps.py [PART_OF_AN_ID ...]
    python benchmarks/proof_steps.py fresh
    python benchmarks/proof_steps.py time    # every third row as a whole process, beside importing sympy

The rows are model-written and model-labelled, and were used while the searches were written. The 40 fresh
pairs were written afterward, and were not.
"""

import json
import resource
import runpy
import statistics
import sys
import time
from collections import Counter
from pathlib import Path

import rankproof


def rows(parts):
    name = "proof-steps-fresh.jsonl" if parts == ["fresh"] else "proof-steps.jsonl"
    found = map(json.loads, Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines())
    return [row for row in found if not parts or any(part in row["id"] for part in parts)]


def outcome(row):
    try:
        result = rankproof.check(row["formula"], row["given"])
    except rankproof.Unreadable as error:
        return "refused", str(error)
    is_known = "known theorem" in result.evidence.detail
    return f"{result.verdict}" + " as a known theorem" * is_known, result.evidence.detail


def main(parts):
    counts, seconds = Counter(), []
    for row in rows(parts):
        start = time.process_time()
        verdict, detail = outcome(row)
        seconds.append(time.process_time() - start)
        counts[f"{'true' if row['truth'] else 'twin'} {verdict}"] += 1
        print(f"{row['id']}: {verdict}, {seconds[-1]:.1f} s. {detail[:80]}", flush=True)
    print(dict(sorted(counts.items())))
    print(f"processor seconds: median {statistics.median(seconds):.1f}, at most {max(seconds):.1f}")
    print(f"most memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB")
    return any(key.startswith(("true refuted", "twin proved")) for key in counts)


if __name__ == "__main__":
    if sys.argv[1:] == ["time"]:
        runpy.run_path(str(Path(__file__).with_name("statements.py")))["timing"](rows([])[::3])
    else:
        sys.exit(main(sys.argv[1:]))
