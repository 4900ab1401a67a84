"""The claims of the two papers."""
