"""The planner's lexicon, and the vector that a pretrained encoder, the teacher, gives each word.

Frequencies are wordfreq's, Chinese word classes jieba's, and glosses CC-CEDICT's.
"""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise, product
from pathlib import Path

import jieba
import numpy as np
from wordfreq import top_n_list

from lianzi.planning.lexicon import EMOJI, LONGEST_WORD, Kind, Lexicon
from lianzi.planning.occasions import festivals_in
from lianzi.planning.text import plain
from lianzi.planning.wording import STOP_WORDS, split_prompt
from lianzi.prosody.glyphs import fold, is_han
from training.planner.dictionaries import Glosses, jieba_entries, jieba_tags
from training.planner.pairs import Example
from training.tables.encoder import Vectors, embed, unit

CHINESE_WORDS, CHARACTERS = 27_000, 4_500
LATIN_WORDS = {"en": 13_000, "pt": 11_000}
_NAME_TAGS = ("ns", "nr", "nz", "nrt", "nrfg")
_LISTED, _MET, _GUESSED = 0.5, 0.5, 0.72
"""The teacher's least cosine for a gloss that the dictionary lists, that a plan has, or neither."""


def _common_words(glosses: Glosses) -> dict[str, str]:
    """Each word as it is looked up, and as it is spelt."""
    chinese = [w for w in dict.fromkeys(map(fold, top_n_list("zh", 10**6))) if all(map(is_han, w))]
    known = (w for w in chinese if w in glosses or jieba_tags().get(w) in _NAME_TAGS[:3])
    chosen = [
        *islice((word for word in known if 2 <= len(word) <= 4), CHINESE_WORDS),
        *islice(dict.fromkeys("".join(chinese)), CHARACTERS),
    ]
    words = {word: word for word in chosen}
    nouns = {own[0] for w, own in glosses.items() if jieba_tags().get(w) == "n" and w in words}
    latin = [word for language, size in LATIN_WORDS.items() for word in top_n_list(language, size)]
    for word in (*latin, *filter(nouns.__contains__, top_n_list("en", 50_000))):
        if (key := plain(word)).isascii() and key.isalpha():
            words.setdefault(key, word)
    for emoji in re.findall(EMOJI, "".join(map(chr, range(0x2600, 0x1FB00)))):
        if name := unicodedata.name(emoji, ""):
            words[emoji] = name.lower()
    return words


def _texts(example: Example) -> list[str]:
    return [example.plan.title, *(split_prompt(request)[0] for request in example.requests)]


def _own_words(examples: Sequence[Example], glosses: Glosses) -> dict[str, str]:
    """Those of the requests and the plans. One that no dictionary has must come twice."""
    counts = Counter(
        word
        for example in examples
        for text in (*_texts(example), *example.plan.words)
        for run in "".join(char if char.isalnum() else " " for char in text).split()
        for word in ([run] if not any(map(is_han, run)) else jieba.cut(run))
    )
    images = Counter(word for example in examples for word in example.plan.words)
    words = {char: char for word in counts for char in word if is_han(char)}
    for word, count in counts.items():
        if not any(map(is_han, word)):
            words[plain(word)] = word
        elif all(map(is_han, word)) and len(word) <= LONGEST_WORD:
            is_known = word in glosses or word in jieba_tags()
            is_new = count - images[word] >= 2 and STOP_WORDS.isdisjoint(word)
            words |= {word: word} if is_known or is_new else {}
    return words


def _kind(word: str, glosses: Glosses) -> Kind:
    tag = jieba_tags().get(word, "n")
    if not is_han(word[0]) or " " in word or word in STOP_WORDS:
        return Kind.GRAMMAR
    # jieba takes many common nouns for names, and the glosses have no names.
    is_name = word not in glosses and len(word) > 1
    if is_name and (tag == "ns" or (tag in _NAME_TAGS and jieba_entries()[word][0] >= 30)):
        return Kind.NAME
    if tag[0] in "nstj":
        return Kind.THING
    return Kind.ACTION if tag[0] in "vailzb" else Kind.GRAMMAR


def _cost(word: str) -> int:
    count = jieba_entries().get(word, (0, ""))[0] + (1 if len(word) == 1 else 100)
    return round(-10 * math.log(count / 6e7))


