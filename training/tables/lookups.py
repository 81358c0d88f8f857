"""Build the look-ups' tables: antitheses, line endings, glosses, 蒙求's headings and renown."""

import json
import lzma
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, groupby
from operator import add, itemgetter
from pathlib import Path

import typer

from lianzi.corpus import renown
from lianzi.corpus.renown import Renown, fingerprint
from lianzi.corpus.spelling import in_script, search_key
from lianzi.engine.tags import Quality
from lianzi.prosody.books.book import Reading, Tone, load_book
from lianzi.prosody.glyphs import fold
from lianzi.rhyme import allusions, tables
from training.corpus import Poem, clauses, read_poems, read_rows
from training.couplets.data import Pair, facing_clauses, read_primers
from training.meter_labels import fixed_tones
from training.planner.dictionaries import read_glosses
from training.poet.data.quality import Anthologies

Counts = Mapping[str, Counter[str]]

_FEWEST = 3
_MOST_ANTITHESES = 40
_ENOUGH = 3
"""A row is filled up to this length with what occurs only twice."""
_MOST_ENDINGS = 40
"""Of each length, for one character."""
_MOST_CUT = 0.8
_GLOSS_LENGTH = 50


def middle_couplets(poems: Iterable[Poem]) -> Iterator[Pair]:
    """Of 律诗 and 排律, where the form asks for antithesis."""
    entries = load_book().entries.items()
    sure = {char: own[0].tone for char, own in entries if len({r.tone for r in own}) == 1}
    for poem in poems:
        if len(poem.lines) >= 8 and fixed_tones(lines := _folded(poem), sure):
            yield from zip(lines[2:-2:2], lines[3:-2:2], strict=True)


def count_antitheses(couplets: Sequence[Pair]) -> Counts:
    """Facing characters and facing words, keyed by `search_key`.

    A line's words are its feet of two and its tail of three. The tail also holds a word of two,
    which is taken to be the commoner pair in both lines together: 入|海流 or 千里|目.
    """
    pairs = Counter(line[i : i + 2] for line in chain(*couplets) for i in range(len(line) - 1))
    faced = Counter[Pair]()
    for upper, lower in couplets:
        size = len(upper)
        tail = size - 3 if size % 2 else size
        spans = [(i, i + 1) for i in range(size)] + [(i, i + 2) for i in range(0, tail, 2)]
        if tail >= 0 and size % 2:
            start = max(
                (tail, tail + 1), key=lambda i: pairs[upper[i : i + 2]] * pairs[lower[i : i + 2]]
            )
            spans += [(tail, size), (start, start + 2)]
        faced.update((upper[start:end], lower[start:end]) for start, end in spans)
    spellings: dict[str, str] = {}
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for (upper, lower), count in faced.most_common():
        one, other = search_key(upper), search_key(lower)
        if one != other:
            counts[one][spellings.setdefault(other, lower)] += count
            counts[other][spellings.setdefault(one, upper)] += count
    return counts


def count_endings(poems: Sequence[Poem]) -> Counts:
    """For a character and its group of 平水韵, the one or two characters before it at a line's
    end. "" counts all its lines. A line that recurs counts once.

    An ending of two is left out if its first character nearly always belongs with the one before
    it, by mutual information: 里行 is only the end of 万里行.
    """
    text = " ".join(line for poem in poems for line in _folded(poem))
    chars, pairs = Counter(text), Counter(map(add, text, text[1:]))
    cut: dict[str, Counter[str]] = defaultdict(Counter)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    seen = set()
    for poem in poems:
        lines = _folded(poem)
        rhymed = [i for i, stop in enumerate(poem.stops) if stop in "。¶"]
        for index, line in enumerate(lines):
            if len(line) >= 3 and line not in seen:
                seen.add(line)
                if reading := _last_reading(lines, index, rhymed, is_ci=bool(poem.tune)):
                    own = counts[key := line[-1] + reading.group]
                    own[""] += 1
                    own[line[-2]] += 1
                    if len(line) % 2:
                        own[line[-3:-1]] += 1
                    if pairs[line[-3:-1]] / chars[line[-3]] > pairs[line[-2:]] / chars[line[-1]]:
                        cut[key][line[-2]] += 1
    for key, own in cut.items():
        for head, times in own.items():
            if times > _MOST_CUT * counts[key][head]:
                del counts[key][head]
    return counts


def _last_reading(
    lines: Sequence[str], index: int, rhymed: Sequence[int], *, is_ci: bool
) -> Reading | None:
    """A polyphone's reading, where the rhyme shows it: 行 is háng beside 香, and xíng beside 声."""
    entries = load_book().entries
    own = entries.get(lines[index][-1], ())
    if len(own) > 1:
        near = sorted((i for i in rhymed if i != index), key=lambda i: abs(i - index))[:2]
        around = [r for i in near for r in entries.get(lines[i][-1], ())]
        if index in rhymed:
            own = tuple(r for r in own if any(r.group == other.group for other in around))
        elif index and not is_ci and len(lines) in (4, 8):
            is_level = all(other.tone is Tone.LEVEL for other in around)
            own = tuple(r for r in own if is_level and r.tone is Tone.OBLIQUE)[:1]
        else:
            return None
    return own[0] if own else None


def _folded(poem: Poem) -> list[str]:
    return fold(" ".join(poem.lines)).replace("馀", "余").split()


