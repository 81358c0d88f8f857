"""Fold, label and pack the corpus, and choose the vocabulary."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import numpy as np
from typer import Option

from lianzi.engine.layout import MAX_LINE_LENGTH, MAX_LINES
from lianzi.engine.tags import Genre, Mood
from lianzi.engine.vocabulary import Vocabulary
from lianzi.prosody.glyphs import fold, is_han
from training.corpus import Poem, read_poems, read_qu, read_rows, shi_stops
from training.poet.data.embeddings import bert_embeddings
from training.poet.data.examples import LONGEST_POEM, find_words
from training.poet.data.labels import Labeller
from training.poet.data.moods import MoodClassifier, key_of, read_labels
from training.poet.data.quality import Anthologies
from training.poet.data.records import Record, save_records
from training.poet.data.written import TABLES, couplet, read_written

VOCABULARY_SIZE = 8189
LONGEST_SHI = 24
TUNING_ONE_IN, WRITTEN_TUNING_ONE_IN = 256, 48


def prepare(
    corpus: Path,
    data: Path,
    bert: Annotated[bool, Option(help="Fetch BERT's embeddings, to start new models from.")] = True,
) -> None:
    """Pack CORPUS and the model-written poems into the folder DATA, which `train` reads."""
    label, anthologies, labels = Labeller(), Anthologies(corpus), read_labels()
    held_out = _dev_lines(corpus)
    unique: dict[str, Record] = {}
    labelled: dict[int, tuple[Record, Mood]] = {}
    for poem, genre in trainable_poems(corpus):
        record = replace(label(poem, genre), quality=anthologies.quality(poem))
        if _fits(record) and held_out.isdisjoint(record.lines):
            unique.setdefault("".join(record.lines), record)
            if (key := key_of(poem.lines[0])) in labels:
                labelled.setdefault(key, (record, labels[key]))
    counts = Counter("".join(unique))
    print(f"{len(unique):,} poems, {counts.total():,} characters, {len(counts):,} of them distinct")
    vocabulary = _vocabulary(counts)
    records = _with_moods(list(unique.values()), list(labelled.values()), vocabulary)
    data.mkdir(parents=True, exist_ok=True)
    vocabulary.save(data / "vocabulary.txt")
    (data / "words.json").write_text(json.dumps(find_words(records), ensure_ascii=False), "utf-8")
    if bert:
        np.save(data / "embeddings.npy", bert_embeddings(vocabulary))
    save_records(data / "corpus.npz", [r for i, r in enumerate(records) if i % TUNING_ONE_IN])
    save_records(data / "corpus.tuning.npz", records[::TUNING_ONE_IN])
    prepare_written(corpus, data)


def prepare_written(
    corpus: Path,
    data: Path,
    greetings: Annotated[int, Option(help="How many times to pack each greeting.")] = 1,
) -> None:
    """Pack only the model-written poems again, when more have been written."""
    held_out, label = _dev_lines(corpus), Labeller()
    packed: list[Record] = []
    tuning: list[Record] = []
    for table in TABLES:
        written = read_written(label, [table])
        for i, record in enumerate(r for r in written if _fits(r) and held_out.isdisjoint(r.lines)):
            if i % WRITTEN_TUNING_ONE_IN:
                packed += [record] * (greetings if table == "greetings" else 1)
            else:
                tuning.append(record)
    save_records(data / "written.npz", packed)
    save_records(data / "written.tuning.npz", tuning)


def _dev_lines(corpus: Path) -> set[str]:
    return {fold(line) for poem in read_poems(corpus, "dev") for line in poem.lines}


def trainable_poems(corpus: Path) -> Iterator[tuple[Poem, Genre]]:
    for poem in read_poems(corpus, "shi"):
        yield from ((part, Genre.ANY) for part in _parts(poem))
    yield from ((poem, Genre.CI) for poem in read_poems(corpus, "ci"))
    yield from ((poem, Genre.QU) for poem in read_qu(corpus))
    for row in read_rows(corpus / "couplets.primers.jsonl.xz"):
        poem = couplet(row["upper"], row["lower"])
        if all(map(is_han, "".join(poem.lines))):
            yield poem, Genre.COUPLET


def _parts(poem: Poem) -> Iterable[Poem]:
    """A long shi, cut between couplets into parts of like length."""
    couplets = -(-len(poem.lines) // 2)
    size = 2 * -(-couplets // -(-len(poem.lines) // LONGEST_SHI))
    cut = (poem.lines[start : start + size] for start in range(0, len(poem.lines), size))
    return (replace(poem, lines=lines, stops=shi_stops(len(lines))) for lines in cut)


def _fits(record: Record) -> bool:
    lengths = list(map(len, record.lines))
    is_short = max(lengths) <= MAX_LINE_LENGTH and sum(lengths) <= LONGEST_POEM
    return is_short and 2 <= len(lengths) <= MAX_LINES


def _vocabulary(counts: Counter[str]) -> Vocabulary:
    """GB 2312, which has the characters of modern life, and the corpus's commonest others."""
    cells = (bytes([row, cell]) for row in range(0xB0, 0xF8) for cell in range(0xA1, 0xFF))
    modern = set(fold("".join(cell.decode("gb2312", "ignore") for cell in cells)))
    others = [char for char, _ in counts.most_common() if char not in modern]
    chars = [*modern, *others[: VOCABULARY_SIZE - len(modern)]]
    return Vocabulary("".join(sorted(chars, key=lambda char: (-counts[char], char))))


def _with_moods(
    records: list[Record], labelled: list[tuple[Record, Mood]], vocabulary: Vocabulary
) -> list[Record]:
    if not (tried := labelled[::5]):
        return records
    trial = MoodClassifier([x for i, x in enumerate(labelled) if i % 5], vocabulary)
    guesses = trial.moods([record for record, _ in tried])
    marks = [guess == mood for guess, (_, mood) in zip(guesses, tried, strict=True) if guess]
    print(f"Of {len(tried)} held-out moods, {len(marks)} are tagged and {sum(marks)} rightly")
    moods = MoodClassifier(labelled, vocabulary).moods(records)
    return [replace(record, mood=mood) for record, mood in zip(records, moods, strict=True)]
