"""`rankproof check` on 145 statements: 65 true, a false twin of each, and 15 hard false ones.

    python benchmarks/statements.py verdicts [SEEDS]    # the false ones at seed 0, the true ones at each seed
    python benchmarks/statements.py held-out            # 65 other true ones, and their twins
    python benchmarks/statements.py time                # each as a whole process, beside importing sympy

The statements are model-written and model-labelled. The 145 were used while the searches were written,
and the held-out ones were not.
"""

import json
import os
import statistics
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path


def read(name):
    return [
        json.loads(line) for line in Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    ]


STATEMENTS = read("statements.jsonl")


def held_out():
    verdicts(statements=read("statements-held-out.jsonl"))


def verdicts(seeds="1", statements=STATEMENTS):
    import rankproof

    for seed in range(int(seeds)):
        counts = Counter()
        for each in (each for each in statements if each["truth"] or not seed):
            result = rankproof.check(each["formula"], each["given"], seed=seed)
            group = "true" if each["truth"] else "twin" if "twin" in each else "hard"
            is_known = "known theorem" in result.evidence.detail
            counts[f"{group} {result.verdict}" + " as a known theorem" * is_known] += 1
            if result.verdict != ("proved" if each["truth"] else "refuted") or (is_known and not seed):
                print(f"  {each['id']}: {result.verdict}. {result.evidence.detail[:90]}", flush=True)
        print(f"seed {seed}: {dict(sorted(counts.items()))}", flush=True)


def measured(*arguments):
    """Seconds on the clock and on the processor, and megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    usage = os.wait4(process.pid, 0)[2]
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def timing(statements=STATEMENTS):
    checks, imports = [], []
    for position, each in enumerate(statements):
        given = [f"--given={line}" for line in each["given"]]
        checks.append(measured("-m", "rankproof", "check", each["formula"], *given))
        imports += [measured("-c", "import sympy, numpy")] if position % 5 == 0 else []
    for column, name in enumerate(("seconds", "processor seconds", "megabytes")):
        ours, theirs = ([row[column] for row in rows] for rows in (checks, imports))
        median, beside = statistics.median(ours), statistics.median(theirs)
        print(
            f"{name}: median {median:.2f}, {median / beside:.2f} times {beside:.2f}; at most {max(ours):.1f}"
        )


if __name__ == "__main__":
    {"verdicts": verdicts, "held-out": held_out, "time": timing}[sys.argv[1]](*sys.argv[2:])
