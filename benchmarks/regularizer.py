"""The recursion for R against the paper's subset sum, and its accuracy as the keep rate nears one.

Targets, at 12 hidden layers of width 20: 100 times faster, and accurate to 1e-10 at keep = 1 − 1e-12.
"""

import time
import timeit
from fractions import Fraction

import numpy as np
from threadpoolctl import threadpool_limits

from rankproof.numerics import dropout_regularizer
from rankproof.numerics.dropout.arguments import fraction_array
from rankproof.numerics.dropout.oracles import subset_sum

DEPTH, WIDTH = 12, 20


def seconds(function, calls):
    return timeit.timeit(function, timer=time.process_time, number=calls) / calls


def main():
    rng = np.random.default_rng(0)
    # Entries on a binary grid keep the exact reference affordable; products of them still round.
    weights = list(np.round(rng.standard_normal((DEPTH + 1, WIDTH, WIDTH)) / WIDTH**0.5 * 2**16) / 2**16)
    rows = rng.integers(-8, 9, (64, WIDTH)) / 4
    cov = rows.T @ rows / len(rows)

    # The subset sum is a strong rival: it forms each partial product once, and sums paths by matrix products.
    rounds = [
        (
            seconds(lambda: dropout_regularizer(weights, cov, keep=0.5), 100),
            seconds(lambda: subset_sum(weights, cov, keep=0.5), 1),
        )
        for _ in range(31)
    ]
    fast, slow = np.median(rounds, axis=0)
    print(f"recursion {fast * 1e3:.3f} ms, subset sum {slow * 1e3:.1f} ms: {slow / fast:.0f} times faster")

    for keep in (0.5, 1 - 1e-12):
        exact = dropout_regularizer(map(fraction_array, weights), fraction_array(cov), keep=Fraction(keep))
        errors = [
            abs(Fraction(f(weights, cov, keep=keep)) / exact - 1) for f in (dropout_regularizer, subset_sum)
        ]
        print("keep={}: relative error {:.1e}; the subset sum's is {:.1e}".format(keep, *map(float, errors)))


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
