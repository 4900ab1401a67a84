"""Derivations in sympy: its symbols, their exact values, and what a step asks of the kernel."""
