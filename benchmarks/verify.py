"""Processor time and memory of ``rankproof verify``, and whether its verdicts depend on the seed.

    python benchmarks/verify.py papers [--seeds N] [--jobs N] [--beside PYTHON]
    python benchmarks/verify.py displays [--seeds N] [--jobs N] [--beside PYTHON]

`displays` verifies a manuscript of the proved rows of statements.jsonl, and then rechecks its results.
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
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import psutil

UNPROVED = ("determinant-submodular", "order-schur-product")


def manuscript() -> str:
    lines = Path(__file__).with_name("statements.jsonl").read_text(encoding="utf-8").splitlines()
    displays = []
    for row in (row for row in map(json.loads, lines) if row["truth"] and row["id"] not in UNPROVED):
        marks = "".join(f"% rankproof: {line}\n" for line in row["given"]) or "% rankproof:\n"
        displays.append(
            f"{marks}\\begin{{equation}}\\label{{{row['id']}}}\n{row['formula']}\n\\end{{equation}}\n"
        )
    return "\\documentclass{article}\n\\begin{document}\n" + "\n".join(displays) + "\\end{document}\n"


def usage(process: psutil.Process) -> tuple[float, int]:
    """The processor seconds so far, with those of workers that have ended, and the memory now."""
    seconds, memory = 0.0, 0
    with contextlib.suppress(psutil.Error):
        for member in (process, *process.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                seconds += sum(member.cpu_times()[:4])
                memory += member.memory_full_info().pss
    return seconds, memory


def measured(python: str, folder: str, *arguments: str) -> float:
    process = psutil.Popen([python, "-m", "rankproof", *arguments], cwd=folder, stdout=subprocess.DEVNULL)
    samples = []
    while process.poll() is None:
        samples.append(usage(process))
        time.sleep(0.25)
    # The fork server is not waited for, so the last sample may lack its time, which no longer grows.
    seconds, peak = map(max, zip(*samples, strict=True))
    print(
        f"{python} {arguments[0]}: {seconds:.1f} s, {peak / 1e9:.2f} GB, exit {process.returncode}",
        flush=True,
    )
    return seconds


def run(python: str, subject: str, seed: int, jobs: int) -> tuple[dict[str, str], list[float]]:
    """The verdicts, and the seconds of each command."""
    with tempfile.TemporaryDirectory() as folder:
        options = ["--seed", str(seed), "--jobs", str(jobs), "--out", "out"]
        if subject == "papers":
            seconds = [measured(python, folder, "verify", *options)]
        else:
            Path(folder, "displays.tex").write_text(manuscript(), encoding="utf-8")
            seconds = [
                measured(python, folder, "verify", "displays.tex", *options),
                measured(python, folder, "recheck", "out/results.json", "--jobs", str(jobs)),
            ]
        claims = json.loads(Path(folder, "out", "results.json").read_bytes())["claims"]
    verdicts = {claim.get("about", claim)["id"]: claim["verdict"] for claim in claims}
    print(f"{python}, seed {seed}: {dict(Counter(verdicts.values()))}", flush=True)
    return verdicts, seconds


def main(subject: str, seeds: int, jobs: int, beside: str | None) -> None:
    verdicts = []
    for seed in range(seeds):
        with ThreadPoolExecutor() as pool:
            one = partial(run, subject=subject, seed=seed, jobs=jobs)
            ours, *others = pool.map(one, filter(None, [sys.executable, beside]))
        verdicts.append(ours[0])
        for _, seconds in others:
            ratios = (f"{a / b:.2f}" for a, b in zip(ours[1], seconds, strict=True))
            print(f"ratios of processor times: {', '.join(ratios)}")
    print(f"the same verdicts on {seeds} seeds: {all(found == verdicts[0] for found in verdicts)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("subject", choices=["papers", "displays"])
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--beside", metavar="PYTHON")
    main(**vars(parser.parse_args()))
