"""Cases that are small enough to enumerate every mask, and one on which `nn.Dropout` is sampled."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np
from hypothesis import strategies as st

from rankproof import checks, strategies
from rankproof.numerics.dropout.arguments import fraction_array
from rankproof.numerics.dropout.sampling import dropout_network, loss_bound, sample_losses
from rankproof.strategies import Case
from rankproof.strategies.networks import networks

SMALL = "up to 3 hidden layers of up to 2 units"
WEIGHTS = [[[1, 0], [-1, 1], [1, 2]], [[1, -1, 1], [0, 1, 1]], [[1, 1], [1, -1]]]
SAMPLED = Case(
    weights=[fraction_array(layer) / 2 for layer in WEIGHTS],
    biases=None,
    inputs=fraction_array([[2, 0], [1, 1], [-2, 1], [3, 2]]),
    targets=fraction_array([[1, 0], [0, 1], [-1, 0], [1, 1]]),
    keep=Fraction(3, 5),
)


def small_networks(*, exact: bool = True, per_layer: bool = False) -> st.SearchStrategy[Case]:
    """Networks with at most 64 masks."""
    return networks(max_hidden=3, max_width=2, exact=exact, per_layer=per_layer)


def with_data(network: Case, *, biases: bool = False) -> st.SearchStrategy[Case]:
    """The network with two rows of rational data in place of its second moment."""
    widths = [len(layer) for layer in network.weights]
    return strategies.cases(
        weights=network.weights,
        keep=network.keep,
        biases=st.tuples(*(strategies.vectors(width, exact=True) for width in widths)) if biases else None,
        inputs=strategies.matrices(2, len(network.cov), exact=True),
        targets=strategies.matrices(2, widths[-1], exact=True),
    )


def second_moment(rows: np.ndarray) -> np.ndarray:
    return rows.T @ rows / len(rows)


def mean_square(rows: np.ndarray) -> Any:
    return (rows**2).sum() / len(rows)


def sampled_loss(case: Case, closed_form: Callable[[Case], Any]) -> checks.Check:
    """The squared error under the real `nn.Dropout` averages to `closed_form(case)`."""
    model = dropout_network(case.weights, keep=case.keep, biases=case.biases)
    inputs, targets = case.inputs.astype(float), case.targets.astype(float)
    widths = (inputs.shape[1], *map(len, case.weights))
    return checks.sample_mean(
        lambda rng, samples: sample_losses(model, inputs, targets, samples=samples, rng=rng),
        lambda: closed_form(case),
        bounds=(0, loss_bound(model, inputs, targets)),
        name="Sampling through torch.nn.Dropout",
        scope=f"widths {widths}, {len(inputs)} rows of data",
    )
