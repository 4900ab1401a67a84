"""Why SPWNN's largest singular value runs off on Figure 2's matrix at 100 × 100. Takes half a minute.

Trains by the fast protocol, with and without its higher first μ, and says where the leading component lies.
"""

from dataclasses import replace

import numpy as np

from rankproof.numerics.spwnn.protocols import schedule_for
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.numerics.spwnn.trainer import train

SEED = 1
PROBLEM = make_problem(60, kind="band", seed=SEED)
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


def main():
    describe("the true matrix", PROBLEM.truth)
    fast = schedule_for("fast", 2)
    for name, schedule in {"fast": fast, "fast, at the paper's μ": replace(fast, push=0.0)}.items():
        run = train(PROBLEM.observed, depth=2, penalty=PENALTY, schedule=schedule, seed=SEED)
        describe(f"{name} ({run.status})", run.matrix)


if __name__ == "__main__":
    main()
