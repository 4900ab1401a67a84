"""Time to twice the published RMSE at depth 2 and rank 60 of Table 2, against the inferred protocol.

Targets: the fast protocol 5 times faster, the proximal solver 50 times, and IRLS 500 times. The test error
only stops the clock, and the time spent on it is taken off. The inferred run takes about three minutes.
"""

import time
from statistics import median

import torch
from threadpoolctl import threadpool_limits

from rankproof.numerics.spwnn.irls import solve_irls
from rankproof.numerics.spwnn.protocols import schedule_for
from rankproof.numerics.spwnn.proximal import solve_proximal
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.numerics.spwnn.trainer import train
from rankproof.papers.spwnn.experiments.published import TABLE2

PROBLEM = make_problem(60, seed=1)
GOAL = 2 * TABLE2[2, "spwnn", 60]


class Reached(Exception):
    pass


def seconds_to_goal(solve):
    looking = 0.0

    def look(matrix):
        nonlocal looking
        began = time.process_time()
        reached = PROBLEM.test_rmse(matrix) <= GOAL
        looking += time.process_time() - began
        if reached:
            raise Reached

    start = time.process_time()
    try:
        solve(look)
    except Reached:
        return time.process_time() - start - looking
    return float("inf")


def adam(protocol):
    options = {
        "depth": 2,
        "penalty": Spwnn(0.1, frozen=True),
        "schedule": schedule_for(protocol, 2),
        "seed": 1,
    }
    return lambda look: train(PROBLEM.observed, watch=lambda _, matrix: look(matrix), **options)


def main():
    rivals = {
        "fast": (adam("fast"), 5),
        "proximal": (lambda look: solve_proximal(PROBLEM.observed, callback=look), 50),
        "IRLS": (lambda look: solve_irls(PROBLEM.observed, callback=look), 500),
    }
    # Timed before and after the long run, so that a change in the machine's load shows on both sides.
    before = {name: seconds_to_goal(solve) for name, (solve, _) in rivals.items()}
    inferred = seconds_to_goal(adam("inferred"))
    print(f"inferred: {inferred:.1f} s to an RMSE of {GOAL:.3g}")
    for name, (solve, target) in rivals.items():
        seconds = median([before[name], seconds_to_goal(solve), seconds_to_goal(solve)])
        print(f"{name}: {seconds:.3g} s, {inferred / seconds:.0f} times faster (target {target})")


if __name__ == "__main__":
    torch.set_num_threads(1)
    with threadpool_limits(1):
        main()
