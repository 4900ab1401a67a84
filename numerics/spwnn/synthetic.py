"""The simulated completion problems of Section 5.2."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rankproof.numerics.spwnn.pacing import Array

KINDS = ("uv", "ww", "band")
BAND = (10.0, 6.0)  # the singular values of Figure 2


@dataclass(frozen=True)
class Problem:
    """A matrix with some entries hidden. A solver gets `observed` and nothing else."""

    truth: Array
    observed: Array  # NaN where an entry is hidden or held out
    hidden: NDArray[np.bool_]  # the test entries

    @property
    def mask(self) -> NDArray[np.bool_]:
        return ~np.isnan(self.observed)

    def test_rmse(self, estimate: Array) -> float:
        """The root mean square error on the hidden entries, against the noiseless truth."""
        return float(np.sqrt(np.mean((estimate - self.truth)[self.hidden] ** 2)))

    def validation(self, share: float, seed: int) -> "Problem":
        """The problem of predicting a `share` of the seen entries from the rest. It has no test entry."""
        seen = np.flatnonzero(self.mask)
        held = np.zeros(self.truth.shape, dtype=bool)
        held.flat[np.random.default_rng(seed).choice(seen, round(share * len(seen)), replace=False)] = True
        return replace(self, truth=self.observed, observed=np.where(held, np.nan, self.observed), hidden=held)


def make_problem(
    rank: int, *, size: int = 100, observed: float = 0.9, kind: str = "uv", noise: float = 0.0, seed: int = 0
) -> Problem:
    """A Gaussian `size` × `size` matrix of the given rank, of which the share `observed` is seen.

    `kind` is "uv" for UVᵀ or "ww" for WWᵀ, both scaled so that entries have mean square 1,
    or "band" for singular values spread evenly from 10 to 6. `noise` is the deviation of Gaussian noise on
    the seen entries. One seed and rank give the same mask and factors under every kind and noise.
    """
    if not 1 <= rank <= size:
        raise ValueError(f"rank={rank!r} must lie between 1 and the size, {size}")
    if not 0 < (count := round(observed * size * size)) < size * size:
        raise ValueError(f"observed={observed!r} must leave some entries seen and some hidden")
    if kind not in KINDS:
        raise ValueError(f"kind={kind!r} is not one of {', '.join(KINDS)}")
    if not 0 <= noise < np.inf:
        raise ValueError(f"noise={noise!r} must be a finite deviation, 0 or more")
    rng = np.random.default_rng([seed, rank])
    left, right = rng.standard_normal((2, size, rank))
    if kind == "band":
        truth = (np.linalg.qr(left).Q * np.linspace(*BAND, rank)) @ np.linalg.qr(right).Q.T
    else:
        truth = left @ (right if kind == "uv" else left).T
        truth *= size / np.linalg.norm(truth)
    hidden = rng.permutation(size * size).reshape(size, size) >= count
    noisy = truth + noise * rng.standard_normal((size, size))
    return Problem(truth, np.where(hidden, np.nan, noisy), hidden)
