"""The experiments of the SPWNN paper. Their runs are in ``../records``."""