def _commonest(counts: Iterable[tuple[str, int]], most: int) -> list[tuple[str, int]]:
    ranked = sorted((item for item in counts if item[1] > 1), key=lambda item: (-item[1], item[0]))
    return [item for n, item in enumerate(ranked[:most]) if item[1] >= _FEWEST or n < _ENOUGH]


def antithesis_rows(counts: Counts, taught: Iterable[Pair]) -> dict[str, list[tuple[str, int]]]:
    """The pairs that the primers teach are kept however rare."""
    rows = {key: _commonest(own.items(), _MOST_ANTITHESES) for key, own in counts.items()}
    for word, other in sorted({pair for a, b in taught for pair in ((a, b), (b, a))}):
        key = search_key(word)
        if other not in dict(rows.get(key, ())) and counts.get(key, Counter())[other]:
            rows[key].append((other, counts[key][other]))
    return {key: row for key, row in rows.items() if row}


def ending_rows(counts: Counts) -> dict[str, list[tuple[str, int]]]:
    rows = {}
    for key, own in counts.items():
        by_length = ((item for item in own.items() if len(item[0]) == n) for n in (1, 2))
        if row := [item for items in by_length for item in _commonest(items, _MOST_ENDINGS)]:
            rows[key] = [("", own[""]), *row]
    return rows


def _cells(row: Iterable[tuple[str, int]]) -> str:
    ranked = groupby(sorted(row, key=lambda item: -item[1]), key=itemgetter(1))
    return "\t".join(" ".join([str(n), *(w for w, _ in own if w)]) for n, own in ranked)


def _gloss(senses: Sequence[str]) -> str:
    """The first one or two, if they are short. Names are of today: 万里 is also a politician."""
    common = [sense for sense in dict.fromkeys(senses) if sense == sense.lower()]
    short = [sense for sense in common[:2] if len(sense) <= _GLOSS_LENGTH]
    return "; ".join(short) if sum(map(len, short)) <= _GLOSS_LENGTH else short[0]


def mengqiu_rows(corpus: Path) -> Iterator[str]:
    """A heading is mostly a person and a deed, as 孙康映雪, and a draft must have both."""
    written = search_key(allusions.WRITTEN.read_text("utf-8"))
    for row in read_rows(corpus / "allusions.mengqiu.jsonl.xz"):
        for heading in (in_script(row[half], "hans") for half in ("upper", "lower")):
            if len(heading) == 4 and search_key(heading) not in written:
                yield f"{heading}\t蒙求\t\t{heading[:2]}+{heading[2:]}\n"


def renown_table(corpus: Path, poems: Iterable[Poem]) -> dict[str, list[int] | list[str]]:
    anthologies = Anthologies(corpus)
    texts = (row["text"] for row in read_rows(corpus / "anthologies.jsonl.xz"))
    famous_lines = {line for text in texts for line in clauses([search_key(text)])[0]}
    famous, chosen, masters = set(), set(), set()
    for poem in poems:
        lines, quality = search_key(" ".join(poem.lines)).split(), anthologies.quality(poem)
        # By its lines, as an anthology often has another reading of the first two.
        if 2 * len(famous_lines.intersection(lines)) >= len(lines) > 2:
            famous.add(fingerprint("".join(lines[:2])))
        elif quality is Quality.ANTHOLOGISED:
            chosen.add(fingerprint("".join(lines[:2])))
        elif quality is Quality.MASTER:
            masters.add(search_key(poem.author))
    return {
        Renown.FAMOUS.name: sorted(famous),
        Renown.ANTHOLOGISED.name: sorted(chosen - famous),
        Renown.MASTER.name: sorted(masters),
    }


def _save(path: Path, text: str) -> None:
    size = path.write_bytes(lzma.compress(text.encode(), preset=6 | lzma.PRESET_EXTREME))
    print(f"{path.name}: {size // 1024} KiB")


def _save_rows(path: Path, rows: Mapping[str, str]) -> None:
    _save(path, "".join(f"{key}\t{row}\n" for key, row in sorted(rows.items())))


def main(corpus: Path, lexicon: Path) -> None:
    """CORPUS holds the poems, and LEXICON is CC-CEDICT as lexicon.en-zh.jsonl.xz."""
    poems = [*read_poems(corpus, "shi"), *read_poems(corpus, "ci")]
    taught = list(facing_clauses(read_primers(corpus)))
    couplets = sorted({*middle_couplets(poem for poem in poems if not poem.tune), *taught})
    words = (pair for pair in taught if len(pair[0]) <= 3)
    antitheses = antithesis_rows(count_antitheses(couplets), words)
    endings = ending_rows(count_endings(poems))
    for path, rows in ((tables.ANTITHESES, antitheses), (tables.ENDINGS, endings)):
        print(f"{len(rows):,} rows, {sum(map(len, rows.values())):,} entries")
        _save_rows(path, {key: _cells(row) for key, row in rows.items()})
    print(f"from {len(poems):,} poems and {len(couplets):,} couplets")

    shown = {search_key(head + key[0]) for key, row in endings.items() for head, _ in row}
    shown.update(antitheses)
    glosses = {search_key(word): _gloss(own) for word, own in read_glosses(lexicon).items()}
    _save_rows(
        tables.GLOSSES, {key: text for key, text in glosses.items() if key in shown and text}
    )
    allusions.MENGQIU.write_text("".join(mengqiu_rows(corpus)), "utf-8")
    _save(renown.TABLE, json.dumps(renown_table(corpus, poems), ensure_ascii=False))


if __name__ == "__main__":
    typer.run(main)
