"""A classical line word by word, with readings."""

from collections.abc import Iterator
from dataclasses import replace

from lianzi.api.translation import GlossedWord, Translation
from lianzi.prosody.books.book import load_book
from lianzi.prosody.glyphs import fold
from lianzi.prosody.script import Script
from lianzi.prosody.tones.polyphones import weigh
from lianzi.translation.classical.glossary import Target, Tokens, senses
from lianzi.translation.classical.reading import CLAUSE, render
from lianzi.translation.engines.base import Watcher
from lianzi.translation.phrase_based.writing import joined
from lianzi.translation.scripts import traditionalise
from lianzi.translation.stanzas import SourceLine, SourcePoem


def with_gloss(
    translation: Translation, poem: SourcePoem, script: Script, watcher: Watcher
) -> Translation:
    """The gloss is our own model's, whatever wrote the draft. Only verse has one."""
    if poem.source != "lzh":
        return translation
    target: Target = "zh" if translation.target == "zh" else "en"
    lines = list(translation.lines)
    for index, source in enumerate(poem.lines):
        watcher.report("styling", 1)
        if not (source.kept or source.heading):
            lines[index] = replace(lines[index], gloss=tuple(_words(source, target, script)))
    return replace(translation, lines=tuple(lines))


def _words(line: SourceLine, target: Target, script: Script) -> Iterator[GlossedWord]:
    for clause in CLAUSE.finditer(line.plain):
        folded, written = fold(clause[0]), line.written[clause.start() : clause.end()]
        readings = (weigh(folded, i, load_book("xinyun")) for i in range(len(folded)))
        pinyin = [found[0].reading.pinyin if found else "?" for found in readings]
        for start, end, tokens in sorted(render(clause[0], target).pieces):
            meaning = joined(_bare(folded[start:end], tokens, target), target)
            meaning = traditionalise(meaning) if script == "hant" else meaning
            yield GlossedWord(written[start:end], " ".join(pinyin[start:end]), meaning)


def _bare(word: str, tokens: Tokens, target: Target) -> Tokens:
    """What a word became, cut down to its sense in the glossary if it holds one."""
    parts = {tokens[i:j] for j in range(len(tokens) + 1) for i in range(j)}
    return next((sense for sense in senses(word, target) if sense in parts), tokens)
