import random
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lianzi.engine import constraints
from lianzi.engine.censor import Censor
from lianzi.engine.job import decode
from lianzi.engine.known_lines import KnownLines
from lianzi.engine.layout import Brief, lay_out
from lianzi.engine.rules import derive_rules, first_rows
from lianzi.engine.vocabulary import RESERVED, Vocabulary
from lianzi.poet.compiling import compile_constraints
from lianzi.poet.task import Task
from lianzi.prosody.analyzer import analyze
from lianzi.prosody.books import pingshui
from lianzi.prosody.books.book import Tone, load_book
from lianzi.prosody.templates.template import OPEN, Line, Template
from tests.engine import reference
from tests.engine.templates import blank


@cache
def reference_sounds(poet, book):
    return reference.Sounds(book, poet.vocabulary, poet.usage.variants)


class Walk:
    """One row of the engine's constraints, with no model."""

    def __init__(self, poet, task):
        given = compile_constraints(task, poet.vocabulary)
        sounds = poet.tables.sounds(given.book)
        self.rows, self.turn = first_rows(given), 0
        self._state = derive_rules(given, sounds), sounds, self.rows

    def mask(self):
        masks = constraints.masks(*self._state, self.turn)
        nats = masks.tones[masks.bases[0]].astype(float)
        nats[masks.edits[:, 1]] = masks.edited
        np.add.at(nats, masks.cells[:, 1], masks.nats)
        return nats

    def write(self, char):
        constraints.advance(*self._state, self.turn, np.array([ord(char)]))
        self.turn += 1


def walk_beside_the_reference(poet, template, seed, repeats=False):
    """A random poem, which spends its rhyme's characters inside lines whenever it may."""
    rng, chars = random.Random(seed), poet.vocabulary.chars
    sounds = reference_sounds(poet, template.book)
    rules = reference.Rules(poet.vocabulary, sounds, poet.usage.doubled, repeats)
    cursor = reference.Cursor.start(template, rules)
    walk = Walk(poet, Task([template], repeats=repeats))
    assert poet.is_feasible(template, repeats) == cursor.is_feasible()
    for position in [p for p, char in enumerate(template.text) if char == OPEN]:
        mask = walk.mask()
        if char := cursor.forced(position):
            assert [chars[i] for i in np.flatnonzero(mask > -np.inf)] == [char]
        else:
            nats, barred = cursor.mask(position)
            expected = nats.copy()
            expected[list(barred)] = -np.inf
            np.testing.assert_allclose(mask[RESERVED:], expected[RESERVED:], atol=1e-5)
            groups = [group for each in cursor.groups.values() for group in each]
            rhyming = {i for group in groups for i in sounds.rhymes["平"].get(group, ())}
            greedy = [i for i in sorted(rhyming) if mask[i] > -np.inf]
            char = chars[rng.choice(greedy or np.flatnonzero(mask > -np.inf)[:300])]
        cursor = cursor.after(position, char)
        walk.write(char)
    assert "".join(map(chr, walk.rows.text[0])) == cursor.text
    return cursor.text


@settings(max_examples=40)
@given(
    st.sampled_from([5, 7]),
    st.sampled_from([4, 8, 24]),
    st.sampled_from(Tone),
    st.booleans(),
    st.sampled_from([None, "三江", "十五咸", *pingshui.LEVEL]),
    st.integers(),
)
def test_any_walk_through_the_masks_is_regular(poet, length, count, opening, rhymes, group, seed):
    template = blank(length, count, opening, rhymes, group)
    analysis = analyze("，".join(template.split(walk_beside_the_reference(poet, template, seed))))
    assert [f.message_en for f in analysis.findings if f.severity == "error"] == []
    assert analysis.regular


