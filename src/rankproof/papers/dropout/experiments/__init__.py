"""The experiments of the dropout paper. Their runs are in ``../records``."""
