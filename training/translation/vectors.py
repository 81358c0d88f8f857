"""Drawing each word's vector towards those of its translations."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from lianzi.translation.phrase_based.lexicon import Floats, Lexicon, unit
from training.translation.data import LANGUAGES, Direction
from training.translation.tally import Tally

_ROUNDS, _SHARPNESS = 2, 1.5


def _translated(tallies: list[Tally], source: Lexicon, target: Lexicon) -> Floats:
    """The mean vector of each word's translations, or zeros."""
    links = np.concatenate([tally.links for tally in tallies])
    counts = np.concatenate([tally.link_counts for tally in tallies])
    linked = csr_array((counts, links.T), (len(source), len(target))).power(_SHARPNESS)
    return unit(linked @ (target.vectors * target.weights[:, None]))


def draw_vectors(undrawn: Path, tallies: Mapping[Direction, list[Tally]], folder: Path) -> None:
    lexicons = {language: Lexicon.load(undrawn, language) for language in LANGUAGES}
    own = {language: lexicon.vectors for language, lexicon in lexicons.items()}
    for _ in range(_ROUNDS):
        for language in reversed(LANGUAGES):
            pulls = [
                _translated(counted, lexicons[source], lexicons[target])
                for (source, target), counted in tallies.items()
                if source == language
            ]
            lexicons[language].vectors = unit(np.add(own[language], unit(np.sum(pulls, axis=0))))
    for lexicon in lexicons.values():
        lexicon.save(folder)
