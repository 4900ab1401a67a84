"""A cheap experiment for the tests of the core. Its cells leave a mark in `data_dir` whenever they start."""

import os
import time

import numpy as np

from rankproof.experiments.model import Cell, Experiment
from rankproof.figures import Plot, Series, Table


def measure(*, depth, method, protocol, seed, data_dir):
    (data_dir / f"start-{depth}-{method}-{seed}-{os.getpid()}-{time.time_ns()}").touch()
    while (data_dir / f"hold-{depth}-{method}").exists():
        time.sleep(0.02)
    if (data_dir / f"crash-{depth}-{method}").exists():
        raise KeyError("a bug")
    if (data_dir / f"die-{depth}-{method}").exists():
        os._exit(1)
    if (depth, method) == (3, "=wild"):
        raise FloatingPointError("the loss overflowed at step 12")
    error = np.random.default_rng([depth, seed]).random() * {"fast": 1, "slow": 2}[protocol]
    return {"error": np.float32(error), "curve": np.array([1.0, np.inf])}


def grid(protocol):
    for depth in (1, 2, 3):
        for method in ("tame", "=wild"):
            if (depth, method) != (2, "=wild"):
                settings = {"depth": depth, "method": method, "protocol": protocol}
                yield Cell(measure, settings, quick=depth == 1, optional=(depth, method) == (3, "tame"))


def views(runs):
    header = ["depth", "method", "protocol", "seed", "error", "status", "commit"]
    rows = [
        [run["depth"], run["method"], run["protocol"], run.seed, run.get("error"), run.status, run.commit]
        for run in runs
    ]
    done = [run for run in runs if run.ok]
    series = Series("error", [run["depth"] for run in done], [run["error"] for run in done], "points")
    return {"toy": Table("Errors", header, rows), "toy-error": Plot("Errors", "depth", "error", [series])}


EXPERIMENT = Experiment("toy", "A toy", "It draws random numbers.", grid, views, protocols=("fast", "slow"))
