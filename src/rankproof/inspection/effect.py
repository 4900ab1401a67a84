"""What dropout does to a network's outputs as its weights stand, exactly or by sampling."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_softmax

from rankproof.errors import InputError
from rankproof.numerics.arrays import network_map
from rankproof.numerics.dropout.chain import LayerChain, Moments, centred, moments, narrow, unit_noise
from rankproof.numerics.dropout.induced import induced_regularizer
from rankproof.numerics.dropout.whitening import whitened_spectrum

_MOST_OFFSET = 0.25  # between the means of the outputs and of the targets, as a share of the latter

Measure = Callable[[np.ndarray], Sequence[np.ndarray]]  # from the outputs, some figures of each row


@dataclass(frozen=True)
class Effect:
    """`noise` is the mean squared distance between the outputs with dropout and without it."""

    noise: float
    signal: float  # the variance of the outputs across the inputs, with dropout off
    sites: list[float]  # the noise of the dropout before each layer
    error: float = 0.0  # the standard error of `noise`
    spectrum: list[float] | None = None  # of the outputs, about their mean if the network has biases
    least_noise: float | None = None  # that other weights with the same outputs would have


@dataclass(frozen=True)
class Classes:
    """A classifier's figures. `logits` says that it was trained on cross-entropy, not on squared error."""

    logits: bool
    changed: float  # the share of predictions that dropout changes
    accuracy: float
    dropped_accuracy: float
    cross_entropy: float | None
    dropped_cross_entropy: float | None


def exact_effect(chain: LayerChain, rows: np.ndarray | None) -> Effect:
    """For a linear chain. Without rows, the inputs are uncorrelated, of mean zero and variance one."""
    inputs = Moments(np.zeros(chain.weights[0].shape[1]), None) if rows is None else moments(rows)
    sites = [float(units.sum()) for units in unit_noise(chain, inputs)]
    matrix = network_map([*chain.weights[:-1], narrow(chain.weights[-1])])
    signal = np.sum(matrix**2) if rows is None else np.sum(centred(rows @ matrix.T) ** 2) / len(rows)
    cov = inputs.cov if rows is None or chain.biased else rows.T @ rows / len(rows)
    values, least = spectrum(matrix, cov), None
    if len(chain.weights) == 1 and chain.biased and inputs.cov is not None:  # centre the inputs
        least = chain.variances[0] * float(np.sum(matrix**2 * inputs.cov.diagonal()))
    elif any(chain.sites) and values and (chain.can_centre or not chain.biased):
        ridge = chain.variances[0] * inputs.power
        noisy = (
            spectrum(matrix * np.sqrt(1 + ridge), None)
            if cov is None
            else spectrum(matrix, cov + np.diag(ridge))
        )
        widths = [len(weight) for weight in chain.weights[:-1]]
        least = (
            sites[0] + induced_regularizer(np.diag(noisy[: min(widths)]), widths, keep=chain.keep[1:]).upper
        )
    return Effect(sum(sites), float(signal), sites, spectrum=values, least_noise=least)


def spectrum(matrix: np.ndarray, cov: np.ndarray | None) -> list[float]:
    """The singular values of MC^½ that are not zero. The identity of a wide layer is never formed."""
    return whitened_spectrum(narrow(matrix.T).T if cov is None else matrix, cov).tolist()


def sampled_effect(chain: LayerChain, rows: np.ndarray) -> Effect:
    """For a chain with an activation after dropout. Each site's noise is that with the others off."""
    plain = chain.outputs(rows)

    def noise(active: LayerChain) -> tuple[float, float]:
        return sampled(active, rows, lambda outputs: [squares(outputs - plain)])[0]

    total, error = noise(chain)
    off = replace(chain, keep=[1.0] * len(chain.keep))
    sites = [
        0.0 if rate == 1 else total if len(chain.sites) == 1 else noise(off.with_rate(site, rate))[0]
        for site, rate in enumerate(chain.keep)
    ]
    return Effect(total, float(squares(centred(plain)).mean()), sites, error)


