"""Looks for counterexamples and for proofs. Nothing here is trusted: `theory` checks every find."""
