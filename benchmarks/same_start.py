"""Does today's code take the same first steps as the code that made each long shipped run?

    python benchmarks/same_start.py

It needs the repository's history. Each such run is started twice on this machine, by the code of its own
commit and by today's, and the layers are compared bit for bit. Where they agree, the run's record says so.
That covers the data, the start, the penalty and the optimizer, and not the rule that ends a run.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from rankproof.experiments import provenance, store
from rankproof.experiments.model import SameStart

ROOT = Path(__file__).resolve().parents[1]
CELL = "spwnn/train_cell"
LONG_SECONDS = 100
STEPS = 500  # the self-paced threshold reaches its cap at step 360
# Run by each commit's own code. It prints a digest of the layers for each cell that it reads.
STARTER = """
import hashlib, importlib, json, pathlib, sys, torch
from rankproof.numerics.spwnn import network

tree, steps = pathlib.Path(sys.argv[1]), int(sys.argv[2])
assert network.__file__.startswith(str(tree))
(file,) = (tree / "rankproof").rglob("simulated.py")
train_cell = importlib.import_module(".".join(file.relative_to(tree).with_suffix("").parts)).train_cell
step = network.Network.step

def counted(self, *arguments):
    if self.steps == steps:
        raise StopIteration(b"".join(layer.numpy().tobytes() for layer in self.layers))
    return step(self, *arguments)

network.Network.step = counted
torch.set_num_threads(1)
for arguments in json.load(sys.stdin):
    try:
        train_cell(**arguments)
    except StopIteration as stop:
        print(hashlib.sha256(stop.value).hexdigest())
"""


def starts(commit, runs):
    """For each run, a digest of the layers after the first steps of the commit's code."""
    with tempfile.TemporaryDirectory() as folder:
        archive = subprocess.check_output(["git", "archive", commit, "src", "numerics"], cwd=ROOT)
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        tree = Path(folder) / "src"
        (tree.parent / "numerics").rename(tree / "rankproof" / "numerics")
        return subprocess.check_output(
            [sys.executable, "-c", STARTER, tree, str(STEPS)],
            input=json.dumps([{**run.settings, "seed": run.seed} for run in runs]),
            env=os.environ | {"PYTHONPATH": str(tree)},
            cwd=folder,
            text=True,
        ).split()


def main():
    today = provenance.commit(CELL)
    if today.endswith("+changes"):
        sys.exit("Commit the trainer first: the record names the commit that was compared.")
    by_commit = defaultdict(dict)
    for path in store.RECORDS.glob("*.json"):
        for run in store.read(path):
            if run.function == CELL and run.seconds >= LONG_SECONDS and provenance.is_outdated(run):
                by_commit[run.commit][run.identity] = run
    mark = SameStart(provenance.fingerprint(CELL), today, STEPS)
    for commit, runs in by_commit.items():
        if commit.endswith("+changes"):
            print(f"{commit}: {len(runs)} runs, whose code no commit holds")
            continue
        digests = zip(runs, starts(commit, runs.values()), starts(today, runs.values()), strict=True)
        same = {(commit, identity) for identity, then, now in digests if then == now}
        print(f"{commit}: {len(same)} of {len(runs)} runs start the same", flush=True)
        for path in store.RECORDS.glob("*.json"):
            marked = [
                replace(run, same_start=mark) if (run.commit, run.identity) in same else run
                for run in store.read(path)
            ]
            store.write(path, marked)


if __name__ == "__main__":
    main()
