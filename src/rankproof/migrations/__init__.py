"""Brings the stored formats of earlier releases up to date."""
