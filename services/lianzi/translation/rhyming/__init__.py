"""Rhyme in a translation: which lines should rhyme, and whether they do."""
