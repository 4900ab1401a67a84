"""Loading claims, running them in workers, and recomputing what a run stored."""
