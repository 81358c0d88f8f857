"""A word: what poets set against it, the line endings that it is part of, and its precedents."""

import unicodedata
from itertools import islice
from pathlib import Path

from lianzi.api.lookups import Antithesis, LookUpWordRequest, WordEntry
from lianzi.core.errors import InputError
from lianzi.corpus.index import open_index
from lianzi.corpus.spelling import in_script, search_key
from lianzi.prosody.books.book import load_book
from lianzi.prosody.glyphs import fold, is_han
from lianzi.prosody.script import script_of
from lianzi.rhyme import tables
from lianzi.rhyme.allusions import allusion_in_script, find_allusions
from lianzi.rhyme.phrases import phrases_ending_in, sense_of, tones_of
from lianzi.rhyme.precedents import index_notes, precedent


def look_up_word(request: LookUpWordRequest, corpus: Path) -> WordEntry:
    """`corpus` is the folder of the index, which need not exist."""
    word = read_word(request.word)
    if not word:
        raise InputError("Give one word in Chinese characters to look up, such as 明月.")
    book, key, count = load_book(request.rhyme_book), search_key(word), request.count
    script = request.script or script_of(word) or "hans"
    with open_index(corpus) as index:
        matches = list(islice(index.lines_with(key), count)) if index else []
    return WordEntry(
        word=word,
        tones=tones_of(fold(word), book),
        sense=sense_of(word, script),
        antitheses=tuple(
            Antithesis(in_script(other, script), couplets, tones_of(other, book))
            for other, couplets in islice(tables.antitheses(key), count)
        ),
        phrases=tuple(islice(phrases_ending_in(fold(word), book, script), count)),
        allusions=tuple(allusion_in_script(f.allusion, script) for f in find_allusions(key)),
        precedents=tuple(precedent(match, script) for match in matches),
        indexed=index is not None,
        notes=index_notes(index),
    )


def read_word(typed: str) -> str:
    """Without spaces, unseen characters and the marks around it. Empty unless the rest is Han."""
    kinds = {char: unicodedata.category(char) for char in typed}
    shown = "".join(c for c in typed if not c.isspace() and kinds[c] not in ("Cf", "Mn"))
    word = shown.strip("".join(char for char, kind in kinds.items() if kind.startswith("P")))
    return word if all(map(is_han, word)) else ""
