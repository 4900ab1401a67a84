"""Imported once by the fork server for a manuscript, so that its workers share the reader and the library."""

import gc

import cvxpy  # noqa: F401

from ..checks import displays  # noqa: F401
from ..proving import facts  # noqa: F401  (it loads z3)
from ..theory.classical import LIBRARY
from . import execution  # noqa: F401

gc.set_threshold(50_000)  # reading leaves little garbage to look for
list(LIBRARY.values())
gc.freeze()  # keeps the collector from copying the shared pages into each worker
