"""Linking the words of each sentence pair, with eflomal."""

import pickle
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import accumulate, product
from pathlib import Path
from tempfile import TemporaryDirectory

import Stemmer

from lianzi.translation.phrase_based.clauses import PAUSE, STOP, running_keys
from lianzi.translation.phrase_based.lexicon import Lexicon
from lianzi.translation.types import ModelLanguage
from training.translation.data import Pair, read_glosses, read_pairs, trust
from training.translation.extraction import Aligned, Links
from training.translation.written import read_senses, read_verse

_LONGEST = 70
_MARKS, _PARTICLES = (PAUSE, STOP), frozenset("的了着地得")
_SMALL_WORDS, _LEAST_SHARE = 150, 0.07

Priors = dict[tuple[str, str], float]
Corpus = list[tuple[str, Aligned]]
"""Each pair with its origin. English is the source."""


def _read_links(path: Path) -> list[Links]:
    rows = path.read_text().split("\n")[:-1]
    return [{(int(i), int(j)) for i, j in (x.split("-") for x in row.split())} for row in rows]


def symmetrise(forward: Links, backward: Links) -> Links:
    """What both directions agree on, grown to neighbours that link a word not yet linked."""
    links, rest = forward & backward, sorted(forward ^ backward)
    sources, targets = {i for i, _ in links}, {j for _, j in links}
    for final in (False, False, True):
        for i, j in rest:
            if final:
                wanted = i not in sources and j not in targets
            else:
                around = product((i - 1, i, i + 1), (j - 1, j, j + 1))
                wanted = (i not in sources or j not in targets) and not links.isdisjoint(around)
            if wanted:
                links.add((i, j))
                sources.add(i)
                targets.add(j)
    return links


def link_words(
    left: Sequence[list[str]], right: Sequence[list[str]], priors: Mapping[tuple[str, str], float]
) -> list[Links]:
    """`priors` says how many times each pair of words counts as linked already."""
    from eflomal import Aligner  # Only the `tables` extra has it.

    with TemporaryDirectory() as folder:
        forward, backward = Path(folder, "forward"), Path(folder, "backward")
        Aligner(n_samplers=1, rel_iterations=0.6).align(
            map(" ".join, left),
            map(" ".join, right),
            str(forward),
            str(backward),
            priors_input=[f"LEX\t{a}\t{b}\t{count}" for (a, b), count in priors.items()] or None,
        )
        return list(map(symmetrise, _read_links(forward), _read_links(backward)))


def _lines(text: str, lexicon: Lexicon) -> list[list[str]]:
    """The running words and marks of each line. A clause may run on over a line's end."""
    lines = [line.strip() + " " * (lexicon.language != "zh") for line in text.split("\n")]
    ends = list(accumulate(map(len, lines)))
    keys: list[list[str]] = [[] for _ in lines]
    for clause in lexicon.clauses("".join(lines)):
        for word in clause.words:
            (line := keys[bisect_right(ends, word.start)]).append(word.key)
        line.append(clause.after)
    return keys


def _align(pairs: list[Pair], english: Lexicon, other: Lexicon, priors: Priors) -> Corpus:
    """A stanza is linked line by line, by the stems of its words, and then joined again."""
    stem, stem_other = Stemmer.Stemmer("en").stemWords, Stemmer.Stemmer("pt").stemWords
    corpus = [(pair.origin, Aligned([], [], set(), 1)) for pair in pairs]
    lines = [
        (row, left, right)
        for pair, (_, row) in zip(pairs, corpus, strict=True)
        for left, right in zip(
            _lines(pair.english, english), _lines(pair.other, other), strict=True
        )
        if 0 < len(left) <= min(_LONGEST, 3 * len(right)) and len(right) <= 3 * len(left)
    ]
    stemmed: Priors = defaultdict(float)
    for (a, b), count in priors.items():
        stemmed[stem([a])[0], stem_other([b])[0]] += count
    links = link_words([stem(x) for _, x, _ in lines], [stem_other(x) for *_, x in lines], stemmed)
    for (row, left, right), linked in zip(lines, links, strict=True):
        row.links |= {(len(row.source) + i, len(row.target) + j) for i, j in linked}
        row.source += english.ids(left).tolist()
        row.target += other.ids(right).tolist()
    if other.language == "zh":
        drop_stray_links([row for _, row in corpus], english, other)
    return [(origin, row) for origin, row in corpus if row.source]


