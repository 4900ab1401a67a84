"""Mianjy and Arora, On Dropout and Nuclear Norm Regularization."""
