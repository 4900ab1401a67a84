"""What dropout does to a user's trained network: the work of ``rankproof inspect``."""

from .stored import read_inspection

__all__ = ["read_inspection"]
