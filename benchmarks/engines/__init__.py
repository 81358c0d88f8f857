"""The contenders in decoding. Each module has `setups`, and is imported in a process of its own.

A setup is one way to use so many threads on a batch. Its function is given a seed, continues one
prompt by LENGTH characters for each row, and returns how many it wrote.
"""

from collections.abc import Callable, Iterator

Setups = Iterator[tuple[str, Callable[[int], int]]]

TITLE = "秋夜思乡"
PROMPT = [2, 100, 101, 102, 103]
"""The peers' ids, as many as the poet reads for TITLE."""
LENGTH = 28
TEMPERATURE = 0.8
TOP_K = (0, 10)
"""The peers may sample from all the characters or, if that is faster, from the likeliest few."""
