import numpy as np
import pytest

from rankproof.numerics import RatingCompleter


@pytest.fixture(scope="session")
def planted():
    """Biases plus rank 2 plus noise of 0.3 on 80 × 50: training pairs and ratings, test pairs and truth."""
    rng = np.random.default_rng(0)
    truth = 3 + 0.4 * rng.normal(size=(80, 1)) + 0.4 * rng.normal(size=50)
    truth += 0.5 * rng.normal(size=(80, 2)) @ rng.normal(size=(2, 50))
    pairs = rng.permutation(np.argwhere(np.isfinite(truth)))
    values = truth[pairs[:, 0], pairs[:, 1]]
    return pairs[:1600], values[:1600] + 0.3 * rng.normal(size=1600), pairs[1600:], values[1600:]


@pytest.fixture(scope="session")
def model(planted):
    return RatingCompleter().fit(*planted[:2])
