"""Find a counterexample to Recht and Ré's conjecture for five matrices.

    python examples/recht_re.py [SEED]

They conjectured in 2012 that the mean of the products of positive semi-definite matrices, over all their
orders, is no larger in norm than the same power of their mean. It would show that sampling without
replacement is never worse than with it. Lai and Lim refuted it for five matrices in 2020. The search is told
nothing but the formula.
"""

import itertools
import sys

import rankproof

NAMES = "ABCDF"
products = " + ".join("".join(order) for order in itertools.permutations(NAMES))
formula = rf"\| ({products}) / 120 \|_2 \le \| ({' + '.join(NAMES)}) / 5 \|_2^5"

if __name__ == "__main__":
    seed = int(sys.argv[1]) if sys.argv[1:] else 0
    result = rankproof.check(formula, given=[rf"{', '.join(NAMES)} \succeq 0"], seconds=120, seed=seed)
    print(result.verdict)
    for witness in result.evidence.witnesses:
        for name, value in witness.shown.items():
            print(f"{name.strip('$')} = {value}")
        print(f"The products give {witness.shown_left}, and the mean gives {witness.shown_right}")
    sys.exit(0 if result.verdict == "refuted" else 1)
