"""Released derivations of claims that the kernel now proves from their statements."""
