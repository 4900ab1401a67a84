"""Dropout in deep linear networks: the regularizer, its envelope, sampling and training."""
