"""The search for a proof. Nothing here is trusted: each step that it finds goes through the kernel."""

from .prover import Prover as Prover
