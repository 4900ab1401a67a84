"""The language of statements: terms and their shapes, LaTeX in and out, and exact values."""

from .reading import Function
from .statement import Statement
from .terms import Unreadable

__all__ = ["Function", "Statement", "Unreadable"]
