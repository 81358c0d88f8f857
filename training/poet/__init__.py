"""Preparing, training, exporting and evaluating the poet model."""
