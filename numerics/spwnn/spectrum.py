"""The penalties of Table 1 and SPWNN, as functions of the singular values σ₁ ≥ σ₂ ≥ … ≥ 0.

`value(sigma)` is R, and `slopes(sigma)` is ∂R/∂σ_i, so that ∇R = U diag(slopes) Vᵀ. Where a singular value is
zero the slope may be infinite; it is given as 0, which is a subgradient there. F is ‖M‖_F = ‖σ‖₂.
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from rankproof.numerics.spwnn.pacing import Array, Pacing, get_pacing


class Penalty(Protocol):
    """A function of the singular values, with its derivative."""

    def value(self, sigma: Array) -> float: ...

    def slopes(self, sigma: Array) -> Array: ...


@dataclass(frozen=True)
class Nuclear:
    """R = Σσ_i."""

    def value(self, sigma: Array) -> float:
        return float(np.sum(sigma))

    def slopes(self, sigma: Array) -> Array:
        return _power(sigma, 0)


@dataclass(frozen=True)
class Schatten:
    """R = (Σσ_i^p)^(1/p), as Table 1 prints it, or Σσ_i^p without the `root`."""

    p: float
    root: bool = True

    def __post_init__(self) -> None:
        if not 0 < self.p < np.inf:
            raise ValueError(f"p={self.p!r} must be a positive number")

    def value(self, sigma: Array) -> float:
        total = float(_power(sigma, self.p).sum())
        return total ** (1 / self.p) if self.root else total

    def slopes(self, sigma: Array) -> Array:
        if not self.root:
            return self.p * _power(sigma, self.p - 1)
        return _power(sigma / (self.value(sigma) or 1.0), self.p - 1)


@dataclass(frozen=True)
class Weighted:
    """R = Σw_iσ_i with fixed weights, the first for the largest singular value."""

    weights: tuple[float, ...]

    def __post_init__(self) -> None:
        if not all(0 <= weight < np.inf for weight in self.weights):
            raise ValueError(f"weights={self.weights!r} must be finite and not negative")

    def value(self, sigma: Array) -> float:
        return float(self.slopes(sigma) @ sigma)

    def slopes(self, sigma: Array) -> Array:
        if len(self.weights) != len(sigma):
            raise ValueError(
                f"{len(self.weights)} weights for {len(sigma)} singular values: give one for each"
            )
        return np.where(sigma > 0, self.weights, 0.0)


@dataclass(frozen=True)
class Reweighted:
    """R = Σw_iσ_i with w_i = `scale`/(σ_i + `offset`), after Gu et al. 2014. The slopes hold w fixed."""

    offset: float
    scale: float = 1.0

    def __post_init__(self) -> None:
        if not (0 < self.offset < np.inf and 0 < self.scale < np.inf):
            raise ValueError(f"offset={self.offset!r} and scale={self.scale!r} must be positive numbers")

    def value(self, sigma: Array) -> float:
        return float(self.slopes(sigma) @ sigma)

    def slopes(self, sigma: Array) -> Array:
        return np.where(sigma > 0, self.scale / (sigma + self.offset), 0.0)


@dataclass(frozen=True)
class Ratio:
    """R = Σσ_i/F, and 0 for the zero matrix."""

    def value(self, sigma: Array) -> float:
        return float(np.sum(sigma)) / _frobenius(sigma)

    def slopes(self, sigma: Array) -> Array:
        norm = _frobenius(sigma)
        return (_power(sigma, 0) - self.value(sigma) * sigma / norm) / norm


@dataclass(frozen=True)
class Spwnn:
    """R = Σf(r_i, λ) with r_i = w_iσ_i/F and w_i = σ_i^−p. Hard pacing gives Σ min(r_i, λ).

    Attributes:
        p: The weights' exponent, in [0, 1). At 0 there are no weights.
        threshold: λ. At infinity, hard and linear pacing admit every singular value in full.
        pacing: "hard", "linear", "mixture", or a scheme from `pacing`.
        frozen: The slopes treat w as a constant, and are then not the derivative of the value.
        normalized: Whether r_i is divided by F.
    """

    p: float
    threshold: float = np.inf
    pacing: str | Pacing = "hard"
    frozen: bool = False
    normalized: bool = True

    def __post_init__(self) -> None:
        if not 0 <= self.p < 1:
            raise ValueError(f"p={self.p!r} must lie in [0, 1): the weights are σ^−p")
        if not self.threshold > 0:
            raise ValueError(f"threshold={self.threshold!r} must be positive; infinity turns pacing off")
        get_pacing(self.pacing)

    def costs(self, sigma: Array) -> Array:
        """r_i."""
        return _power(sigma, 1 - self.p) / (_frobenius(sigma) if self.normalized else 1.0)

    def selection(self, sigma: Array) -> Array:
        """c_i."""
        return get_pacing(self.pacing).weight(self.costs(sigma), self.threshold)

    def value(self, sigma: Array) -> float:
        return float(get_pacing(self.pacing).latent(self.costs(sigma), self.threshold).sum())

    def slopes(self, sigma: Array) -> Array:
        norm = _frobenius(sigma) if self.normalized else 1.0
        weights = _power(sigma, -self.p) / norm
        selected = get_pacing(self.pacing).weight(weights * sigma, self.threshold) * weights
        direct = selected if self.frozen else (1 - self.p) * selected
        return direct - (selected @ sigma) * (sigma / norm) / norm if self.normalized else direct


def effective_rank_of(sigma: ArrayLike) -> float:
    """exp of the entropy of σ/‖σ‖₁ (Section 5), and 0 for the zero matrix."""
    sigma = np.asarray(sigma, dtype=float)
    shares = sigma[sigma > 0] / (sigma.sum() or 1.0)
    return float(np.exp(-shares @ np.log(shares))) if shares.size else 0.0


def _power(sigma: Array, exponent: float) -> Array:
    """σ^exponent, and 0 where σ is 0."""
    return np.power(sigma, float(exponent), out=np.zeros(len(sigma)), where=np.greater(sigma, 0))


def _frobenius(sigma: Array) -> float:
    """F without overflow, or 1 for the zero matrix, where it only ever divides zeros."""
    return float(np.hypot.reduce(sigma)) or 1.0
