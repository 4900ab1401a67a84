"""The name under which the pickles of release 0.1.0 look for these classes."""

from .tables.imputer import LowRankImputer as LowRankImputer
