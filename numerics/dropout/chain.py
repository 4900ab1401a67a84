"""Linear layers with biases, activations and dropout: their outputs, and the noise that dropout adds."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from torch.nn import functional

LINEAR = "none"
ACTIVATIONS: dict[str, Callable[[torch.Tensor], torch.Tensor]] = {
    LINEAR: lambda values: values,
    "relu": functional.relu,
    "gelu": functional.gelu,
    "tanh": torch.tanh,
    "sigmoid": torch.sigmoid,
    "silu": functional.silu,
    "elu": functional.elu,
    "leaky_relu": functional.leaky_relu,
    "gelu_tanh": lambda values: functional.gelu(values, approximate="tanh"),
}
MOST_DRAWS = 200_000  # rows times passes
MOST_PASSES = 500
MOST_WORK = 1e10  # multiplications
MASK_WORK = 200  # of drawing one unit's mask


class Moments(NamedTuple):
    """The inputs' mean and covariance. None is the identity."""

    mean: np.ndarray
    cov: np.ndarray | None

    @property
    def power(self) -> np.ndarray:
        """Each input's mean square, to which the noise of a mask on it is proportional."""
        return self.mean**2 + (1 if self.cov is None else self.cov.diagonal())


def centred(rows: np.ndarray) -> np.ndarray:
    """Less their mean. A constant column becomes exactly zero, where rounding would pass for a signal."""
    shifted = rows - rows[0]
    return shifted - shifted.mean(0)


def moments(rows: np.ndarray) -> Moments:
    spread = centred(rows)
    return Moments(rows.mean(0), spread.T @ spread / len(rows))


@dataclass(frozen=True)
class LayerChain:
    """Layer i takes `activations[i]` of what reaches it, keeps each unit at `keep[i]`, and maps the rest."""

    weights: Sequence[np.ndarray]
    biases: Sequence[np.ndarray | None]
    keep: Sequence[float]
    activations: Sequence[str]

    @property
    def variances(self) -> list[float]:
        return [(1 - rate) / rate for rate in self.keep]

    @property
    def sites(self) -> list[int]:
        """The layers that have dropout before them."""
        return [index for index, rate in enumerate(self.keep) if rate < 1]

    @property
    def head_start(self) -> int:
        """The first layer of the linear head, which follows the last activation."""
        return max((i for i, name in enumerate(self.activations) if name != LINEAR), default=0)

    @property
    def biased(self) -> list[int]:
        return [index for index, bias in enumerate(self.biases) if bias is not None]

    @property
    def can_centre(self) -> bool:
        """Whether the biases can give all masked hidden units the mean zero, and the outputs any mean."""
        return self.biases[-1] is not None and all(self.biased[0] < site for site in self.sites if site)

    def split(self, rows: np.ndarray, start: int) -> tuple[np.ndarray, "LayerChain"]:
        """The features that enter layer `start` with dropout off, and the chain from there."""
        body = replace(self, weights=self.weights[:start])
        features = ACTIVATIONS[self.activations[start]](torch.from_numpy(body.outputs(rows))).numpy()
        activations = [LINEAR, *self.activations[start + 1 :]]
        return features, LayerChain(self.weights[start:], self.biases[start:], self.keep[start:], activations)

    def with_rate(self, site: int, rate: float) -> "LayerChain":
        return replace(self, keep=[*self.keep[:site], rate, *self.keep[site + 1 :]])

    def outputs(self, rows: np.ndarray, rng: np.random.Generator | None = None) -> np.ndarray:
        """With dropout off, or with masks drawn from `rng`."""
        for weight, bias, rate, name in zip(
            self.weights, self.biases, self.keep, self.activations, strict=False
        ):
            rows = ACTIVATIONS[name](torch.from_numpy(rows)).numpy()
            if rng is not None and rate < 1:
                rows = rows * (rng.random(rows.shape) < rate) / rate
            rows = rows @ weight.T if bias is None else rows @ weight.T + bias
        return rows

    def draws(self, rows: np.ndarray, rng: np.random.Generator) -> Iterator[np.ndarray]:
        """The outputs of two or more passes over the rows with dropout on, within a fixed amount of work."""
        rows, rest = self.split(rows, min(self.sites, default=0))
        draws = min(MOST_DRAWS, MOST_WORK / sum(w.size + MASK_WORK * w.shape[1] for w in rest.weights))
        for _ in range(int(np.clip(draws / len(rows), 2, MOST_PASSES))):
            yield rest.outputs(rows, rng)


def unit_noise(chain: LayerChain, inputs: Moments) -> list[np.ndarray]:
    """What the mask on each unit adds to the squared error of a linear chain. One array for each layer.

    A mask multiplies all that reaches it, earlier noise included, by an error of variance λ. So it adds λ
    times its unit's mean square, times the squared norm of the unit's column in the product of later layers.
    """
    product = narrow(chain.weights[-1])
    gains = [np.sum(product**2, axis=0)]
    for weight in reversed(chain.weights[:-1]):
        product = product @ weight
        gains.insert(0, np.sum(product**2, axis=0))
    found = []
    for weight, bias, variance, gain in zip(chain.weights, chain.biases, chain.variances, gains, strict=True):
        fresh = variance * inputs.power
        found.append(fresh * gain)
        if len(found) < len(gains):
            half = weight * fresh + (weight if inputs.cov is None else weight @ inputs.cov)
            inputs = Moments(weight @ inputs.mean + (0 if bias is None else bias), half @ weight.T)
    return found


def narrow(weight: np.ndarray) -> np.ndarray:
    """A matrix with no more rows than columns, which gives every vector the length that `weight` gives it."""
    return np.asarray(np.linalg.qr(weight, mode="r")) if len(weight) > weight.shape[1] else weight
