"""Test RMSE and fit time of `RatingCompleter`, with default settings, beside myfm and Surprise's SVD++.

    pip install myfm scikit-surprise "setuptools<81"
    python benchmarks/ratings.py --data-dir DIR
    python benchmarks/ratings.py --data-dir DIR --seeds 1 2 3 4 5 --methods rankproof myfm

A split is `default_rng(seed).permutation(n)` over the file's rows, and its first part trains. Repeated pairs
are resolved within that part. Every method's predictions are clipped to the scale. Times are CPU seconds on
one thread, and ours include the search for settings.
"""

import argparse
import contextlib
import io
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix, hstack, identity
from scipy.stats import sem
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from rankproof.io.datasets import locate
from rankproof.io.ratings.files import read_ratings
from rankproof.numerics import RatingCompleter
from rankproof.numerics.completion.ratings.data import keep_last
from rankproof.numerics.rmse import rmse

CASES = ("ml-100k:90", "ml-100k:70", "filmtrust:90", "filmtrust:70", "ml-1m:90")


def ours(**options):
    def fit(pairs, values, shape):
        return RatingCompleter(**options).fit(pairs, values).predict

    return fit


def myfm(*, pattern):
    """Rank 10, a prior for each group of features, and twice the default iterations, which lowers its error.

    With the pattern, a user's features include the items that they rated, and an item's the users who rated
    it, each row of unit length: myfm's own recipe for a Bayesian SVD++ on both sides.
    """

    def fit(pairs, values, shape):
        from myfm import MyFMRegressor, RelationBlock

        mask = csr_matrix((np.ones(len(pairs)), pairs.T), shape=shape)
        sides = [[identity(seen.shape[0]), normalize(seen)][: 1 + pattern] for seen in (mask, mask.T)]

        def blocks(pairs):
            return [RelationBlock(pairs[:, n], hstack(side, format="csr")) for n, side in enumerate(sides)]

        model, groups = MyFMRegressor(rank=10), [part.shape[1] for side in sides for part in side]
        with contextlib.redirect_stderr(io.StringIO()):  # its progress bar
            model.fit(None, values, X_rel=blocks(pairs), group_shapes=groups, n_iter=200)
        return lambda asked: model.predict(None, X_rel=blocks(asked))

    return fit


def svd_plus_plus(pairs, values, shape):
    from surprise import Dataset, Reader, SVDpp

    frame = pd.DataFrame({"user": pairs[:, 0], "item": pairs[:, 1], "rating": values})
    ratings = Dataset.load_from_df(frame, Reader(rating_scale=(values.min(), values.max())))
    model = SVDpp(random_state=0).fit(ratings.build_full_trainset())
    return lambda asked: np.array([model.predict(user, item).est for user, item in asked.tolist()])


METHODS = {
    "rankproof": ours(),
    "myfm": myfm(pattern=True),
    "myfm-ids": myfm(pattern=False),
    "svd++": svd_plus_plus,
    "nuclear": ours(spectral_weights=False, pattern=False),
    "weights": ours(pattern=False),
    "pattern": ours(spectral_weights=False),
}


def measure(file, percent, seed, method):
    """One method's test RMSE and fit time on one split."""
    pairs = np.column_stack([file.users, file.items])
    train, test = np.split(np.random.default_rng(seed).permutation(len(pairs)), [len(pairs) * percent // 100])
    train = train[keep_last(file.users[train], file.items[train])]
    started = time.process_time()
    predict = METHODS[method](pairs[train], file.values[train], file.shape)
    seconds = time.process_time() - started
    predictions = np.clip(predict(pairs[test]), file.values.min(), file.values.max())
    return rmse(predictions, file.values[test]), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data-dir", type=Path, help="your copy of the rating sets; downloaded if left out")
    parser.add_argument("--cases", nargs="+", default=CASES, choices=CASES)
    parser.add_argument("--methods", nargs="+", default=list(METHODS)[:4], choices=METHODS)
    parser.add_argument("--seeds", nargs="+", default=[0], type=int)
    options = parser.parse_args()

    for case in options.cases:
        name, percent = case.split(":")
        file = read_ratings(locate(name, options.data_dir))
        print(f"{case} ({len(file.values):,} ratings)")
        errors = {method: [] for method in options.methods}
        for seed in options.seeds:
            for method in options.methods:
                error, seconds = measure(file, int(percent), seed, method)
                errors[method].append(error)
                print(f"  seed {seed}  {method:<10} RMSE {error:.4f}  {seconds:6.1f} s", flush=True)
        first, *others = options.methods
        for other in others if len(options.seeds) > 1 else ():
            gains = np.subtract(errors[other], errors[first])
            print(
                f"  means: {first} {np.mean(errors[first]):.4f}, {other} {np.mean(errors[other]):.4f}; "
                f"paired gain {gains.mean():.4f} ± {sem(gains):.4f} (standard error), "
                f"better on {np.sum(gains > 0)} of {len(gains)}"
            )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
