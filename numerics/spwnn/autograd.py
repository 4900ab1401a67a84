"""Functions of the spectrum inside torch's autograd."""

from typing import Any

import torch
from torch.autograd.function import once_differentiable

from rankproof.numerics.spwnn.penalties import penalty_gradient, singular_values
from rankproof.numerics.spwnn.spectrum import Penalty


class SpectralFunction(torch.autograd.Function):
    """R(M), with the gradient by formula: torch's own is NaN at a zero singular value. First order only."""

    @staticmethod
    def forward(context: Any, matrix: torch.Tensor, penalty: Penalty) -> torch.Tensor:
        context.penalty = penalty
        context.save_for_backward(matrix)
        return matrix.new_tensor(penalty.value(singular_values(matrix)))

    @staticmethod
    @once_differentiable
    def backward(context: Any, outer: torch.Tensor) -> tuple[torch.Tensor, None]:
        (matrix,) = context.saved_tensors
        return outer * matrix.new_tensor(penalty_gradient(matrix, context.penalty)), None