def sampled(chain: LayerChain, rows: np.ndarray, measure: Measure) -> list[tuple[float, float]]:
    """The mean of each figure over rows and masks, and the standard error that the masks leave in it."""
    draws = (
        np.array(measure(outputs), dtype=float) for outputs in chain.draws(rows, np.random.default_rng(0))
    )
    mean = next(draws)
    spread = np.zeros_like(mean)
    for passes, draw in enumerate(draws, start=2):  # Welford's update, for each row
        step = draw - mean
        mean += step / passes
        spread += step * (draw - mean)
    errors = np.sqrt(spread.mean(1) / (passes - 1) / passes / len(rows))
    return list(zip(mean.mean(1).tolist(), errors.tolist(), strict=True))


def squares(rows: np.ndarray) -> np.ndarray:
    return np.sum(rows**2, axis=1)


def are_classes(targets: np.ndarray) -> bool:
    """One-hot rows, or one column of zeros and ones."""
    return bool(np.isin(targets, (0, 1)).all() and (targets.shape[1] == 1 or (targets.sum(1) == 1).all()))


def probability_errors(outputs: np.ndarray, targets: np.ndarray) -> np.ndarray:
    """Each row's squared error once the outputs are taken for logits."""
    return squares(np.exp(_log_probabilities(outputs))[:, -targets.shape[1] :] - targets)


def classes(chain: LayerChain, rows: np.ndarray, targets: np.ndarray, logits: bool | None) -> Classes:
    """If `logits` is None, the outputs must show what they were trained on."""
    plain = chain.outputs(rows)
    labels = _predicted(targets, logits=False)
    if logits is None:
        logits = _are_logits(plain, targets)
    before = _predicted(plain, logits)

    def measure(outputs: np.ndarray) -> list[np.ndarray]:
        predicted = _predicted(outputs, logits)
        surprise = -_log_probabilities(outputs)[np.arange(len(rows)), labels]
        return [predicted != before, predicted == labels, surprise]

    off = [float(figure.mean()) for figure in measure(plain)]
    on = [mean for mean, _ in sampled(chain, rows, measure)]
    return Classes(logits, on[0], off[1], on[1], *((off[2], on[2]) if logits else (None, None)))


def _are_logits(outputs: np.ndarray, targets: np.ndarray) -> bool:
    """Training on squared error ends below a constant's error, and near the targets' mean. Logits do not."""
    labels, guess = _predicted(targets, logits=False), squares(centred(targets)).mean()
    as_logits, as_values = probability_errors(outputs, targets).mean(), squares(outputs - targets).mean()
    offset = np.linalg.norm((outputs - targets).mean(0)) / (np.linalg.norm(targets.mean(0)) or 1)
    if as_values < min(0.9 * guess, as_logits) and offset < _MOST_OFFSET:
        return False
    lead = np.mean(_predicted(outputs, logits=True) == labels) - np.bincount(labels).max() / len(labels)
    fitted = as_logits < 0.9 * guess or lead > len(labels) ** -0.5  # two standard errors, at most
    if fitted and as_values > max(guess, as_logits):
        return True
    raise InputError(
        "the targets are classes, and the outputs do not show what the network was trained on. Pass "
        "--loss cross-entropy if they are logits, or --loss squared"
    )


def _log_probabilities(outputs: np.ndarray) -> np.ndarray:
    """A single output is the logit of class 1 against class 0."""
    return log_softmax(np.hstack([0 * outputs, outputs]) if outputs.shape[1] == 1 else outputs, axis=1)


def _predicted(outputs: np.ndarray, logits: bool) -> np.ndarray:
    return outputs.argmax(1) if outputs.shape[1] > 1 else (outputs[:, 0] > (0 if logits else 0.5)).astype(int)
