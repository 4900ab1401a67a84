"""Claims, evidence and the other plain data of which a run's results are made."""
