"""Checks that a claim yields."""
