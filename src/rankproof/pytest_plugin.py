"""Run claims as pytest tests."""