@pytest.mark.parametrize("book", ["cilin", "xinyun"])
@pytest.mark.parametrize("repeats", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_refrains_changes_of_rhyme_and_fixed_text_follow_the_reference(poet, book, repeats, seed):
    book = load_book(book)
    lines = (
        Line("萧□□□□", ("中平平仄仄", "中平仄平仄"), "，", 1),
        Line.blank(("平仄",), "，", 1),
        Line.blank(("平仄",), "。", 1),
        Line("□□□乾□", ("中仄仄平平",), "，", 2),
        Line.blank(("平平中仄平", "仄平平仄平"), "，", 2),
        Line.blank(("中平",), "¶", 3),
    )
    groups = {2: book.groups[3:6]} if seed % 2 else {}
    template = Template(lines, book, groups, copies={7: 5, 8: 6}, avoid={3: "不著", 10: "月"})
    walk_beside_the_reference(poet, template, seed, repeats)


def test_a_character_comes_again_only_doubled_or_where_repeats_are_allowed(poet):
    template, ids = blank().fix(0, "黄叶萧"), poet.vocabulary.ids
    strict, lenient = (Walk(poet, Task([template], repeats=r)).mask() for r in (False, True))
    assert strict[ids["黄"]] == -np.inf < strict[ids["萧"]]
    assert -np.inf < lenient[ids["黄"]] < strict[ids["山"]]


@pytest.mark.parametrize("group", [None, "一东", "三江"])
def test_barring_and_allowing_only_strike_from_a_mask(poet, group):
    rng, chars, template = random.Random(0), poet.vocabulary.chars, blank(count=2, group=group)
    barred, allowed = (rng.sample(range(RESERVED, 900), count) for count in (40, 400))
    only = dict.fromkeys((1, 9), "".join(chars[i] for i in allowed))
    free = Walk(poet, Task([template]))
    bound = Walk(poet, Task([template], barred=[chars[i] for i in barred], allowed=only))
    for position in range(10):
        expected, mask = free.mask(), bound.mask()
        expected[barred] = -np.inf
        if position in only:
            expected[np.isin(np.arange(len(chars)), allowed, invert=True)] = -np.inf
        np.testing.assert_array_equal(mask[:900], expected[:900])
        char = chars[mask.argmax()]
        free.write(char)
        bound.write(char)


@given(st.sets(st.text("山水风", min_size=2, max_size=4), max_size=4), st.randoms())
def test_a_character_is_refused_if_it_completes_a_barred_word_within_its_line(poet, words, rng):
    text = "".join(rng.choices("山水风", k=10))
    gaps = sorted(rng.sample(range(10), 6))
    fixed = "".join(OPEN if p in gaps else char for p, char in enumerate(text))
    lines = tuple(Line(fixed[p : p + 5], ("中" * 5,), "，") for p in (0, 5))
    task = Task([Template(lines, load_book())], barred=words, repeats=True)
    given = compile_constraints(task, poet.vocabulary)
    walk = Walk(poet, task)
    turns = derive_rules(given, poet.tables.sounds(given.book)).turns
    censor = Censor(given, turns, KnownLines.build([]))
    for turn, gap in enumerate(gaps):
        walk.write(text[gap])
        line, column = decode(walk.rows.text[0])[gap // 5 * 5 :][:5], gap % 5
        completes = any(w in line[max(column - len(w) + 1, 0) : column + len(w)] for w in words)
        assert censor.refused(walk.rows, turn) == [0] * completes


def test_barred_characters_count_against_a_narrow_rhyme(poet):
    template = blank(count=8, group="三江")
    members = reference_sounds(poet, template.book).rhymes["平"]["三江"]
    barred = [poet.vocabulary.chars[i] for i in sorted(members)]
    assert poet.is_feasible(template, barred=barred[6:])
    assert not poet.is_feasible(template, barred=barred[5:])
    assert not poet.is_feasible(replace(template, groups={1: ("三讲",)}))


@given(st.lists(st.integers(1, 9), min_size=1, max_size=8), st.integers(0, 2**32 - 1))
def test_no_step_reads_a_character_that_is_not_yet_written(lengths, seed):
    size = sum(lengths)
    kept = np.random.default_rng(seed).random(size) < 0.5
    layout = lay_out(Brief(tuple(lengths), "，" * len(lengths)), Vocabulary(""), kept)
    seen = layout.inputs(RESERVED + np.arange(size)[None])[0, layout.prefix :] - RESERVED
    for turn, positions in enumerate(seen):
        assert set(positions[positions >= 0]) <= set(layout.order[:turn])
    assert list(kept[layout.order]) == sorted(kept, reverse=True)


@given(st.sets(st.text("春江花月夜乾", min_size=4, max_size=9), min_size=1))
def test_known_lines_misses_none(lines):
    known = KnownLines.build(lines)
    assert all(line.replace("乾", "干") in known for line in lines)
    assert "白日依山尽" not in known
