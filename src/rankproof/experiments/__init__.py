"""The papers' experiments: grids, scheduling and stored runs."""
