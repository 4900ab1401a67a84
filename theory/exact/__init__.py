"""Cases in rational arithmetic, or else in intervals. Only these confirm a counterexample."""
