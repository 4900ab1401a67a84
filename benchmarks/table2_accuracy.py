"""The SPWNN rows of Table 2 at depths 1 and 2 against the paper, with one set of settings for all ranks.

Target: every cell within a factor of 2. Reads the shipped runs; give a seed to train afresh (about a minute).
"""

import sys
from statistics import fmean

from rankproof.experiments.scheduling import execute
from rankproof.experiments.store import published
from rankproof.papers.spwnn.experiments.length import longest
from rankproof.papers.spwnn.experiments.published import RANKS, TABLE2
from rankproof.papers.spwnn.experiments.table2 import cell


def main():
    cells = [(depth, "spwnn", rank) for depth in (1, 2) for rank in RANKS]
    runs = (
        [execute(cell(*key, "fast", int(sys.argv[1]))) for key in cells]
        if sys.argv[1:]
        else longest(published("table2"))
    )
    factors = []
    for key in cells:
        measured = fmean(run["rmse"] for run in runs if (run["depth"], run["method"], run["rank"]) == key)
        factors.append(measured / TABLE2[key])
        print(f"depth {key[0]}, rank {key[2]:2}: {measured:.2e}, {factors[-1]:.2f} times the paper's")
    print(f"measured over published: {min(factors):.2f} to {max(factors):.2f} (target 0.5 to 2)")


if __name__ == "__main__":
    main()
