"""Arrays of whole numbers with the structures at which statements tend to fail, and random draws miss."""

from collections.abc import Callable

import numpy as np

_Maker = Callable[[np.random.Generator, int], np.ndarray]


def _whole(rng: np.random.Generator, *shape: int) -> np.ndarray:
    return rng.integers(-3, 4, shape)


def _signs(rng: np.random.Generator, n: int) -> np.ndarray:
    return rng.choice([-1, 1], n)


def _gram(factor: np.ndarray) -> np.ndarray:
    return factor @ factor.T


def _reflection(normal: np.ndarray) -> np.ndarray:
    return normal @ normal * np.eye(len(normal), dtype=int) - 2 * np.outer(normal, normal)


def _with_transpose(matrix: np.ndarray, sign: int) -> np.ndarray:
    return matrix + sign * matrix.T


_MATRICES: dict[str, _Maker] = {
    "identity": lambda rng, n: np.eye(n, dtype=int),
    "generic": lambda rng, n: rng.integers(-9, 10, (n, n)),
    "constant": lambda rng, n: np.ones((n, n), dtype=int),
    "nilpotent": lambda rng, n: np.eye(n, k=rng.choice([-1, 1]), dtype=int),
    "positive": lambda rng, n: rng.integers(1, 10, (n, n)),
    "rank one": lambda rng, n: np.outer(_whole(rng, n), _whole(rng, n)),
    "signed permutation": lambda rng, n: rng.permutation(np.diag(_signs(rng, n))),
    "semi-definite": lambda rng, n: _gram(_whole(rng, n, int(rng.integers(1, n + 1)))),
    "triangular": lambda rng, n: np.triu(np.ones((n, n), dtype=int), int(rng.integers(2))),
    "reflection": lambda rng, n: _reflection(_signs(rng, n) * rng.integers(1, 3, n)),
    "repeated spectrum": lambda rng, n: np.diag(rng.choice(_whole(rng, 2), n)),
    "graded spectrum": lambda rng, n: np.diag(2 ** np.minimum(np.arange(n), 12)),
    "symmetric": lambda rng, n: _with_transpose(_whole(rng, n, n), 1),
    "skew": lambda rng, n: _with_transpose(_whole(rng, n, n), -1),
    "signs": lambda rng, n: rng.choice([-1, 1], (n, n)),
    "zero": lambda rng, n: np.zeros((n, n), dtype=int),
}
_VECTORS: dict[str, _Maker] = {
    "identity": lambda rng, n: np.ones(n, dtype=int),
    "constant": lambda rng, n: np.ones(n, dtype=int),
    "nilpotent": lambda rng, n: (np.arange(n) == rng.integers(n)).astype(int),
    "positive": lambda rng, n: rng.integers(1, 10, n),
    "triangular": lambda rng, n: np.arange(1, n + 1),
    "reflection": lambda rng, n: (-1) ** np.arange(n),
    "graded spectrum": lambda rng, n: 2520 // np.arange(1, n + 1),
    "semi-definite": lambda rng, n: rng.integers(0, 3, n),
    "signs": _signs,
    "zero": lambda rng, n: np.zeros(n, dtype=int),
}
STRUCTURES = tuple(_MATRICES)


def structured(rng: np.random.Generator, shape: tuple[int, ...], structure: str) -> np.ndarray:
    """A matrix of that structure, cut to `shape`, or the nearest thing to it among vectors."""
    if 0 in shape:
        return np.zeros(shape, dtype=int)
    if len(shape) == 2 and 1 not in shape:
        return _MATRICES[structure](rng, max(shape))[: shape[0], : shape[1]]
    return _VECTORS.get(structure, _whole)(rng, int(np.prod(shape))).reshape(shape)
