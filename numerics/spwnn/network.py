"""A deep linear network M = M_N … M₁ for matrix completion, with its gradient and Adam step by hand."""

import math
from itertools import pairwise

import numpy as np
import torch

from rankproof.numerics.spwnn.pacing import Array
from rankproof.numerics.spwnn.spectrum import Penalty

BETA_MEAN, EPSILON = 0.9, 1e-8  # torch's defaults for Adam


def gaussian_layers(shape: tuple[int, ...], depth: int, scale: float, seed: int) -> list[Array]:
    """[M₁, …, M_N] with deviation scale^(1/N)/√n, where n, the shorter side, is the hidden width."""
    rows, columns = shape
    width = min(shape)
    rng = np.random.default_rng([seed, 0, 1])  # apart from any stream that drew the data from the same seed
    deviation = scale ** (1 / depth) / math.sqrt(width)
    sizes = [columns, *[width] * (depth - 1), rows]
    return [deviation * rng.standard_normal((after, before)) for before, after in pairwise(sizes)]


class Network:
    """The layers and Adam's state, each in one flat buffer so that one update serves every layer.

    The loss is `loss_weight` times the sum of squared errors on the entries of `observed` that are not NaN.
    """

    def __init__(
        self,
        layers: list[Array],
        observed: Array,
        loss_weight: float,
        dtype: torch.dtype,
        device: torch.device,
        beta_square: float = 0.999,
    ) -> None:
        def tensor(array: Array) -> torch.Tensor:
            return torch.tensor(array, dtype=dtype, device=device)

        def split(flat: torch.Tensor) -> list[torch.Tensor]:
            parts = flat.split([layer.size for layer in layers])
            return [part.view(layer.shape) for part, layer in zip(parts, layers, strict=True)]

        self._target = tensor(np.nan_to_num(observed))
        self._pull = tensor(2 * loss_weight * ~np.isnan(observed))
        self._weights = tensor(np.concatenate([layer.ravel() for layer in layers]))
        self._gradient, self._mean, self._square = (torch.zeros_like(self._weights) for _ in range(3))
        self.layers, self._gradients = split(self._weights), split(self._gradient)
        self._beta_square = beta_square
        self.steps = 0
        self._forward()

    @property
    def matrix(self) -> torch.Tensor:
        return self._products[-1]

    def step(self, rate: float, penalty: Penalty | None = None, mu: float = 0.0) -> Array | None:
        """One Adam step on L + μR. With a penalty, returns the singular values at which it was taken."""
        outer = self._loss_gradient()
        sigma = None
        if penalty is not None:
            left, values, right = _svd(self.matrix)
            sigma = values.cpu().numpy().astype(float)
            slopes = torch.from_numpy(mu * penalty.slopes(sigma)).to(values.dtype).to(values.device)
            outer.addmm_(left.mul_(slopes), right)
        self._descend(rate, outer)
        return sigma

    def _loss_gradient(self) -> torch.Tensor:
        return (self.matrix - self._target).mul_(self._pull)

    def _descend(self, rate: float, outer: torch.Tensor) -> None:
        """One step, given the objective's gradient in M."""
        self._backward(outer)
        self._adam(rate)
        self._forward()

    def _forward(self) -> None:
        self._products = [self.layers[0]]
        for layer in self.layers[1:]:
            self._products.append(layer @ self._products[-1])

    def _backward(self, outer: torch.Tensor) -> None:
        for index in range(len(self.layers) - 1, 0, -1):
            torch.matmul(outer, self._products[index - 1].mT, out=self._gradients[index])
            outer = self.layers[index].mT @ outer
        self._gradients[0].copy_(outer)

    def _adam(self, rate: float) -> None:
        self.steps += 1
        self._mean.lerp_(self._gradient, 1 - BETA_MEAN)
        self._square.lerp_(self._gradient.square_(), 1 - self._beta_square)
        unbias = math.sqrt(1 - self._beta_square**self.steps)
        spread = torch.sqrt(self._square, out=self._gradient).add_(EPSILON * unbias)
        self._weights.addcdiv_(self._mean, spread, value=-rate * unbias / (1 - BETA_MEAN**self.steps))


def _svd(matrix: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """The penalties push on the smallest singular values, which CUDA's default Jacobi driver gets least well.

    Its other driver is slow, so single precision goes through the Gram matrix in double precision there.
    In single precision an SVD can, rarely, fail to converge on clustered values. It is then taken in double
    precision on the CPU, since Apple's GPUs have none.
    """
    try:
        if matrix.is_cuda and matrix.dtype == torch.float32:
            return _svd_by_gram(matrix)
        return tuple(
            torch.linalg.svd(matrix, full_matrices=False, driver="gesvd" if matrix.is_cuda else None)
        )
    except torch.linalg.LinAlgError:
        parts = torch.linalg.svd(matrix.cpu().double(), full_matrices=False)
        return tuple(part.to(matrix.dtype).to(matrix.device) for part in parts)


def _svd_by_gram(matrix: torch.Tensor) -> tuple[torch.Tensor, ...]:
    """Squaring costs half of the 16 digits, which leaves more than single precision has."""
    if matrix.shape[0] > matrix.shape[1]:
        left, values, right = _svd_by_gram(matrix.T)
        return right.T, values, left.T
    wide = matrix.double()
    left = torch.linalg.eigh(wide @ wide.T).eigenvectors
    right = left.T @ wide
    values, order = torch.linalg.vector_norm(right, dim=1).sort(descending=True)
    right = torch.nn.functional.normalize(right[order], eps=torch.finfo(torch.float64).tiny)
    return left[:, order].float(), values.float(), right.float()
