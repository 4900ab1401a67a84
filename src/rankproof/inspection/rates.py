"""Which keep rate to train with, by cross-validating the optimum at each."""

from dataclasses import dataclass

import numpy as np

from rankproof.numerics.dropout.chain import LayerChain
from rankproof.numerics.dropout.optimum import best_fit

TRIED = (1.0, 0.95, 0.9, 0.8, 0.65, 0.5, 0.3)
FOLDS = 5
FEWEST_ROWS = 25
WORK = 2e10  # multiplications for one rate; larger problems hold out fewer of the folds


@dataclass(frozen=True)
class Rate:
    """The squared error on held-out rows, with dropout off, of the optimum at this keep rate."""

    keep: float
    held_out: float
    error: float  # the standard error of its difference from that at the network's own rate


def compare_rates(chain: LayerChain, inputs: np.ndarray, targets: np.ndarray) -> list[Rate]:
    """Vary the last dropout of a linear chain. Empty where the optimum is unknown or too slow to find."""
    rows, width = inputs.shape
    work = width * (width + targets.shape[1]) * (rows + 10 * width)
    if not chain.sites or any(chain.sites[:-1]) or rows < FEWEST_ROWS or work > FOLDS * WORK:
        return []
    site = chain.sites[-1]
    fold = np.random.default_rng(0).permutation(rows) % FOLDS
    held_out = [fold == number for number in range(int(np.clip(WORK / work, 1, FOLDS)))]

    def errors(rate: float) -> np.ndarray:
        fits = ((best_fit(chain.with_rate(site, rate), inputs[~out], targets[~out]), out) for out in held_out)
        return np.concatenate([fit.errors(inputs[out], targets[out]) for fit, out in fits])

    found = {rate: errors(rate) for rate in sorted({*TRIED, chain.keep[site]}, reverse=True)}
    own = found[chain.keep[site]]
    return [Rate(rate, float(e.mean()), float((e - own).std() / len(e) ** 0.5)) for rate, e in found.items()]
