"""From the corpora to the in-house engine's files. A step whose last file RUN holds is skipped.

RUN/published has what the published text alone decides, which is most of the work. RUN/verse has
what the model-written verse adds, and RUN/verse/model the files to ship.
"""

import gc
import time
from collections.abc import Callable
from pathlib import Path

from lianzi.translation.phrase_based.lexicon import Lexicon
from training.translation import alignment, lexicons, ngrams, phrases, reader, tuning, vectors
from training.translation.data import DIRECTIONS, LANGUAGES, OTHERS, Direction, read_glosses
from training.translation.tally import Tally, tally_corpus, tally_glosses
from training.translation.written import read_senses, read_verse


def _step(last_file: Path, step: Callable[..., None], *arguments: object) -> None:
    if not last_file.exists():
        last_file.parent.mkdir(parents=True, exist_ok=True)
        began = time.monotonic()
        # The steps make millions of small objects and no cycles, which the collector would rescan.
        gc.disable()
        try:
            step(*arguments)
        finally:
            gc.enable()
        print(f"{last_file}: {time.monotonic() - began:.0f} s", flush=True)


def _tally_path(folder: Path, kind: str, direction: Direction) -> Path:
    return folder / f"{kind}.{'-'.join(direction)}.npz"


def _count(data: Path, folder: Path, direction: Direction, is_verse: bool) -> None:
    if is_verse:
        glosses = list(read_senses("zh" if "zh" in direction else "pt"))
    else:
        glosses = read_glosses(data) if "zh" in direction else []
    source, target = (Lexicon.load(folder, language) for language in direction)
    tally_glosses(glosses, source, target).save(_tally_path(folder, "glosses", direction))
    rows = alignment.read_aligned(folder, *direction)
    tally_corpus(rows).save(_tally_path(folder, "pairs", direction))


def _tallies(direction: Direction, *folders: Path) -> list[Tally]:
    paths = (_tally_path(x, kind, direction) for x in folders for kind in ("pairs", "glosses"))
    return list(map(Tally.load, paths))


def _draw(into: Path, *folders: Path) -> None:
    vectors.draw_vectors(folders[-1], {x: _tallies(x, *folders) for x in DIRECTIONS}, into)


def _extend_lexicons(data: Path, published: Path, verse: Path) -> None:
    for language in LANGUAGES:
        lexicon = Lexicon.load(published, language)
        if language != "en":
            texts = [pair.other for pair in (*read_verse(data, language), *read_senses(language))]
            lexicon = lexicons.extended(lexicon, texts, published)
        lexicon.save(verse)


def _build_phrases(published: Path, verse: Path, model: Path, direction: Direction) -> None:
    source, target = (Lexicon.load(model, language) for language in direction)
    tallies = _tallies(direction, published, verse)
    phrases.score_phrases(tallies, source, target).save(model, *direction)


def learn_published(data: Path, folder: Path) -> None:
    _step(folder / "lexicon.pt.npz", lexicons.build_lexicons, data, folder)
    for other in OTHERS:
        _step(folder / f"aligned.{other}.pickle", alignment.align_published, data, folder, other)
    for direction in DIRECTIONS:
        _step(_tally_path(folder, "pairs", direction), _count, data, folder, direction, False)
    _step(folder / "drawn/lexicon.pt.npz", _draw, folder / "drawn", folder)
    for source, target in DIRECTIONS:
        _step(
            folder / f"reader.{source}-{target}.pt", reader.pretrain_reader, folder, source, target
        )


def learn_verse(data: Path, published: Path, folder: Path) -> None:
    model = folder / "model"
    _step(folder / "lexicon.pt.npz", _extend_lexicons, data, published, folder)
    for other in OTHERS:
        path = folder / f"aligned.{other}.pickle"
        _step(path, alignment.align_verse, data, published, folder, other)
    for direction in DIRECTIONS:
        _step(_tally_path(folder, "pairs", direction), _count, data, folder, direction, True)
    _step(model / "lexicon.pt.npz", _draw, model, published, folder)
    for language in LANGUAGES:
        _step(model / f"ngrams.{language}.npz", ngrams.build_ngrams, data, model, language)
    for direction in DIRECTIONS:
        name, folders = "-".join(direction), (published, folder, model)
        _step(model / f"phrases.{name}.npz", _build_phrases, *folders, direction)
        _step(model / f"joint.{name}.npz", reader.adapt_reader, *folders, *direction)
        _step(model / f"weights.{name}.json", tuning.tune_weights, data, model, *direction)
