"""The least expected squared error of a linear chain under dropout, with biases and dropout on the inputs.

Both reduce to Lemma A.4. Biases can give each hidden unit the mean zero, where its mask does the least harm,
and the last one restores the outputs' mean: so the data is centred. Dropout on the inputs is noise of
covariance λ diag E[xxᵀ], which adds to theirs. Without hidden dropout, that is a ridge regression.
"""

from typing import NamedTuple

import numpy as np

from .chain import LayerChain, centred
from .envelope import EnvelopeSolution, solve_envelope
from .regularizer import effective_regularization


class BestMap(NamedTuple):
    """The map x ↦ matrix · x + offset. No weights of the chain's shape have a loss below plain + added."""

    matrix: np.ndarray
    offset: np.ndarray
    plain: float
    added: float
    attainable: bool  # some weights have this map and this loss
    solution: EnvelopeSolution  # for inputs rescaled to a mean square of one

    def errors(self, inputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """Each row's squared error with dropout off."""
        return np.sum((targets - inputs @ self.matrix.T - self.offset) ** 2, axis=1)


def best_fit(chain: LayerChain, inputs: np.ndarray, targets: np.ndarray) -> BestMap:
    """The optimum for this chain's widths, rates and places of biases. Its weights' values play no part."""
    ridge = chain.variances[0] * np.mean(inputs**2, axis=0)
    x, y = inputs, targets
    centring = chain.can_centre or chain.biased not in ([], [0])
    if centring:
        x, y = centred(inputs), centred(targets)
    elif chain.biased:  # a bias in the first layer alone is the weight of a constant input
        x, ridge = np.column_stack([inputs, np.ones(len(inputs))]), np.append(ridge, 0)

    units = np.sqrt(np.mean(x**2, axis=0) + ridge)
    units[units == 0] = 1
    x, ridge = x / units, ridge / units**2  # where many maps fit, the choice must not depend on units
    nu = float(effective_regularization([len(w) for w in chain.weights[:-1]], keep=chain.keep[1:]))
    cov, rank = x.T @ x / len(x) + np.diag(ridge), min(len(weight) for weight in chain.weights)
    solution = solve_envelope(cov, y.T @ x / len(x), nu=nu, rank=rank)
    matrix, constant = np.hsplit(solution.matrix / units, [inputs.shape[1]])
    offset = targets.mean(0) - matrix @ inputs.mean(0) if centring else constant.sum(1)
    plain = np.sum((y - x @ solution.matrix.T) ** 2) / len(x)
    added = np.sum(solution.matrix**2 * ridge) + nu * solution.shrunk.sum() ** 2
    shallow = sum(site > 0 for site in chain.sites) <= 1
    attainable = centring == chain.can_centre and (shallow or solution.rank <= 1)
    return BestMap(matrix, offset, float(plain), float(added), attainable, solution)
