"""How a poem is put to the model, in training and in decoding alike.

The model writes a poem's positions in any order: first those that are kept, then the gaps, so
that a gap sees the text on both sides of it. A step reads the character that the step before it
wrote, with its target's neighbours where they are known, and predicts its target. Before the
poem comes a prefix: one step for the constraints, then the title and the words of the prompt.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from lianzi.engine.tags import Era, Genre, Mood, Occasion, Quality, Register
from lianzi.engine.vocabulary import NOTHING, START, Ids, Vocabulary
from lianzi.prosody.books.pingshui import GROUPS
from lianzi.prosody.templates.template import OPEN

COLUMNS = 16
PROMPT_ROWS = 2
MAX_LINES = 64
MAX_LINE_LENGTH = COLUMNS - 1
MAX_TITLE = 16
MAX_PROMPT = PROMPT_ROWS * COLUMNS - 2
POSITIONS = (PROMPT_ROWS + MAX_LINES) * COLUMNS
STOPS = "、，。¶"
TONE_IDS = {"中": 0, "平": 1, "仄": 2}
RHYME_IDS = {None: 0} | {group: i for i, group in enumerate(GROUPS, 1)}
_MOOD_IDS = {None: 0} | {mood: i for i, mood in enumerate(Mood, 1)}
OCCASION_IDS = {None: 0} | {occasion: i for i, occasion in enumerate(Occasion, 1)}
_COUNTED_LINES = 12


class Role(IntEnum):
    CONSTRAINTS = 0
    TITLE = 1
    WORD_START = 2
    WORD = 3
    WRITE = 4
    KEEP = 5
    FILL = 6


FEATURE_SIZES = {
    "role": len(Role),
    "genre": len(Genre),
    "era": len(Era),
    "place": (MAX_LINE_LENGTH + 1) * COLUMNS,
    "chars_left": COLUMNS,
    "line": _COUNTED_LINES + 1,
    "lines_left": _COUNTED_LINES + 1,
    "stop": len(STOPS) + 1,
    "tones": len(TONE_IDS) ** 3,
    "rhyme": len(RHYME_IDS),
    "rhyme_word": len(RHYME_IDS),
    "register": len(Register),
    "quality": len(Quality),
    "mood": len(_MOOD_IDS),
    "occasion": len(OCCASION_IDS),
}
"""A step has one id of each feature. Their embeddings are stacked in one table, in this order."""
_COLUMN = {name: i for i, name in enumerate(FEATURE_SIZES)}
_OFFSETS = np.cumsum([0, *FEATURE_SIZES.values()])[:-1]
FEATURES = len(FEATURE_SIZES)
FEATURE_IDS = sum(FEATURE_SIZES.values())
_HINTS = 3
SOURCES = 4 + _HINTS
"""The characters that a step reads: the last written, its target's left, right and opposite, and
the hint for its target and the next two positions."""


@dataclass(frozen=True)
class Brief:
    """What the model is told. Only the shape is required; training drops the rest at random."""

    lengths: tuple[int, ...]
    stops: str
    """One of STOPS for each line; ¶ ends a stanza."""
    tones: str = ""
    """平, 仄 or 中 for each position."""
    rhymes: tuple[str | None, ...] = ()
    """The 平水韵 group that each line ends in."""
    genre: Genre = Genre.ANY
    era: Era = Era.ANY
    title: str = ""
    words: tuple[str, ...] = ()
    """Imagery, best in the order in which it is to come."""
    register: Register = Register.ANY
    quality: Quality = Quality.ANY
    mood: Mood | None = None
    occasion: Occasion | None = None
    hint: str = ""
    """The text as it was, or □, for each position. The gaps are to say the same in other words."""


@dataclass(frozen=True)
class Layout:
    """The steps for one brief and one order. Its arrays have a row for each step."""

    head: Ids
    """The ids that `sources` counts before the poem's own."""
    order: Ids
    """The poem's position that each step after the prefix writes."""
    sources: Ids
    features: Ids
    query_positions: Ids
    key_positions: Ids

    @property
    def prefix(self) -> int:
        return len(self.sources) - len(self.order)

    def inputs(self, poems: Ids) -> Ids:
        """[poem, step, source] ids, from [poem, position] ids."""
        text = np.empty((len(poems), len(self.head) + poems.shape[1]), dtype=np.int64)
        text[:, : len(self.head)] = self.head
        text[:, len(self.head) :] = poems
        return text[:, self.sources]