def drop_stray_links(rows: list[Aligned], english: Lexicon, chinese: Lexicon) -> None:
    """A small word with no counterpart gets linked to whichever stands near, as "the" to 的.
    Such links block good phrases, and teach a false word order."""
    left = Counter(word for row in rows for word in row.source)
    right = Counter(word for row in rows for word in row.target)
    seen = Counter((row.source[i], row.target[j]) for row in rows for i, j in row.links)
    keys = list(english.index), list(chinese.index)

    def is_stray(a: int, b: int) -> bool:
        word, other = keys[0][a], keys[1][b]
        if (word in _MARKS) != (other in _MARKS):
            return True
        if word == "the":
            return other[0] not in "这那"
        if other in _PARTICLES:
            return (word, other) != ("'s", "的")
        return min(a, b) < _SMALL_WORDS and seen[a, b] < _LEAST_SHARE * min(left[a], right[b])

    stray = {link for link in seen if is_stray(*link)}
    for row in rows:
        row.links = {(i, j) for i, j in row.links if (row.source[i], row.target[j]) not in stray}


def _listed(glosses: Iterable[Pair], english: Lexicon, other: Lexicon, count: float) -> Priors:
    priors: Priors = defaultdict(float)
    for gloss in glosses:
        left = running_keys(english.clauses(gloss.english))[:-1]
        right = running_keys(other.clauses(gloss.other))[:-1]
        if len(left) * len(right) <= 2:
            for link in product(left, right):
                priors[link] += count / (len(left) * len(right)) ** 2
    return priors


def align_published(data: Path, folder: Path, other: ModelLanguage) -> None:
    lexicons = Lexicon.load(folder, "en"), Lexicon.load(folder, other)
    priors = _listed(read_glosses(data) if other == "zh" else [], *lexicons, 1)
    pairs = [
        Pair(" ".join(a.split()), " ".join(b.split()), c) for a, b, c in read_pairs(data, other)
    ]
    _path(folder, other).write_bytes(pickle.dumps(_align(pairs, *lexicons, priors)))


def align_verse(data: Path, published: Path, folder: Path, other: ModelLanguage) -> None:
    """The verse is too little to be linked alone, so the published pairs' links are its priors."""
    lexicons = Lexicon.load(folder, "en"), Lexicon.load(folder, other)
    priors = _listed(read_senses(other), *lexicons, 4)
    if other == "zh":
        for link, count in _listed(read_glosses(data), *lexicons, 0.5).items():
            priors[link] += count
    left, right = (list(lexicon.index) for lexicon in lexicons)
    rows = read_aligned(published, "en", other)
    seen = Counter((row.source[i], row.target[j]) for row in rows for i, j in row.links)
    for (i, j), times in seen.items():
        priors[left[i], right[j]] += 0.3 * times**0.7
    corpus = _align(read_verse(data, other), *lexicons, priors)
    _path(folder, other).write_bytes(pickle.dumps(corpus))


def _path(folder: Path, other: ModelLanguage) -> Path:
    return folder / f"aligned.{other}.pickle"


def read_aligned(folder: Path, source: ModelLanguage, target: ModelLanguage) -> list[Aligned]:
    corpus: Corpus = pickle.loads(_path(folder, target if source == "en" else source).read_bytes())
    for origin, row in corpus:
        row.weight = trust(origin, target)
        if source != "en":
            row.source, row.target = row.target, row.source
            row.links = {(j, i) for i, j in row.links}
    return [row for _, row in corpus]
