"""The model-written poems and couplets, which teach the register of today."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from lianzi.engine.tags import Era, Genre, Mood, Occasion, Quality, Register
from lianzi.mending.words import read_rows
from lianzi.prosody.glyphs import fold
from training.corpus import Poem, clauses, shi_stops
from training.poet.data.labels import Labeller
from training.poet.data.records import Record

FOLDER = Path(__file__).parents[2] / "written"
TABLES = ("poems", "couplets", "greetings")


def read_table(name: str) -> list[dict[str, str]]:
    with (FOLDER / name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def read_written_poems() -> list[dict[str, str]]:
    return [*read_table("poems.tsv"), *read_table("greetings.tsv")]


def read_synonyms() -> list[str]:
    return read_rows("synonyms.txt")


def couplet(upper: str, lower: str, title: str = "") -> Poem:
    lines, stops = clauses([upper, lower])
    return Poem(lines, stops.replace("¶", "，", 1), title, "", "")


def read_written(label: Labeller, tables: Iterable[str] = TABLES) -> Iterator[Record]:
    for row in (row for name in tables for row in read_table(f"{name}.tsv")):
        parts = row["text"].split("/")
        if "tune" in row:
            lines, stops = clauses(parts)
            stops = stops if row["tune"] else shi_stops(len(lines))
            yield _tagged(label(Poem(lines, stops, row["title"], "", "", row["tune"])), row)
        else:
            yield _tagged(label(couplet(parts[0], parts[1], row["title"]), Genre.COUPLET), row)


def _tagged(record: Record, row: dict[str, str]) -> Record:
    return replace(
        record,
        era=Era.ANY,
        register=Register.PRESENT_DAY,
        quality=Quality.ANY,
        mood=Mood(row["mood"]),
        occasion=Occasion(row["occasion"]),
        words=tuple(w for w in fold(row["words"]).split() if w in "".join(record.lines)),
    )
