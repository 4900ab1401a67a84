"""The name under which the pickles of release 0.1.0 look for these classes."""

from .ratings.factors import Predictor as Predictor
from .ratings.factors import Settings as Settings
