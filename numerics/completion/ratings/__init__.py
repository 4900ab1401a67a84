"""Predicting ratings."""
