"""A work as a picture."""
