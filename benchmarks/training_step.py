"""A training step's time as a multiple of its SVD's, beside the same step through autograd and torch's Adam.

Target: as near to 1 as can be had.
"""

import time

import numpy as np
import torch

from rankproof.numerics.spwnn.protocols import Schedule
from rankproof.numerics.spwnn.spectrum import Spwnn
from rankproof.numerics.spwnn.synthetic import make_problem
from rankproof.numerics.spwnn.trainer import train

ROUNDS, STEPS = 15, 50


def autograd_step(layers, optimizer, target, seen):
    matrix = torch.linalg.multi_dot(layers[::-1]) if len(layers) > 1 else layers[0]
    sigma = torch.linalg.svdvals(matrix)
    penalty = (sigma.detach() ** -0.1 * sigma / matrix.norm()).clamp(max=1e6).sum()
    optimizer.zero_grad()
    (((matrix - target) ** 2 * seen).sum() / seen.sum() + 1e-5 * penalty).backward()
    optimizer.step()


def per_call(function, *arguments):
    start = time.process_time()
    for _ in range(STEPS):
        function(*arguments)
    return (time.process_time() - start) / STEPS


def measure(observed, depth):
    """Seconds for a step of `train`, the SVD of its iterate, and an autograd step, interleaved in one run."""
    layers = [(torch.randn(observed.shape) / 10).requires_grad_() for _ in range(depth)]
    target, seen = torch.tensor(np.nan_to_num(observed)).float(), torch.tensor(~np.isnan(observed)).float()
    rival = (layers, torch.optim.Adam(layers, lr=1e-3), target, seen)
    rounds, resumed = [], [time.process_time()]

    def watch(_, matrix):
        step = (time.process_time() - resumed[0]) / STEPS
        rounds.append(
            (step, per_call(torch.linalg.svd, torch.tensor(matrix).float()), per_call(autograd_step, *rival))
        )
        resumed[0] = time.process_time()

    schedule = Schedule(1e-3, steps=ROUNDS * STEPS, window=STEPS, final_rate=2e-7, hold=ROUNDS * STEPS)
    train(observed, depth=depth, penalty=Spwnn(0.1, frozen=True), schedule=schedule, watch=watch)
    return np.array(rounds)


def main():
    torch.set_num_threads(1)
    observed = make_problem(60, seed=1).observed
    for depth in (1, 2, 5):
        step, svd, autograd = measure(observed, depth).T
        print(
            f"depth {depth}: SVD {np.median(svd) * 1e3:.2f} ms; a step is {np.median(step / svd):.2f} SVDs, "
            f"and {np.median(autograd / svd):.2f} through autograd"
        )


if __name__ == "__main__":
    main()
