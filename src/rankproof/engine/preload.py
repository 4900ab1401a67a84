"""Imported once by the fork server, so that no worker pays for loading the papers and their libraries."""

import contextlib
import gc

from ..experiments.store import published
from . import preload_displays  # noqa: F401
from .loading import load

gc.set_threshold(50_000)  # imports leave little garbage to look for
with contextlib.suppress(Exception):  # a worker meets the same error, and can report it
    import sympy.physics.units  # noqa: F401  (sympy imports it when it first simplifies)
    import torch._dynamo  # noqa: F401  (torch.optim imports it on first use)

    load(None)
    published("protocols")  # builds the reader of runs

gc.freeze()  # keeps the collector from copying the shared pages into each worker
