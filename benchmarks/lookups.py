"""The look-ups through the gateway, with the index that `lianzi corpus add` made."""

import json
import random
import re
import statistics
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import quote

from benchmarks.servers import serve
from benchmarks.timing import figure, print_table, seconds_of
from lianzi.corpus.index import open_index
from lianzi.prosody.books.book import BOOKS, load_book

Question = tuple[str, object]
"""A path, and the body to post to it if there is one."""

_OCTAVE = re.compile(r"(\w{7}[，。]){8}")
_TONES = ("", "仄平", "平平", "仄仄平", "平仄", "仄平仄")


def _questions(octaves: Sequence[str], runs: int) -> Mapping[str, Sequence[Question]]:
    """Words come up as often as poets use them. A draft's lines are new, which is the most work."""
    rng = random.Random(0)

    def line() -> str:
        return rng.choice(octaves)[8 * rng.randrange(8) :][:7]

    def word(length: int) -> Question:
        return f"/v1/words/{quote(line()[-length:])}", None

    def rhyme() -> Question:
        book = load_book(rng.choice(BOOKS))
        group, tones = quote(rng.choice(book.groups)), quote(rng.choice(_TONES))
        return f"/v1/rhyme-books/{book.name}/groups/{group}/phrases?tones={tones}", None

    def draft() -> Question:
        return "/v1/sources", {"text": "".join(line()[:4] + line()[4:] + s for s in "，。" * 4)}

    makers: dict[str, Callable[[], Question]] = {
        "A character": partial(word, 1),
        "A word of two": partial(word, 2),
        "A phrase of three": partial(word, 3),
        "A rhyme's phrases": rhyme,
        "A 七律's sources": draft,
    }
    return {name: [make() for _ in range(runs + 1)] for name, make in makers.items()}


def _ask(connection: HTTPConnection, questions: Sequence[Question], run: int) -> None:
    path, body = questions[run]
    if body is None:
        connection.request("GET", path)
    else:
        connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
    reply = connection.getresponse()
    if (content := reply.read()) and reply.status != 200:
        raise SystemExit(f"{path} gave {reply.status}: {content.decode()}")


def measure(poet: Path, corpus: Path, runs: int) -> dict[str, float]:
    """The 99th percentile of each look-up, in ms. Empty if there is no index."""
    with open_index(corpus) as index:
        texts = [poem.text for poem in index.poems()] if index else []
    if not (octaves := list(filter(_OCTAVE.fullmatch, texts))):
        print("The look-ups are not measured: run `lianzi corpus add` first.\n")
        return {}
    with (
        serve(poet, by_triton=False, LIANZI_CORPUS_DIR=str(corpus)) as server,
        closing(HTTPConnection(server.address)) as connection,
    ):
        times = {
            name: [1000 * each for each in seconds_of(partial(_ask, connection, own), runs)]
            for name, own in _questions(octaves, runs).items()
        }
    slow = {n: statistics.quantiles(own, n=100, method="inclusive")[-1] for n, own in times.items()}
    print_table(
        [f"Look-up among {len(texts):,} poems, ms", "Median", "p99"],
        ([name, figure(statistics.median(own)), figure(slow[name])] for name, own in times.items()),
    )
    return slow
