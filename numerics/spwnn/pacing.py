"""The three self-paced schemes of Definition 1.

Each has a regularizer g(c, λ), the weight c(r, λ) that minimizes c·r + g(c, λ) over [0, 1], and the latent
penalty f(r, λ) = ∫₀ʳ c. Here r ≥ 0 is a singular value's cost and λ > 0 the `threshold`.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


class Pacing(Protocol):
    """A self-paced scheme. Each function acts entry by entry."""

    def weight(self, r: ArrayLike, threshold: float) -> Array: ...

    def regularizer(self, c: ArrayLike, threshold: float) -> Array: ...

    def latent(self, r: ArrayLike, threshold: float) -> Array: ...


@dataclass(frozen=True)
class Hard:
    """g = −λc, c = 1[r < λ], f = min(r, λ). The scheme that the paper runs."""

    def weight(self, r: ArrayLike, threshold: float) -> Array:
        return (_floats(r) < threshold).astype(float)

    def regularizer(self, c: ArrayLike, threshold: float) -> Array:
        return -threshold * _floats(c)

    def latent(self, r: ArrayLike, threshold: float) -> Array:
        return np.minimum(_floats(r), threshold)


@dataclass(frozen=True)
class Linear:
    """g = λ(c²/2 − c), c = (1 − r/λ)₊, f = r − r²/(2λ) up to r = λ."""

    def weight(self, r: ArrayLike, threshold: float) -> Array:
        return np.maximum(1 - _floats(r) / threshold, 0.0)

    def regularizer(self, c: ArrayLike, threshold: float) -> Array:
        c = _floats(c)
        return threshold * (c * c / 2 - c)

    def latent(self, r: ArrayLike, threshold: float) -> Array:
        r = np.minimum(_floats(r), threshold)
        return r - r * r / (2 * threshold)


@dataclass(frozen=True)
class Mixture:
    """g = γ²/(c + γ/λ), c = γ(r^−½ − 1/λ) clipped to [0, 1]. The weight reaches 0 at r = λ²."""

    gamma: float = 1.0

    def __post_init__(self) -> None:
        if not 0 < self.gamma < np.inf:
            raise ValueError(f"gamma={self.gamma!r} must be a positive number")

    def weight(self, r: ArrayLike, threshold: float) -> Array:
        with np.errstate(divide="ignore"):
            return np.clip(self.gamma * (1 / np.sqrt(_floats(r)) - 1 / threshold), 0.0, 1.0)

    def regularizer(self, c: ArrayLike, threshold: float) -> Array:
        return self.gamma**2 / (_floats(c) + self.gamma / threshold)

    def latent(self, r: ArrayLike, threshold: float) -> Array:
        knee = 1 / (1 / self.gamma + 1 / threshold)  # √r at which the weight leaves 1
        root = np.clip(np.sqrt(_floats(r)), knee, threshold)
        return np.minimum(_floats(r), knee**2) + self.gamma * (root - knee) * (2 - (root + knee) / threshold)


PACINGS: dict[str, Pacing] = {"hard": Hard(), "linear": Linear(), "mixture": Mixture()}


def get_pacing(pacing: str | Pacing) -> Pacing:
    """The scheme of that name, or the scheme itself."""
    if not isinstance(pacing, str):
        return pacing
    if pacing not in PACINGS:
        raise ValueError(f"pacing={pacing!r} is not one of {', '.join(PACINGS)}")
    return PACINGS[pacing]


def _floats(values: ArrayLike) -> Array:
    return np.asarray(values, dtype=float)
