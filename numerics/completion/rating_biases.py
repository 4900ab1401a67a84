"""The name under which the pickles of release 0.1.0 look for these classes."""

from .ratings.biases import Biases as Biases
