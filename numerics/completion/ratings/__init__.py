"""Predicting ratings."""

from .completer import RatingCompleter as RatingCompleter  # the pickles of release 0.1.0 look for it here
