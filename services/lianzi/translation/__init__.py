"""Translating poems: stage I carries the meaning over, and stage II makes it a poem again."""
