"""Each claim of the two papers is a test of its own, named by its id: ``pytest -k lemma-a1``."""

from rankproof.engine.loading import load

__rankproof_claims__ = load(None)
