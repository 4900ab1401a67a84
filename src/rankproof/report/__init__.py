"""Views of a run's results."""

from .pages import render

__all__ = ["render"]
