"""Why SPWNN's largest singular value runs off on Figure 2's matrix at 100 × 100. Takes ten minutes.

Trains by the fast protocol and at the paper's rate. It says where the leading component lies at the end, and
how near the run ever came to the true matrix, since the paper may have stopped on the test error.
"""

import numpy as np

from rankproof.numerics.spwnn.protocols import schedule_for
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.synthetic import BAND, make_problem
from rankproof.numerics.spwnn.trainer import train

SEED, RANK = 1, 60
PROBLEM = make_problem(RANK, kind="band", seed=SEED)
PENALTY = Spwnn(p=0.1, frozen=True)


def describe(name, matrix):
    left, sigma, right = np.linalg.svd(matrix)
    shares = np.outer(left[:, 0], right[0]) ** 2
    loss = np.nanmean((matrix - PROBLEM.observed) ** 2)
    print(
        f"{name}: σ₁ = {sigma[0]:.5g}, with {shares[PROBLEM.hidden].sum():.4%} of its square on hidden "
        f"entries; loss {loss:.2g}, penalty {PENALTY.value(sigma):.3g}, "
        f"test RMSE {PROBLEM.test_rmse(matrix):.3g}"
    )


def follow(protocol):
    true, path = np.linspace(*BAND, RANK), []

    def watch(step, matrix):
        off = np.abs(np.linalg.svd(matrix, compute_uv=False)[:RANK] / true - 1).max()
        path.append((PROBLEM.test_rmse(matrix), off, step))

    schedule = schedule_for(protocol, 2)
    run = train(PROBLEM.observed, depth=2, penalty=PENALTY, schedule=schedule, seed=SEED, watch=watch)
    describe(f"{protocol} ({run.status})", run.matrix)
    (error, _, step), off = min(path), min(off for _, off, _ in path)
    print(
        f"  lowest test RMSE {error:.3g}, at step {step}; the worst singular value was never within {off:.1%}"
    )


def main():
    describe("the true matrix", PROBLEM.truth)
    for protocol in ("fast", "inferred"):
        follow(protocol)


if __name__ == "__main__":
    main()
