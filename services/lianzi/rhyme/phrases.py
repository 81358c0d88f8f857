"""The phrases that lines end in, for each character of a rhyme group."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice

from lianzi.api.lookups import ListPhrasesRequest, Phrase, PhraseList, RhymeCharacter
from lianzi.corpus.spelling import in_script, search_key
from lianzi.prosody.books.book import Reading, RhymeBook, load_book
from lianzi.prosody.books.lookup import look_up_group
from lianzi.prosody.glyphs import fold
from lianzi.prosody.script import Script, script_of
from lianzi.prosody.tones.polyphones import UNLIKELY, level_chance, reads_either_way
from lianzi.rhyme import tables
from lianzi.rhyme.allusions import find_allusions

Counted = tuple[str, int]


def list_phrases(request: ListPhrasesRequest) -> PhraseList:
    book, name = load_book(request.rhyme_book), request.name.strip()
    group, wanted = look_up_group(book.name, name), re.sub(r"\W", "", request.tones)
    script = request.script or script_of(name) or "hans"
    members = [member for member in _members(book, group.name) if _fits(member[1].tone, wanted)]
    members.sort(key=lambda member: member[0] != fold(name))
    found: list[RhymeCharacter] = []
    for offset, (char, reading) in islice(enumerate(members), request.offset, None):
        counts = (c for c in _endings(book, char, reading) if request.length in (None, len(c[0])))
        if phrases := tuple(islice(_phrases(counts, book, reading, wanted, script), request.count)):
            if len(found) == request.limit:
                return PhraseList(book.name, group.name, tuple(found), offset)
            sense = in_script(reading.sense, script) or tables.gloss(search_key(char))
            found.append(RhymeCharacter(phrases[0].text[-1], reading.tone.value, sense, phrases))
    return PhraseList(book.name, group.name, tuple(found), None)


def phrases_ending_in(word: str, book: RhymeBook, script: Script) -> Iterator[Phrase]:
    """Those that are longer than the folded word, in any reading, commonest first."""
    key, seen = search_key(word), set()

    def longer(reading: Reading) -> Iterator[Phrase]:
        counts = _endings(book, word[-1], reading)
        own = (c for c in counts if len(c[0]) > len(key) and search_key(c[0]).endswith(key))
        return _phrases(own, book, reading, "", script)

    each = map(longer, book.entries.get(word[-1], ()))
    for phrase in heapq.merge(*each, key=lambda phrase: -phrase.count):
        if phrase.text not in seen:
            seen.add(phrase.text)
            yield phrase


def tones_of(word: str, book: RhymeBook) -> str:
    """For a folded word, read as it would be in a line. ？ is for a character the book lacks."""
    return "".join(_tone(f"□□{word}□", 2 + index, book) for index in range(len(word)))


def sense_of(word: str, script: Script) -> str:
    key = search_key(word)
    meanings = (found.allusion.meaning for found in find_allusions(key))
    return in_script(next(meanings, ""), script) or tables.gloss(key)


def _tone(line: str, index: int, book: RhymeBook) -> str:
    if line[index] not in book.entries:
        return "？"
    chance = level_chance(line, index, book)
    if 0 < chance < 1 and reads_either_way(book, line[index]):
        return "中"
    return "仄" if chance < UNLIKELY else "平" if chance > 1 - UNLIKELY else "中"


def _fits(tones: str, wanted: str) -> bool:
    """With their ends together, and only as far back as the shorter goes."""
    pairs = zip(reversed(tones), reversed(wanted), strict=False)
    return all(need in (own, "中") or own == "中" for own, need in pairs)


def _phrases(
    counts: Iterable[Counted], book: RhymeBook, last: Reading, wanted: str, script: Script
) -> Iterator[Phrase]:
    for text, count in counts:
        line = text.rjust(5, "□")
        tones = "".join(_tone(line, i, book) for i in range(5 - len(text), 4)) + last.tone
        if _fits(tones, wanted):
            yield Phrase(in_script(text, script), count, tones, sense_of(text, script))


def _groups_counted(book: RhymeBook, char: str, reading: Reading) -> list[str]:
    """Endings are counted by 平水韵. These are its groups that have this reading's sense."""
    if book.name == "pingshui":
        return [reading.group]
    classical = load_book().entries.get(char, ())
    if len(book.entries[char]) > 1:
        classical = tuple(
            own
            for own in classical
            if reading.classical_tone in (None, own.tone)
            and (own.pinyin == reading.pinyin or not (own.pinyin and reading.pinyin))
        )
    return [own.group for own in classical]


def _endings(book: RhymeBook, char: str, reading: Reading) -> Iterable[Counted]:
    groups = _groups_counted(book, char, reading)
    if len(groups) == 1:
        return tables.endings(char, groups[0])
    counts = Counter[str]()
    for group in groups:
        counts.update(dict(tables.endings(char, group)))
    return counts.most_common()


@lru_cache(maxsize=256)
def _members(book: RhymeBook, group: str) -> Sequence[tuple[str, Reading]]:
    """Those that end any phrase, the commonest at a line's end first."""
    entry = look_up_group(book.name, group)
    uses = {
        (char, reading): sum(tables.uses(char, g) for g in _groups_counted(book, char, reading))
        for char in filter(tables.last_characters().__contains__, entry.level + entry.oblique)
        for reading in book.entries[char]
        if reading.group == group
    }
    return sorted(filter(uses.__getitem__, uses), key=lambda member: -uses[member])
