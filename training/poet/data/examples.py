"""Training examples: a poem gets fresh constraints, prompt and masking whenever it is read."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from lianzi.engine.layout import Brief, Layout, lay_out
from lianzi.engine.tags import Era, Genre, Occasion, Quality, Register
from lianzi.engine.vocabulary import Ids, Vocabulary
from training.poet.data.maskings import (
    MASKINGS,
    Kept,
    Synonyms,
    kept_positions,
    paraphrase,
    word_starts,
)
from training.poet.data.records import Record

IGNORED = -100
LONGEST_POEM = 220
POLISHING_SHARE = 0.3
_BARE_SHARE, _COUPLET_SHARE = 0.08, 0.06


@dataclass(frozen=True)
class Example:
    layout: Layout
    poem: Ids

    def __len__(self) -> int:
        return len(self.layout.sources)

    def table(self) -> Ids:
        """[step, input] ids, and after them each step's target."""
        layout = self.layout
        targets = np.concatenate([np.full(layout.prefix, IGNORED), self.poem[layout.order]])
        places = (layout.query_positions, layout.key_positions)
        inputs = layout.inputs(self.poem[None])[0]
        return np.column_stack([inputs, layout.features, *places, targets])


def example(record: Record, brief: Brief, vocabulary: Vocabulary, kept: Kept | None) -> Example:
    return Example(lay_out(brief, vocabulary, kept), vocabulary.encode("".join(record.lines)))


def form_only(record: Record) -> Brief:
    """Nothing but the lengths of the lines and the marks between them."""
    genre = Genre.COUPLET if record.genre is Genre.COUPLET else Genre.ANY
    return Brief(tuple(map(len, record.lines)), record.stops, genre=genre)


def with_subject(record: Record) -> Brief:
    """The form, the title and the tags."""
    tags = {name: getattr(record, name) for name in ("genre", "register", "mood", "occasion")}
    return replace(form_only(record), title=record.title, **tags)


def _pairs(record: Record) -> list[str]:
    return [line[i : i + 2] for line in record.lines for i in word_starts(len(line))]


def find_words(records: Iterable[Record]) -> dict[str, int]:
    """Counts of the pairs that stand together at least three times as often as by chance."""
    pairs = Counter(pair for record in records for pair in _pairs(record))
    firsts, seconds = Counter[str](), Counter[str]()
    for pair, n in pairs.items():
        firsts[pair[0]] += n
        seconds[pair[-1]] += n
    total = pairs.total()
    return {
        p: n for p, n in pairs.items() if n >= 10 and n * total >= 3 * firsts[p[0]] * seconds[p[-1]]
    }


def find_imagery(records: Iterable[Record]) -> dict[Occasion | None, list[str]]:
    """The key words of each occasion's poems."""
    imagery = defaultdict[Occasion | None, list[str]](list)
    for record in records:
        imagery[record.occasion] += record.words
    return imagery


@dataclass(frozen=True)
class Augmenter:
    """The two augmentations of Yu Sheng: constraints dropped at random, and random maskings."""

    vocabulary: Vocabulary
    words: Mapping[str, int]
    synonyms: Synonyms
    imagery: Mapping[Occasion | None, Sequence[str]] = field(default_factory=dict)
    drops_constraints: bool = True
    varies_masking: bool = True
    """Else half the characters are masked, as in the paper's plain polishing data."""

    def __call__(self, record: Record, rng: random.Random) -> Example:
        is_lushi = record.genre is Genre.REGULATED and len(record.lines) >= 8
        if is_lushi and rng.random() < _COUPLET_SHARE:
            record = _middle_couplet(record, rng)
        is_bare = self.drops_constraints and rng.random() < _BARE_SHARE
        brief, kept = form_only(record) if is_bare else self._brief(record, rng), None
        # With no tag a poem is classical, however many of today's are in the mixture.
        if record.register is Register.PRESENT_DAY:
            brief = replace(brief, register=record.register)
        if rng.random() < POLISHING_SHARE:
            maskings = MASKINGS if self.varies_masking else {"half": 1}
            kept = kept_positions(record.lines, maskings, rng)
            if self.varies_masking and 2 * kept.sum() >= len(kept) and rng.random() < 0.4:
                brief = replace(brief, hint=paraphrase(record.lines, kept, self.synonyms, rng))
        return example(record, brief, self.vocabulary, kept)

    def _brief(self, record: Record, rng: random.Random) -> Brief:
        def given(share: float) -> bool:
            return rng.random() < share or not self.drops_constraints

        rhymes = list(record.rhymes) if given(0.55) else []
        if any(rhymes) and not given(0.65):  # The first rhyme word is left to choose the rhyme.
            rhymes[next(i for i, group in enumerate(rhymes) if group)] = None
        brief = Brief(
            lengths=tuple(map(len, record.lines)),
            stops=record.stops,
            tones=_some_tones(record, rng) if given(0.6) else "",
            rhymes=tuple(rhymes),
            genre=record.genre if record.genre is Genre.COUPLET or given(0.7) else Genre.ANY,
            era=record.era if given(0.4) else Era.ANY,
            register=record.register if given(0.5) else Register.ANY,
            quality=record.quality if given(0.6) else Quality.ANY,
        )
        if not given(0.8):  # Guidance compares with a pass that has no subject at all.
            return brief
        return replace(
            brief,
            title=record.title if given(0.75) else "",
            words=self._some_words(record, rng) if given(0.5) else (),
            mood=record.mood if given(0.65) else None,
            occasion=record.occasion if given(0.75) else None,
        )

    def _some_words(self, record: Record, rng: random.Random) -> tuple[str, ...]:
        """Mostly its rarer words, in their order. Some are swapped for synonyms, and some are
        another poem's, so that the model takes a word as imagery and does not force it in."""
        found = [pair for pair in _pairs(record) if pair in self.words]
        own = [word for word in record.words if rng.random() < 0.7]
        count = rng.randint(1, 6) - len(own) if found else 0
        drawn = rng.choices(found, [self.words[w] ** -0.3 for w in found], k=count) if count else []
        drawn = [word for word in drawn if not any(set(word) & set(other) for other in own)]
        words = sorted(dict.fromkeys(own + drawn), key="".join(record.lines).index)
        if rng.random() < 0.3:
            rng.shuffle(words)
        words = [rng.choice(self.synonyms.get(w, [w])) if rng.random() < 0.2 else w for w in words]
        others = self.imagery.get(record.occasion, ()) if record.words else ()
        for word in rng.choices(others, k=rng.choice((0, 0, 1, 2))) if others else ():
            words.insert(rng.randrange(len(words) + 1), word)
        return tuple(word[-1] if rng.random() < 0.06 else word for word in dict.fromkeys(words))


def _middle_couplet(record: Record, rng: random.Random) -> Record:
    first, length = rng.randrange(2, len(record.lines) - 2, 2), len(record.lines[0])
    return replace(
        record,
        lines=record.lines[first : first + 2],
        stops="，¶",
        tones=record.tones[first * length : (first + 2) * length],
        rhymes=record.rhymes[first : first + 2],
        genre=Genre.COUPLET,
        words=(),
    )


def _some_tones(record: Record, rng: random.Random) -> str:
    """The tones that a pattern fixes, and a random share of the rest."""
    fixed = [i % 2 or i == len(line) - 1 for line in record.lines for i in range(len(line))]
    share = rng.choice((0.1, 0.3, 0.6))
    return "".join(
        tone if rng.random() < (0.95 if is_fixed else share) else "中"
        for tone, is_fixed in zip(record.tones, fixed, strict=True)
    )
