"""`python -m training.evaluation COMMAND`. Each command prints one line of figures."""

import math
import random
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import typer

from lianzi.generation.composer import Composer
from lianzi.inference.layout import Brief, lay_out
from lianzi.inference.network import Network
from lianzi.inference.poet import DIRECTORY, Poet
from lianzi.inference.scoring import read
from lianzi.inference.vocabulary import UNKNOWN, UNKNOWN_CHARS, Vocabulary
from lianzi.polishing.cache import Cache
from lianzi.polishing.polisher import Polisher
from lianzi.prosody.analyzer import analyze
from lianzi.prosody.glyphs import fold
from training.corpus import read_poems
from training.evaluation.composing import breaches, random_request
from training.evaluation.polishing import blank_rank, mends, polishes_cleanly, punctuated

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def perplexity(corpus: Path, model: Path = DIRECTORY) -> None:
    """Per character of the dev poems, given only the lengths of their lines."""
    network, vocabulary = Network(model), Vocabulary.load(model / "vocabulary.txt")
    loss, size = 0.0, 0
    for poem in read_poems(corpus, "dev"):
        ids = vocabulary.encode(fold("".join(poem.lines)))
        layout = lay_out(Brief(tuple(map(len, poem.lines)), poem.stops), vocabulary)
        loss -= float(read(network, layout, ids)[np.arange(len(ids)), ids].sum())
        loss += int((ids == UNKNOWN).sum()) * math.log(UNKNOWN_CHARS)
        size += len(ids)
    print(f"perplexity {math.exp(loss / size):.1f} over {size:,} characters")


@app.command()
def constraints(count: int = 1000) -> None:
    """Compose for random constraint sets, and count the poems that break each constraint."""
    poet, broken = Poet.load(), Counter[str]()
    composer = Composer(poet)
    for request in map(random_request, range(count)):
        broken.update(breaches(request, composer.compose(request).poems[0], poet))
    print(f"{count:,} constraint sets; broken: {dict(broken) or 'none'}")


@app.command()
def blanks(corpus: Path) -> None:
    """Blank one random character of each dev poem, and ask for suggestions."""
    polisher, rng = Polisher(Poet.load(), Cache(None)), random.Random(0)
    ranks = Counter(blank_rank(polisher, poem.lines, rng) for poem in read_poems(corpus, "dev"))
    first, top_ten = ranks[1] / ranks.total(), 1 - ranks[None] / ranks.total()
    print(f"{ranks.total():,} blanks: first {first:.1%}, in the top ten {top_ten:.1%}")


@app.command()
def polishes(corpus: Path, count: int = 1000) -> None:
    """Rewrite random targets in regular dev poems, and mend one injected fault in each."""
    polisher, rng = Polisher(Poet.load(), Cache(None)), random.Random(0)
    poems = list(islice(cycle(_regular_poems(corpus)), count))
    clean = sum(polishes_cleanly(polisher, lines, rng) for lines in poems)
    mended = sum(mends(polisher, lines, rng) for lines in poems)
    print(f"{count:,} poems: {clean:,} polished cleanly, {mended:,} mended in two characters")


def _regular_poems(corpus: Path) -> Iterator[tuple[str, ...]]:
    for poem in read_poems(corpus, "dev"):
        if analyze(punctuated(poem.lines)).regular:
            yield poem.lines


app()
