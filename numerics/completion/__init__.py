"""scikit-learn estimators that complete tables and ratings."""
