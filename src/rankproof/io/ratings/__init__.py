"""Files of ratings, and saved rating models."""
