"""The paper's empirical statements, decided on stored runs by fixed rules."""
