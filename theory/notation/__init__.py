"""LaTeX in and out. A formula flows one way: tokens, a tree, symbols and shapes, terms, a statement."""

from .statement import Statement
from .typeset import latex
