"""Measuring the shipped model through the libraries that serve it."""
