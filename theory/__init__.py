"""Symbolic derivations: exact, and independent of the numerical library."""
