"""One ridge regression for each row of a sparse matrix, solved in batches of rows of like length."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Table = NDArray[np.float32]

_PADDING = 1.2  # the longest row of a batch over its shortest, at most
_BATCH_ENTRIES = 6_000  # keeps a batch's design matrices in the processor's cache


@dataclass(frozen=True)
class _Batch:
    """Rows padded to one length. The padding points one past the last column, and its values are 0."""

    rows: NDArray[np.intp]
    columns: NDArray[np.int32]
    values: Table


class RowRegressions:
    """The seen entries of a matrix, arranged to regress each row on features of its columns."""

    def __init__(self, matrix: csr_array) -> None:
        self.counts = np.diff(matrix.indptr)
        self._batches = []
        seen = np.flatnonzero(self.counts)
        classes = np.ceil(np.log(self.counts[seen]) / np.log(_PADDING))
        for length_class in np.unique(classes):
            alike = seen[classes == length_class]
            length = int(self.counts[alike].max())
            step = max(_BATCH_ENTRIES // length, 1)
            for rows in np.split(alike, range(step, len(alike), step)):
                positions = matrix.indptr[rows, None] + np.arange(length)
                inside = positions < matrix.indptr[rows + 1, None]
                columns = np.where(inside, matrix.indices.take(positions, mode="clip"), matrix.shape[1])
                values = np.where(inside, matrix.data.take(positions, mode="clip"), 0)
                self._batches.append(_Batch(rows, columns.astype(np.int32), values.astype(np.float32)))

    def solve(self, features: Table, offsets: Table, priors: Table, ridges: Table) -> tuple[Table, float]:
        """For each row u, minimize Σ_i (y_ui − offsets_i − features_i·x)² + Σ_j ridges_j (x_j − priors_uj)².

        Returns the solutions, and the squared error of all rows without the ridge terms.
        """
        scales = ridges**-0.5  # in these units every ridge is 1
        features = np.pad(features * scales, ((0, 1), (0, 0)))
        offsets = np.pad(offsets, (0, 1))
        solutions = priors / scales
        squared_error = 0.0
        for batch in self._batches:
            design = features.take(batch.columns, axis=0)
            targets = (batch.values - offsets.take(batch.columns))[:, :, None]
            targets -= design @ solutions[batch.rows, :, None]
            if design.shape[1] < design.shape[2]:  # fewer entries than unknowns: the dual system is smaller
                residuals = _solve_shifted(design @ design.mT, targets)
                steps = design.mT @ residuals
            else:
                steps = _solve_shifted(design.mT @ design, design.mT @ targets)
                residuals = targets - design @ steps
            solutions[batch.rows] += steps[:, :, 0]
            squared_error += float(np.vdot(residuals, residuals))
        return solutions * scales, squared_error


def _solve_shifted(grams: Table, targets: Table) -> Table:
    """(G + I)⁻¹ t for a stack of G and t."""
    grams += np.eye(grams.shape[-1], dtype=grams.dtype)
    return np.linalg.solve(grams, targets).astype(np.float32, copy=False)
