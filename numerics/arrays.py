"""What all of the numerical code shares: the types of its arguments, and the product of layers."""

import sys
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import reduce
from typing import TYPE_CHECKING, Any, NewType, TypeVar

import numpy as np

if TYPE_CHECKING:
    from torch import Tensor
else:
    Tensor = NewType("Tensor", object)  # for annotations, which must not load torch

Entries = np.ndarray | Sequence[Sequence[float | Fraction]]  # a matrix that is not a tensor
MatrixLike = Entries | Tensor

_Layer = TypeVar("_Layer", bound=Any)


def is_tensor(value: object) -> bool:
    """Whether `value` is a torch tensor, found without importing torch."""
    return "torch" in sys.modules and isinstance(value, sys.modules["torch"].Tensor)


def network_map(weights: Iterable[_Layer]) -> _Layer:
    """The product W_N ⋯ W_1 of layers that are listed from input to output, in their own arithmetic.

    >>> network_map([np.array([[1], [2]]), np.array([[3, 4]])]).tolist()
    [[11]]
    """
    return reduce(lambda product, layer: layer @ product, weights)
