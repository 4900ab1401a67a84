"""The language of statements: terms and their shapes, LaTeX in and out, and exact values."""

from .reading import Function as Function
from .statement import Statement as Statement
from .terms import Unreadable as Unreadable
