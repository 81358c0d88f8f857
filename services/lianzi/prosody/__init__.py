"""Rhyme books, metrical rules and templates. Imports nothing else of ours."""
