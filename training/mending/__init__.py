"""Fitting the ranking of mends to model-labelled rewordings."""