def _lexicon(words: Sequence[str], glosses: Glosses) -> Lexicon:
    costs = np.array([_cost(word) for word in words], np.uint8)
    kinds = np.array([_kind(word, glosses) for word in words], np.uint8)
    return Lexicon(words, costs, kinds, np.full(len(words), -1, np.int32))


def _teach(spellings: Iterable[str], glosses: Glosses, cache_file: Path) -> Vectors:
    """A unit vector for each word. A Chinese word is the mean of itself and its first gloss."""
    pairs = [(word, glosses.get(word, [word])[0]) for word in spellings]
    known = embed({text for pair in pairs for text in pair}, cache_file)
    vectors = unit(np.array([[known[text] for text in pair] for pair in pairs])).mean(axis=1)
    return unit(vectors - vectors.mean(axis=0))


def build_lexicon(
    examples: Sequence[Example], glosses: Glosses, cache_file: Path
) -> tuple[Lexicon, Vectors]:
    """With the teacher's vectors, which are zero for a pair of Chinese words."""
    spelt = _own_words(examples, glosses) | _common_words(glosses)
    cut = _lexicon(list(spelt), glosses).cut
    cuts = [[cut(text) for text in _texts(example)] for example in examples]
    pairs = Counter(pair for own in cuts for pair in {p for words in own for p in pairwise(words)})
    phrases = [p for p in pairs if "".join(p).isascii() and STOP_WORDS.isdisjoint(p)]
    spelt |= {" ".join(pair): " ".join(spelt.get(word, word) for word in pair) for pair in phrases}
    spelt |= {f"#{word}": word for word in spelt if len(word) == 1 and is_han(word)}
    others = [" ".join(p) for p, count in pairs.items() if count >= 3 and " ".join(p) not in spelt]
    lexicon = _lexicon([*spelt, *others], glosses)
    for word in {word for each in examples if not each.plan.from_poem for word in each.plan.words}:
        if lexicon.kind(word) is Kind.THING:
            lexicon.kinds[lexicon.ids[word]] = Kind.IMAGE
    vectors = _teach(spelt.values(), glosses, cache_file)
    vectors = np.pad(vectors, ((0, len(others)), (0, 0)))
    _gloss(lexicon, vectors, glosses, cuts)
    return lexicon, vectors


def _gloss(
    lexicon: Lexicon, vectors: Vectors, glosses: Glosses, cuts: Sequence[Sequence[Sequence[str]]]
) -> None:
    """Give each English and Portuguese word the Chinese one that is most like it."""
    ids = lexicon.ids
    nouns = np.flatnonzero(lexicon.kinds >= Kind.THING)
    bonuses: dict[str, dict[int, float]] = defaultdict(dict)
    for word, own in glosses.items():
        if lexicon.kind(word) > Kind.GRAMMAR:
            for rank, gloss in enumerate(own):
                bonuses[gloss.lower()][ids[word]] = _GUESSED - _LISTED - 0.02 * min(rank, 5)
    plans, together = Counter[str](), Counter[tuple[str, str]]()
    for title, *requests in cuts:
        asked = {w for words in requests for w in (*words, *map(" ".join, pairwise(words)))}
        plans.update(asked)
        together.update(product(asked, {w for w in title if lexicon.kind(w) >= Kind.THING}))
    for (word, thing), count in together.items():
        if 2 * count >= plans[word]:
            bonuses[word][ids[thing]] = _GUESSED - _MET
    foreign = re.compile(f"[a-z ]+|{EMOJI}")
    latin = [i for word, i in ids.items() if foreign.fullmatch(word) and word not in STOP_WORDS]
    rarity = lexicon.costs.astype(np.float32) / 1000 - 0.12
    noun_vectors = vectors[nouns].T.copy()
    for batch in np.array_split(np.array(latin), len(latin) // 1000 + 1):
        nearest = nouns[(vectors[batch] @ noun_vectors - rarity[nouns]).argmax(axis=1)]
        for i, guess in zip(batch.tolist(), nearest.tolist(), strict=True):
            word = lexicon.words[i]
            options = ({} if " " in word else {guess: 0.0}) | bonuses.get(word, {})
            named = festivals_in(word)
            options = {
                j: b for j, b in options.items() if festivals_in(lexicon.words[j]) in ([], named)
            }
            scores = {j: vectors[i] @ vectors[j] + b - rarity[j] for j, b in options.items()}
            if scores and scores[best := max(scores, key=scores.__getitem__)] >= _GUESSED:
                lexicon.glosses[i] = best
