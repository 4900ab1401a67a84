"""The name under which the pickles of release 0.1.0 look for these classes."""

from .tables.rows import Model as Model
from .tables.rows import RowPenalty as RowPenalty
