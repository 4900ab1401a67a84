"""The search for counterexamples. Nothing here is trusted: `theory` confirms every find."""
