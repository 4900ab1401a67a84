"""Judges each step of a manuscript that has no marks, in the context that the manuscript gives it."""

from .findings import Audit, Case, Fact, Source, Status, Step
from .running import audit

__all__ = ["Audit", "Case", "Fact", "Source", "Status", "Step", "audit"]
