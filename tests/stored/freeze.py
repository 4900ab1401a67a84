"""Writes one file of each stored format into the current folder, which must hold a `draft.py` of claims.

Run it with each release, in a new folder that is named after the release.
"""

import gzip
import json
import pickle
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

import rankproof
from rankproof.io.ratings.models import save_model
from rankproof.numerics import LowRankImputer, RatingCompleter


def run(folder, command):
    subprocess.run([sys.executable, "-m", "rankproof", *command.split()], cwd=folder, check=True)


def keep(source, name):
    Path(name).parent.mkdir(exist_ok=True)
    shutil.copy(source, name)


def write_estimators(rng):
    exact = rng.normal(size=(40, 2)) @ rng.normal(size=(2, 6))
    expected = {}
    for name, table in {"exact": exact, "noisy": exact + 0.2 * rng.normal(size=exact.shape)}.items():
        table = np.where(rng.random(table.shape) < 0.1, np.nan, table)
        imputer = LowRankImputer().fit(table[:34])
        Path(f"imputer-{name}.pickle").write_bytes(pickle.dumps(imputer))
        filled = imputer.transform(table[34:]).tolist()
        expected[name] = {"rows": np.where(np.isnan(table), None, table)[34:].tolist(), "filled": filled}
    truth = 3 + rng.normal(size=(30, 2)) @ rng.normal(size=(2, 20)) / 2
    pairs = rng.permutation(np.argwhere(np.isfinite(truth)))
    model = RatingCompleter().fit(pairs[:400], truth[tuple(pairs[:400].T)] + 0.1 * rng.normal(size=400))
    Path("completer.pickle").write_bytes(pickle.dumps(model))
    save_model(model, "ratings.model")
    asked = [*pairs[400:410].tolist(), [99, 0]]
    expected["ratings"] = {"pairs": asked, "predicted": model.predict(asked).tolist()}
    Path("expected.json").write_text(json.dumps(expected) + "\n")


def write_outputs(rng, work):
    shutil.copy("draft.py", work)
    run(work, "verify draft.py --jobs 1 --out report")
    for name in ("results.json", ".rankproof-files.json"):
        keep(work / "report" / name, f"report/{name}")
    layers = {"0.weight": rng.normal(size=(4, 3)), "2.weight": rng.normal(size=(2, 4))}
    np.savez(work / "network.npz", **layers)
    run(work, "inspect network.npz --keep 0.5 --activation relu --out inspected")
    keep(work / "inspected" / "inspection.json", "inspection.json")
    run(work, "reproduce table2 --depth 1 --rank 5 --method nuclear --seed 7 --jobs 1 --out runs")
    for path in (work / "runs").glob("*/[!.]*.json"):
        keep(path, f"runs/{path.name}")


def write_certificates():
    """The kernel's certificate of each statement of the benchmarks that is proved."""
    proved = []
    for name in ("statements.jsonl", "statements-held-out.jsonl"):
        lines = (
            (Path(__file__).resolve().parents[2] / "benchmarks" / name)
            .read_text(encoding="utf-8")
            .splitlines()
        )
        for row in (row for row in map(json.loads, lines) if row["truth"]):
            if certificate := rankproof.check(row["formula"], row["given"]).evidence.certificate:
                proved.append({key: row[key] for key in ("id", "formula", "given")} | {"proof": certificate})
    Path("certificates.json.gz").write_bytes(gzip.compress(json.dumps(proved).encode(), mtime=0))


if __name__ == "__main__":
    write_estimators(np.random.default_rng(0))
    with tempfile.TemporaryDirectory() as folder:
        write_outputs(np.random.default_rng(0), Path(folder))
    write_certificates()
