"""How `RatingCompleter`'s time and memory grow from 1 to 10 million synthetic ratings.

    python benchmarks/ratings_scaling.py [--sizes 1000000 10000000] [--keep FOLDER]

Each size runs `rankproof complete ratings FILE --holdout 0.01` in a process of its own, so reading the file
and the search for settings count. The larger set has ten times the users and three times the items, as
MovieLens 10M has against 1M. Times are CPU seconds on one thread. Needs Linux or macOS.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd

RANK = 10
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def write_ratings(path, size):
    """Whole stars from biases, decaying factors and noise, on distinct pairs with skewed activity."""
    rng = np.random.default_rng(0)
    shape = size // 160, int(3.5 * np.sqrt(size))
    activity = [rng.lognormal(sigma=sigma, size=n) for n, sigma in zip(shape, (1.0, 1.3), strict=True)]
    users, items = (rng.choice(len(share), 2 * size, p=share / share.sum()) for share in activity)
    users, items = np.divmod(pd.unique(users * shape[1] + items)[:size], shape[1])
    scores = 3.5 + rng.normal(0, 0.4, shape[0])[users] + rng.normal(0, 0.4, shape[1])[items]
    for component in range(1, RANK + 1):
        scores += (
            0.35 / np.sqrt(component) * rng.normal(size=shape[0])[users] * rng.normal(size=shape[1])[items]
        )
    stars = np.clip(np.rint(scores + rng.normal(0, 0.7, len(scores))), 1, 5).astype(int)
    pd.DataFrame({"user": users, "item": items, "rating": stars}).to_csv(path, index=False)


def run(path):
    """The command's CPU seconds and peak memory in bytes."""
    command = [sys.executable, "-m", "rankproof", "complete", "ratings", str(path), "--holdout", "0.01"]
    _, status, usage = os.wait4(subprocess.Popen(command, env=os.environ | ONE_THREAD).pid, 0)
    if status:
        sys.exit(f"the command failed on {path}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--sizes", nargs="+", type=int, default=[1_000_000, 10_000_000])
    parser.add_argument("--keep", type=Path, help="a folder in which to keep and reuse the files")
    options = parser.parse_args()

    times = []
    with tempfile.TemporaryDirectory() as folder:
        for size in options.sizes:
            path = (options.keep or Path(folder)) / f"ratings-{size}.csv"
            if not path.exists():
                with ProcessPoolExecutor(
                    1
                ) as pool:  # or the command would inherit this process's peak memory
                    pool.submit(write_ratings, path, size).result()
            seconds, memory = run(path)
            times.append(seconds)
            ratio = seconds / times[0]
            print(
                f"{size:,} ratings: {seconds:.0f} s ({ratio:.1f}×), peak {memory / 1e9:.2f} GB\n", flush=True
            )


if __name__ == "__main__":
    main()
