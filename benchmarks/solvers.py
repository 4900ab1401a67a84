"""The solvers on Table 2's problems, beside cvxpy's least nuclear norm.

Targets for IRLS: RMSE ≤ 1e-10 at every rank from 5 to 60, and at least 3 times faster than cvxpy.
"""

import time

import cvxpy as cp
import numpy as np
from threadpoolctl import threadpool_limits

from rankproof.numerics.spwnn.irls import solve_irls
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.papers.spwnn.experiments.published import RANKS


def least_nuclear_norm(observed):
    seen, matrix = ~np.isnan(observed), cp.Variable(observed.shape)
    cp.Problem(cp.Minimize(cp.normNuc(matrix)), [matrix[seen] == observed[seen]]).solve(solver=cp.SCS)
    return matrix.value


def measure(solve, problem):
    start = time.process_time()
    matrix = solve(problem.observed)
    return problem.test_rmse(matrix), time.process_time() - start


def irls(observed):
    return solve_irls(observed).matrix


def main():
    for kind in ("uv", "ww"):
        worst = max(measure(irls, make_problem(rank, kind=kind, seed=1))[0] for rank in range(5, 61))
        print(f"{kind}: worst RMSE of IRLS over ranks 5 to 60 is {worst:.1e}")
    least_nuclear_norm(np.eye(2))  # cvxpy loads its solver on the first call
    for rank in RANKS:
        problem = make_problem(rank, seed=1)
        (ours, fast), (theirs, slow) = measure(irls, problem), measure(least_nuclear_norm, problem)
        print(
            f"rank {rank}: IRLS {ours:.1e} in {fast:.3f} s, cvxpy {theirs:.1e} in {slow:.2f} s: "
            f"{slow / fast:.0f} times faster"
        )


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
