"""Adding poems to the local index, which is written afresh and then replaces the old one."""

import lzma
import re
import shutil
import sqlite3
import subprocess
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from operator import add
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple, get_args

from lianzi.core.errors import InputError, Unavailable
from lianzi.corpus.index import FILE_NAME, IDS_PER_RENOWN, STOPS, StoredPoem, open_index, tokens
from lianzi.corpus.reading import Genre, Poem, poem_files, read_file
from lianzi.corpus.renown import renown
from lianzi.corpus.spelling import search_key

Progress = Callable[[str, float], None]
"""Is told what is being done, and how much of it, from 0 to 1."""

_SCHEMA = """
PRAGMA journal_mode = OFF;
CREATE TABLE poems (id INTEGER PRIMARY KEY, text TEXT, title TEXT, author TEXT, dynasty TEXT);
CREATE VIRTUAL TABLE pairs USING fts5(
    tokens, content = '', tokenize = ascii, prefix = 1, detail = none, columnsize = 0
);
"""
_GIT_URL = re.compile(r"[a-z+]+://|\w[\w.-]*@[\w.-]+:")
_NOTE = re.compile("[(（][^()（）]*[)）]")
_NOT_VERSE = re.compile(rf"[^\w□{STOPS}]|[\x00-\x7f]")
_STOP = re.compile(f"[{STOPS}]")
_ERAS = ("唐隋五", "宋", "先秦汉三魏晋南", "辽金元", "明", "清")
"""In the order of their precedents, by the first character of a dynasty's name."""
_LONGEST_TITLE = 60
_BATCH = 2000


class Added(NamedTuple):
    new: int
    total: int


@contextmanager
def fetched(source: str) -> Iterator[Path]:
    """A folder as it is, or a clone of a git URL for as long as it is needed."""
    if Path(source).is_dir():
        yield Path(source)
        return
    if not _GIT_URL.match(source):
        raise InputError(f"{source} is neither a folder nor a git URL.")
    if not shutil.which("git"):
        raise Unavailable("git is not installed: download the poems, and give their folder.")
    with TemporaryDirectory() as clone:
        # Git shows its own progress, and its own reason for failing.
        if subprocess.run(["git", "clone", "--depth=1", "--", source, clone]).returncode:
            raise Unavailable("git could not clone that URL.")
        yield Path(clone)


def add_poems(root: Path, folder: Path, progress: Progress = lambda *_: None) -> Added:
    """Index the poems under `root` in `folder`, with those that are there already."""
    with open_index(folder) as index:
        poems = {(poem.text, poem.author): poem for poem in (index.poems() if index else ())}
    before = len(poems)
    for poem in _read(root, progress):
        poems.setdefault((poem.text, poem.author), poem)
    if len(poems) > before:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix="adding-") as scratch:
            try:
                _write(path := Path(scratch, FILE_NAME), list(poems.values()), progress)
            except sqlite3.OperationalError as error:
                raise Unavailable(f"The index cannot be written in {folder}: {error}") from None
            path.replace(folder / FILE_NAME)
    return Added(len(poems) - before, len(poems))


def _read(root: Path, progress: Progress) -> Iterator[StoredPoem]:
    files = [(path, genre) for genre in get_args(Genre) for path in poem_files(root, genre)]
    if not files:
        raise InputError(
            "The source has no 全唐诗 or 宋词 folder, and no shi.*.jsonl.xz, ci.jsonl.xz or "
            "qu.jsonl.xz: give the folder that holds them."
        )
    size, done = sum(path.stat().st_size for path, _ in files) or 1, 0
    for path, genre in files:
        progress("reading the poems", done / size)
        done += path.stat().st_size
        try:
            yield from filter(lambda poem: poem.text, map(_stored, read_file(path, genre)))
        except (ValueError, KeyError, TypeError, AttributeError, EOFError, lzma.LZMAError) as error:
            raise InputError(
                f"{path.name} is damaged, or is not a file of poems ({error!r:.100})."
            ) from None


def _stored(poem: Poem) -> StoredPoem:
    """Without the editors' notes and quotation marks."""
    text = "".join(map(add, poem.lines, poem.stops.replace("¶", "。")))
    text = _NOT_VERSE.sub("", _NOTE.sub("", text)).lstrip(STOPS)
    title = "·".join(dict.fromkeys(filter(None, (poem.tune, poem.title))))
    if len(title) > _LONGEST_TITLE:
        title = title[: _LONGEST_TITLE - 1] + "…"
    return StoredPoem(text, title, poem.author.strip(), poem.dynasty.strip())


def _merit(poem: StoredPoem) -> tuple[int, int, int]:
    """Lower is better. Equals are shuffled, so that no one poet fills a page."""
    opening = "".join(_STOP.split(poem.text, 2)[:2])
    dynasty = search_key(poem.dynasty[:1]) or "?"
    era = next((i for i, heads in enumerate(_ERAS) if dynasty in heads), len(_ERAS))
    return renown(opening, poem.author), era, zlib.crc32(poem.text.encode())


def _write(path: Path, poems: Sequence[StoredPoem], progress: Progress) -> None:
    progress("putting them in order", 0)
    ranked = sorted(zip(map(_merit, poems), poems, strict=True))
    rows = [(merit[0] * IDS_PER_RENOWN + n, *poem) for n, (merit, poem) in enumerate(ranked)]
    with closing(sqlite3.connect(path)) as database, database:
        database.executescript(_SCHEMA)
        for start in range(0, len(rows), _BATCH):
            progress("indexing", start / len(rows))
            batch = rows[start : start + _BATCH]
            database.executemany("INSERT INTO poems VALUES (?, ?, ?, ?, ?)", batch)
            database.executemany(
                "INSERT INTO pairs (rowid, tokens) VALUES (?, ?)",
                ((number, tokens(text)) for number, text, *_ in batch),
            )
        progress("compacting the index", 1)
        database.execute("INSERT INTO pairs (pairs) VALUES ('optimize')")
