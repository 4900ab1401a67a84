"""The checks that a claim yields. Each is built cheaply and run later, in a worker, with a seed."""

from .base import Check
from .comparison import equality, inequality
from .convex import optimum
from .dynamics import descent, flow, gradient
from .observations import Finding, empirical, figure
from .proofs import derivation
from .sampling import sample_mean
from .statements import holds, sides_of
from .symbolic import bound, identity

__all__ = [
    "Check",
    "Finding",
    "bound",
    "derivation",
    "descent",
    "empirical",
    "equality",
    "figure",
    "flow",
    "gradient",
    "holds",
    "identity",
    "inequality",
    "optimum",
    "sample_mean",
    "sides_of",
]
