"""LaTeX in and out. A formula flows one way: tokens, a tree, symbols with their shapes, terms, a statement."""

from .statement import Statement
from .typeset import latex

__all__ = ["Statement", "latex"]