def lay_out(brief: Brief, vocabulary: Vocabulary, kept: NDArray[np.bool_] | None = None) -> Layout:
    lengths = np.array(brief.lengths)
    size = int(lengths.sum())
    kept = np.zeros(size, dtype=bool) if kept is None else kept
    order = np.argsort(~kept, kind="stable")
    line = np.repeat(np.arange(len(lengths)), lengths)
    column = np.arange(size) - np.repeat(np.cumsum(lengths) - lengths, lengths)
    prompt, roles = _prompt(brief)
    head = np.concatenate([[NOTHING, START], vocabulary.encode(prompt + brief.hint)])
    prefix = len(roles)

    sources = np.zeros((prefix + size, SOURCES), dtype=np.int64)
    sources[:, 0] = np.concatenate([np.arange(1, prefix + 1), [1], len(head) + order[:-1]])
    turn = np.argsort(order)
    neighbours = _neighbours(brief, line, column)
    known = (neighbours >= 0) & (turn[neighbours] < turn[:, None])
    sources[prefix:, 1:-_HINTS] = np.where(known, len(head) + neighbours, 0)[order]
    if brief.hint:
        hinted = np.pad(~kept & (np.array(list(brief.hint)) != OPEN), (0, _HINTS))
        ahead = np.arange(size)[:, None] + np.arange(_HINTS)
        in_line = column[:, None] + np.arange(_HINTS) < lengths[line, None]
        is_read = hinted[ahead] & in_line & ~kept[:, None]
        sources[prefix:, -_HINTS:] = np.where(is_read, prefix + 1 + ahead, 0)[order]

    features = np.concatenate(
        [_prefix_features(brief, roles), _poem_features(brief, line, column, kept)[order]]
    )
    for name, value in _tags(brief).items():
        features[:, _COLUMN[name]] = value

    # A query stands where its target is, and a key where the character that it carries is.
    places = ((PROMPT_ROWS + _rows(brief)[line]) * COLUMNS + column)[order]
    queries = np.concatenate([np.arange(1, prefix + 1), places])
    keys = np.concatenate([np.arange(prefix), [PROMPT_ROWS * COLUMNS - 1], places[:-1]])
    return Layout(head, order, sources, features + _OFFSETS, queries, keys)


def set_rhymes(features: Ids, rhyme_ids: Ids) -> None:
    """Write into [step, feature] ids the rhyme that each step's line ends in."""
    rhyme, word, left = _COLUMN["rhyme"], _COLUMN["rhyme_word"], _COLUMN["chars_left"]
    features[:, rhyme] = _OFFSETS[rhyme] + rhyme_ids
    features[:, word] = _OFFSETS[word] + rhyme_ids * (features[:, left] == _OFFSETS[left] + 1)


def _rows(brief: Brief) -> Ids:
    """The row that each line stands in: a 对联's clauses stand under those that they answer."""
    lines = np.arange(len(brief.lengths))
    if brief.genre != Genre.COUPLET:
        return lines
    half, clause = np.divmod(lines, (len(lines) + 1) // 2)
    rows: Ids = 2 * clause + half
    return rows


def _neighbours(brief: Brief, line: Ids, column: Ids) -> Ids:
    """Each position's left, right and couplet opposite, or -1."""
    lengths, rows, here = np.array(brief.lengths), _rows(brief), np.arange(len(line))
    length, starts = lengths[line], np.cumsum(lengths) - lengths
    facing = np.argsort(rows)[np.minimum(rows ^ 1, len(rows) - 1)][line]
    paired = (facing != line) & (lengths[facing] == length)
    return np.stack(
        [
            np.where(column > 0, here - 1, -1),
            np.where(column < length - 1, here + 1, -1),
            np.where(paired, starts[facing] + column, -1),
        ],
        axis=1,
    )


def _prompt(brief: Brief) -> tuple[str, list[Role]]:
    """The title and the words, and the roles of their steps and of the one before them."""
    title = brief.title[:MAX_TITLE]
    roles = [Role.CONSTRAINTS] + [Role.TITLE] * len(title)
    for word in brief.words:
        roles += [Role.WORD_START] + [Role.WORD] * (len(word) - 1)
    return (title + "".join(brief.words))[:MAX_PROMPT], roles[: MAX_PROMPT + 1]


def _tags(brief: Brief) -> dict[str, int]:
    return {
        "genre": brief.genre,
        "era": brief.era,
        "register": brief.register,
        "quality": brief.quality,
        "mood": _MOOD_IDS[brief.mood],
        "occasion": OCCASION_IDS[brief.occasion],
    }


def _prefix_features(brief: Brief, roles: list[Role]) -> Ids:
    features = np.zeros((len(roles), FEATURES), dtype=np.int64)
    features[:, _COLUMN["role"]] = roles
    features[0, _COLUMN["chars_left"]] = brief.lengths[0]
    features[0, _COLUMN["lines_left"]] = min(len(brief.lengths), _COUNTED_LINES)
    features[0, _COLUMN["rhyme"]] = RHYME_IDS[next(filter(None, brief.rhymes), None)]
    return features


def _poem_features(brief: Brief, line: Ids, column: Ids, kept: NDArray[np.bool_]) -> Ids:
    count = len(brief.lengths)
    length = np.array(brief.lengths)[line]
    left = length - 1 - column
    tone = np.array([TONE_IDS[t] for t in brief.tones or "中" * len(line)] + [0, 0])
    rhyme = np.array([RHYME_IDS[group] for group in brief.rhymes or (None,) * count])[line]
    columns = {
        "role": np.where(kept, Role.KEEP, Role.FILL) if kept.any() else Role.WRITE,
        "place": length * COLUMNS + column,
        "chars_left": left + 1,
        "line": np.minimum(line + 1, _COUNTED_LINES),
        "lines_left": np.minimum(count - line, _COUNTED_LINES),
        "stop": np.array([STOPS.index(stop) + 1 for stop in brief.stops])[line],
        "tones": tone[:-2] + 3 * tone[1:-1] * (left > 0) + 9 * tone[2:] * (left > 1),
        "rhyme": rhyme,
        "rhyme_word": rhyme * (left == 0),
    }
    features = np.zeros((len(line), FEATURES), dtype=np.int64)
    for name, values in columns.items():
        features[:, _COLUMN[name]] = values
    return features
