"""The self-paced weighted nuclear norm: penalties, dynamics, training and solvers."""
