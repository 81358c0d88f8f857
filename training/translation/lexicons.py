"""Choosing each language's words, and giving each a vector from a multilingual encoder."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import rjieba
import wordfreq

from lianzi.translation.phrase_based.clauses import HAN, split_clauses
from lianzi.translation.phrase_based.lexicon import DIMENSIONS, RESERVED, Floats, Lexicon, unit
from lianzi.translation.types import ModelLanguage
from training.tables.encoder import embed
from training.translation.data import LANGUAGES, read_glosses, read_pairs, read_stanzas

_SIZES = {"en": 36_000, "zh": 42_000, "pt": 48_000}
_MOST_WORDS = 1 << 16
_FLOOR = 2e-8
_CENTRED_ON = 15_000

Shares = dict[str, float]


def _spelled_counts(texts: Iterable[str], language: ModelLanguage) -> tuple[Counter[str], ...]:
    """How often each word occurs, and a tally that is above 0 if it always has a capital."""
    counts: Counter[str] = Counter()
    capitals: Counter[str] = Counter()
    for text in texts:
        for clause in split_clauses(text, language, lambda _: []):
            counts.update(key for key in clause.keys if not key[0].isdigit())
            for word in clause.words[1:]:
                if text[word.start - 1] == " ":
                    capitals[word.key] += 1 if text[word.start].isupper() else -3
    return counts, capitals


def _mixed(word: str, general: dict[str, float], verse: Shares, prose: Shares) -> float:
    return 0.45 * general.get(word, 0) + 0.3 * verse.get(word, 0) + 0.25 * prose.get(word, 0)


def _shares(counts: Counter[str]) -> Shares:
    total = counts.total()
    return {word: count / total for word, count in counts.items()}


def _latin_shares(data: Path, language: ModelLanguage) -> Shares:
    if language == "en":
        texts = [pair.english for pair in read_pairs(data, "zh") + read_glosses(data)]
    else:
        texts = [pair.other for pair in read_pairs(data, language)]
    verse, capitals = _spelled_counts(read_stanzas(data, language), language)
    prose, more = _spelled_counts(texts, language)
    capitals.update(more)
    general, own = wordfreq.get_frequency_dict(language), (_shares(verse), _shares(prose))
    return {
        key.capitalize() if capitals[key] > 0 else key: _mixed(key, general, *own)
        for key, count in (verse + prose).items()
        if count > 1 or key in general
    }


def _chinese_shares(data: Path) -> Shares:
    """The dictionary's words, and every character of the parallel text."""
    words = {g.other for g in read_glosses(data) if re.fullmatch(f"[{HAN}]{{1,4}}", g.other)}
    poems = "\n".join(read_stanzas(data, "zh"))
    prose = "\n".join(pair.other for pair in read_pairs(data, "zh"))
    own = [
        _shares(Counter(word for word in rjieba.cut(text, hmm=False) if word in words))
        for text in (poems, prose)
    ]
    general = wordfreq.get_frequency_dict("zh")
    shares = {word: _mixed(word, general, *own) for word in words}
    for character in set(re.findall(f"[{HAN}]", poems + prose)):
        shares[character] = shares.get(character, 0) + 2e-7
    return {word: share for word, share in shares.items() if share}


def _embedded(words: list[str], run: Path) -> Floats:
    known = embed(words, run / "vectors.npz")
    return unit(np.stack([known[word] for word in words]))


def build_lexicons(data: Path, run: Path) -> None:
    """From the published text alone. Their vectors are not yet drawn towards translations."""
    words, shares, vectors, offsets = {}, {}, {}, {}
    for language in LANGUAGES:
        found = _chinese_shares(data) if language == "zh" else _latin_shares(data, language)
        words[language] = sorted(found, key=lambda word: (-found[word], word))[: _SIZES[language]]
        shares[language] = [0.0] * len(RESERVED) + [found[word] for word in words[language]]
        own = _embedded(words[language], run)
        # Each language has an offset of its own, which says nothing of meaning.
        offsets[language] = own[:_CENTRED_ON].mean(axis=0)
        vectors[language] = own - offsets[language]
    axes = _main_axes(np.concatenate([own[:_CENTRED_ON] for own in vectors.values()]))
    np.savez(run / "axes.npz", allow_pickle=False, axes=axes, **offsets)
    for language in LANGUAGES:
        reduced = np.pad(vectors[language] @ axes, ((len(RESERVED), 0), (0, 0)))
        commonness = np.log(np.add(shares[language], _FLOOR), dtype=np.float32)
        Lexicon(language, [*RESERVED, *words[language]], commonness, reduced).save(run)


def extended(lexicon: Lexicon, texts: Iterable[str], run: Path) -> Lexicon:
    """With the texts' other words or characters at its end, so that every word keeps its id."""
    if lexicon.language == "zh":
        counts, capitals = Counter(re.findall(f"[{HAN}]", "".join(texts))), Counter[str]()
    else:
        counts, capitals = _spelled_counts(texts, lexicon.language)
    new = [key for key, _ in counts.most_common() if key not in lexicon.index and capitals[key] < 1]
    if not (new := new[: _MOST_WORDS - len(lexicon)]):
        return lexicon
    with np.load(run / "axes.npz") as stored:
        vectors = unit((_embedded(new, run) - stored[lexicon.language]) @ stored["axes"])
    return Lexicon(
        lexicon.language,
        [*lexicon.spellings, *new],
        np.pad(lexicon.commonness, (0, len(new)), "edge"),
        np.vstack([lexicon.vectors, vectors]),
    )


def _main_axes(vectors: Floats) -> Floats:
    """Partly whitened, so that the few largest axes do not decide every likeness."""
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    scaled: Floats = axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** 0.25
    return scaled
