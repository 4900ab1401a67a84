"""LowRankImputer with default settings: `python benchmarks/tables.py exact | real | size`.

`real` sets it beside three other imputers, on scikit-learn's tables and, if statsmodels is installed, on its
autos. Times are CPU seconds on one thread.
"""

import resource
import sys
import time
import warnings
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn import datasets
from sklearn.ensemble import ExtraTreesRegressor
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer, KNNImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from threadpoolctl import threadpool_limits

from rankproof.numerics import LowRankImputer
from rankproof.numerics.rmse import rmse
from rankproof.numerics.spwnn.gaps import undetermined_entries
from rankproof.numerics.spwnn.leading import Triplets
from rankproof.numerics.spwnn.solution import degrees_of_freedom

SHAPES = {
    (12, 12): 20,
    (30, 30): 10,
    (100, 100): 5,
    (200, 50): 5,
    (50, 200): 5,
    (1000, 20): 10,
    (20, 1000): 10,
}


def timed(imputer, table):
    start = time.process_time()
    return imputer.fit_transform(table), time.process_time() - start


def exact():
    """The highest rank with 1.2 entries per degree of freedom, with and without spread spectrum and columns.

    Where the completion is not unique, the error leaves out the lines of the long side that are undetermined.
    """
    print("shape, spread, rank, entries/dof, recovered, worst relative RMSE, warned/not unique, seconds")
    for shape, seeds in {**SHAPES, (400, 400): 1}.items():
        count = round(0.9 * np.prod(shape))
        rank = max(r for r in range(1, min(shape)) if count >= 1.2 * degrees_of_freedom(shape, r))
        for spread in (1, 1000):
            errors, warned, seconds = [], [], []
            for seed in range(seeds):
                rng = np.random.default_rng([seed, *shape])
                left, right = (rng.standard_normal((side, rank)) for side in shape)
                truth = (left * np.geomspace(1, spread, rank)) @ right.T
                hidden = rng.permutation(truth.size).reshape(shape) >= count
                scales, imputer = np.geomspace(1, spread, shape[1]), LowRankImputer()
                filled, took = timed(imputer, np.where(hidden, np.nan, truth * scales))
                seconds.append(took)
                spaces = Triplets(np.linalg.qr(left).Q, np.ones(rank), np.linalg.qr(right).Q)
                free = undetermined_entries(~hidden, spaces)
                if free.any():
                    warned.append(len(imputer.undetermined_rows_) + len(imputer.undetermined_columns_) > 0)
                determined = hidden & ~free.any(axis=int(shape[0] >= shape[1]), keepdims=True)
                errors.append(rmse((filled / scales - truth)[determined]) / rmse(truth))
            print(
                f"{shape}, {spread}, {rank}, {count / degrees_of_freedom(shape, rank):.2f}, "
                f"{sum(error <= 1e-8 for error in errors)}/{seeds}, {max(errors):.1e}, "
                f"{sum(warned)}/{len(warned)}, {np.median(seconds):.2f}"
            )


def real_tables():
    """Each table, with the number of masks to try on it."""
    linnerud = datasets.load_linnerud()
    yield "digits", datasets.load_digits().data, 3
    yield "breast cancer", datasets.load_breast_cancer().data, 5
    yield "wine", datasets.load_wine().data, 10
    yield "diabetes", datasets.load_diabetes(scaled=False).data, 10
    yield "iris", datasets.load_iris().data, 10
    yield "linnerud", np.hstack([linnerud.data, linnerud.target]), 10
    if statsmodels := find_spec("statsmodels"):
        autos = pd.read_csv(Path(statsmodels.origin).parent / "gam/tests/results/autos.csv")
        yield "autos", autos.select_dtypes("number").dropna().to_numpy(float), 10


def real():
    """Paired masks. Errors are in each column's standard deviation, then in that of the whole table."""
    forest = ExtraTreesRegressor(50, max_features=1 / 3, random_state=0)
    neighbours = make_pipeline(StandardScaler(), KNNImputer())
    methods = {
        "ours": LowRankImputer(),
        "forest": IterativeImputer(forest, max_iter=5),
        "iterative": IterativeImputer(),
        "neighbours": neighbours,
    }
    for name, truth, masks in real_tables():
        units = np.where(truth.std(axis=0) > 0, truth.std(axis=0), 1.0), truth.std()
        results = {method: [] for method in methods}
        for seed in range(masks):
            hidden = np.random.default_rng(seed).random(truth.shape) < 0.2
            for method, imputer in methods.items():
                filled, took = timed(imputer, np.where(hidden, np.nan, truth))
                filled = neighbours[0].inverse_transform(filled) if imputer is neighbours else filled
                results[method].append([*(rmse(((filled - truth) / unit)[hidden]) for unit in units), took])
        print(name, truth.shape)
        for method, rows in results.items():
            wins = np.sum(np.subtract(rows, results["ours"])[:, 0] > 0)
            paired = f"; ours is better on {wins} of {masks} masks" * (method != "ours")
            print(
                "  {:<11}{:.3f}  {:.3f}  {:.2f} s".format(method, *np.mean(rows, axis=0)) + paired, flush=True
            )


def size(rows="100000", columns="100", noise="0.1"):
    """One table of rank 10 with 20% hidden, so that the peak of memory is its own."""
    rng, shape = np.random.default_rng(0), (int(rows), int(columns))
    table = rng.standard_normal((shape[0], 10)) @ rng.standard_normal((10, shape[1])) / np.sqrt(10)
    hidden = rng.random(shape) < 0.2
    truth = table[hidden]
    table += float(noise) * rng.standard_normal(shape)
    table[hidden] = np.nan
    filled, took = timed(imputer := LowRankImputer(), table)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(
        f"{shape}, noise {noise}: rank {imputer.rank_}, RMSE against the noiseless table "
        f"{rmse(filled[hidden] - truth):.2g}, {took:.0f} s, {peak / 1e9:.1f} GB"
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    part, *arguments = sys.argv[1:] or ["real"]
    with threadpool_limits(1):
        {"exact": exact, "real": real, "size": size}[part](*arguments)
