"""The root mean square error."""

import numpy as np
from numpy.typing import ArrayLike


def rmse(predictions: ArrayLike, values: ArrayLike = 0.0) -> float:
    """The root mean square of the differences, at scales whose squares would overflow or vanish too.

    >>> rmse([3e-200, 3e-200]), rmse(2, [1, 3])
    (3e-200, 1.0)
    """
    errors = np.subtract(predictions, values)
    exponent = np.frexp(np.abs(errors).max(initial=0))[1]  # a power of two changes no digit
    return float(np.ldexp(np.sqrt(np.mean(np.ldexp(errors, -exponent) ** 2)), exponent))
