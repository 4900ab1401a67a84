"""File readers, downloads and storage."""
