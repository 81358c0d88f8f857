"""The corpus as training takes it: whole poems only, with the dev set kept apart."""

import zlib
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Literal

from lianzi.corpus.reading import Genre, Poem, clauses, poem_files, read_file, read_rows, shi_stops
from lianzi.prosody.glyphs import is_han

__all__ = ["Part", "Poem", "clauses", "read_poems", "read_qu", "read_rows", "shi_stops"]

Part = Literal["shi", "ci", "dev"]

_CLONE_DEV_ONE_IN = 128


def read_poems(corpus: Path, part: Part) -> Iterator[Poem]:
    """Poems in their own glyphs, leaving out those with lost or non-Han characters."""
    genre: Genre = "ci" if part == "ci" else "shi"
    paths = poem_files(corpus, genre)
    is_clone = (corpus / "全唐诗").is_dir()
    if not is_clone:
        paths = [path for path in paths if (".dev." in path.name) == (part == "dev")]
        if not paths:
            raise FileNotFoundError(f"{corpus} holds neither {part} files nor a 全唐诗 folder")
    for path in paths:
        for poem in filter(_is_whole, read_file(path, genre)):
            if not is_clone or part == "ci" or _is_dev(poem) == (part == "dev"):
                yield poem


def read_qu(corpus: Path) -> Iterator[Poem]:
    """元曲 with no spoken parts. A title such as 中吕·阳春曲·题情 names the mode and tune first."""
    for path in poem_files(corpus, "qu"):
        for poem in filter(_is_whole, read_file(path, "qu")):
            yield replace(poem, title="".join(poem.title.split("·")[2:]))


def _is_whole(poem: Poem) -> bool:
    return bool(poem.lines) and all(map(is_han, set("".join(poem.lines))))


def _is_dev(poem: Poem) -> bool:
    """By its first line, so that a poem filed under two authors stays on one side."""
    return zlib.crc32(poem.lines[0].encode()) % _CLONE_DEV_ONE_IN == 0
