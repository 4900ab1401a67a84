"""Derivations in sympy: its symbols, their exact values, and the provers that close a step."""
