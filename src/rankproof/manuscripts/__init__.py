"""Read the marked displays of a LaTeX manuscript. A manuscript is data, and is never run."""
