"""Linking the words of each sentence pair, with eflomal."""

import pickle
from collections.abc import Mapping, Sequence
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import Stemmer
from eflomal import Aligner

from lianzi.translation.phrase_based.clauses import running_keys
from lianzi.translation.phrase_based.lexicon import Lexicon
from lianzi.translation.types import ModelLanguage
from training.translation.data import OTHERS, Pair, read_glosses, read_pairs, trust
from training.translation.extraction import Aligned, Links
from training.translation.synthetic import synthetic_pairs

_LONGEST = 70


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


def _align(pairs: list[Pair], english: Lexicon, other: Lexicon) -> list[tuple[Pair, Aligned]]:
    rows = []
    for pair in pairs:
        left = running_keys(english.clauses(pair.english))
        right = running_keys(other.clauses(pair.other))
        if pair.origin == "dictionary":
            left, right = left[:-1], right[:-1]
            if len(left) > 2 or len(right) > 1:
                continue
        if 0 < len(left) <= min(_LONGEST, 3 * len(right)) and len(right) <= 3 * len(left):
            rows.append((pair, left, right))
    stem = Stemmer.Stemmer("en").stemWords
    stem_other = Stemmer.Stemmer("pt").stemWords
    links = link_words([stem(x) for _, x, _ in rows], [stem_other(x) for *_, x in rows], {})
    return [
        (pair, Aligned(english.ids(left).tolist(), other.ids(right).tolist(), linked, 1))
        for (pair, left, right), linked in zip(rows, links, strict=True)
        if pair.origin != "dictionary"
    ]


def build_alignments(data: Path, run: Path) -> None:
    for other in OTHERS:
        path = run / f"aligned.{other}.pickle"
        if not path.exists():
            extra = read_glosses(data) if other == "zh" else synthetic_pairs(data, run)
            lexicons = Lexicon.load(run, "en"), Lexicon.load(run, other)
            path.write_bytes(pickle.dumps(_align(read_pairs(data, other) + extra, *lexicons)))


def read_aligned(run: Path, source: ModelLanguage, target: ModelLanguage) -> list[Aligned]:
    other = target if source == "en" else source
    rows: list[tuple[Pair, Aligned]] = pickle.loads((run / f"aligned.{other}.pickle").read_bytes())
    for pair, row in rows:
        row.weight = trust(pair, target)
        if source != "en":
            row.source, row.target = row.target, row.source
            row.links = {(j, i) for i, j in row.links}
    return [row for _, row in rows]
