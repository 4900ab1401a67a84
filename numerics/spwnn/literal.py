"""Eq. 2 term by term, for torch to differentiate: an oracle for the gradients by formula."""

import numpy as np
import torch
from numpy.typing import ArrayLike


def literal_penalty(
    matrix: torch.Tensor, *, p: float, threshold: float, frozen: bool = False
) -> torch.Tensor:
    """R = Σ c_i r_i − λc_i with hard pacing. It is NaN where σ_i = 0: train with `spwnn_penalty`."""
    sigma = torch.linalg.svdvals(matrix)
    weights = (sigma.detach() if frozen else sigma) ** -p
    costs = weights * sigma / torch.linalg.matrix_norm(matrix)
    return torch.sum((costs < threshold) * (costs - threshold))


def literal_loss(matrix: torch.Tensor, table: ArrayLike) -> torch.Tensor:
    """L = ‖P_Ω(M̂) − P_Ω(M)‖²_F, where `table` is M̂ with NaN outside Ω."""
    target = matrix.new_tensor(np.asarray(table, dtype=float))
    return torch.sum((~target.isnan() * (target.nan_to_num() - matrix)) ** 2)
