"""Time and memory of ``rankproof verify``, and whether its verdicts depend on the seed or on ``--jobs``.

    python benchmarks/verify.py [SEEDS]

Memory is the peak over time of the proportional set size of all its processes (Linux).
"""

import contextlib
import json
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil


def memory(process: psutil.Process) -> int:
    total = 0
    with contextlib.suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += member.memory_full_info().pss
    return total


def verify(seed: int, jobs: int) -> tuple[list[dict], float, int]:
    with tempfile.TemporaryDirectory() as out:
        command = ["-m", "rankproof", "verify", "--seed", str(seed), "--jobs", str(jobs), "--out", out]
        start, peak = time.perf_counter(), 0
        with tempfile.TemporaryFile("w+") as log:
            process = psutil.Popen([sys.executable, *command], stdout=log, stderr=subprocess.DEVNULL)
            while process.poll() is None:
                peak = max(peak, memory(process))
                time.sleep(0.5)
            seconds = time.perf_counter() - start
            print(
                f"seed {seed}, {jobs} jobs: {seconds:.0f} s, {peak / 1e9:.2f} GB, exit {process.returncode}"
            )
            if process.returncode:
                log.seek(0)
                print(log.read())
        sys.stdout.flush()
        return json.loads(Path(out, "results.json").read_bytes())["claims"], seconds, peak


def main(seeds: int) -> None:
    runs = [verify(seed, jobs=2) for seed in range(seeds)]
    verdicts = {tuple((claim["id"], claim["verdict"]) for claim in claims) for claims, _, _ in runs}
    times = [seconds for _, seconds, _ in runs]
    print(f"time: median {statistics.median(times):.0f} s, at most {max(times):.0f} s (target 120 s)")
    print(f"memory: at most {max(peak for *_, peak in runs) / 1e9:.2f} GB (target 2 GB)")
    print(f"the same verdicts on {seeds} seeds: {len(verdicts) == 1}")
    print(f"the same results with one job: {verify(0, jobs=1)[0] == runs[0][0]}")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 10)
