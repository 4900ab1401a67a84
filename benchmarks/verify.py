"""CPU time and memory of ``rankproof verify``, and whether its verdicts depend on the seed.

    python benchmarks/verify.py [--seeds N] [--beside PYTHON]

PYTHON is the interpreter of another installation, such as the last release. It runs at the same time, and so
under the same load. Memory is the peak proportional set size of all of a run's processes (Linux).
"""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil


def usage(process: psutil.Process) -> tuple[float, int]:
    """The CPU seconds so far, with those of workers that have ended, and the memory now."""
    seconds, memory = 0.0, 0
    with contextlib.suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                seconds += sum(member.cpu_times()[:4])
                memory += member.memory_full_info().pss
    return seconds, memory


def verify(python: str, seed: int) -> tuple[dict[str, str], float]:
    with tempfile.TemporaryDirectory() as out:
        command = [python, "-m", "rankproof", "verify", "--seed", str(seed), "--jobs", "2", "--out", out]
        process, samples = psutil.Popen(command, cwd=out, stdout=subprocess.DEVNULL), []
        while process.poll() is None:
            samples.append(usage(process))
            time.sleep(0.5)
        claims = json.loads(Path(out, "results.json").read_bytes())["claims"]
    seconds, peak = map(max, zip(*samples, strict=True))
    print(
        f"{python}, seed {seed}: {len(claims)} claims, {seconds:.0f} s of CPU time, {peak / 1e9:.2f} GB, "
        f"exit {process.returncode}",
        flush=True,
    )
    return {claim.get("about", claim)["id"]: claim["verdict"] for claim in claims}, seconds


def main(seeds: int, beside: str | None) -> None:
    verdicts = []
    for seed in range(seeds):
        with ThreadPoolExecutor() as pool:
            ours, *others = pool.map(partial(verify, seed=seed), filter(None, [sys.executable, beside]))
        verdicts.append(ours[0])
        for _, seconds in others:
            print(f"ratio of CPU times: {ours[1] / seconds:.2f}")
    print(f"the same verdicts on {seeds} seeds: {all(found == verdicts[0] for found in verdicts)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=3)
    parser.add_argument("--beside", metavar="PYTHON")
    main(**vars(parser.parse_args()))
