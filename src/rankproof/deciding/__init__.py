"""Decides a statement, by setting the search for counterexamples beside the search for proofs."""
