"""Words, rhyme phrases and a draft's sources, in the library."""

import random

import pytest

import lianzi
from lianzi.corpus.index import open_index
from lianzi.corpus.indexing import add_poems
from lianzi.corpus.spelling import search_key
from lianzi.prosody.books.book import BOOKS, load_book
from lianzi.rhyme import allusions
from tests.rhyme.fixtures import write_lines

pytestmark = pytest.mark.usefixtures("indexed")


def phrases_of(name, char, **fields):
    found = lianzi.look_up_phrases(name, limit=50, count=50, **fields).characters
    return {phrase.text for each in found if each.character == char for phrase in each.phrases}


def test_a_word_has_its_antitheses_and_the_best_known_precedents_first():
    entry = lianzi.look_up_word("明月")
    assert (entry.tones, entry.indexed, entry.notes) == ("平仄", True, ())
    assert {"清风", "白云"} <= {each.word for each in entry.antitheses[:3]}
    counts = [each.count for each in entry.antitheses]
    assert counts == sorted(counts, reverse=True) and len(counts) == 20
    assert [(p.line, p.title, p.author, p.dynasty) for p in entry.precedents] == [
        ("明月松间照", "山居秋暝", "王维", "唐"),
        ("明月几时有", "水调歌头", "苏轼", "宋"),
        ("床前明月光", "集句", "某甲", "明"),
        ("一帘明月照残棋", "<b>题壁</b>", "某乙", "清"),
    ]
    assert entry.precedents[0].context == "明月松间照，清泉石上流。"
    assert entry.phrases and all(phrase.text[1:] == "明月" for phrase in entry.phrases)


@pytest.mark.parametrize(
    "typed", [" 明 月\n", "「明月」", "明\u200b月。", "\ufeff明⽉", "明月\ufe00"]
)
def test_a_word_is_read_as_people_paste_it(typed):
    entry, clean = lianzi.look_up_word(typed), lianzi.look_up_word("明月")
    assert (entry.antitheses, entry.precedents) == (clean.antitheses, clean.precedents)


@pytest.mark.parametrize("typed", ["", "moon", '明" OR "月', "明月，清风", "明*月"])
def test_what_is_not_one_word_is_refused(typed):
    with pytest.raises(lianzi.InputError, match="one word"):
        lianzi.look_up_word(typed)


def test_the_reply_is_in_the_script_of_the_word():
    assert lianzi.look_up_word("故乡").precedents[0].line == "低头思故乡"
    entry = lianzi.look_up_word("故鄉")
    assert (entry.precedents[0].line, entry.precedents[0].title) == ("低頭思故鄉", "靜夜思")
    assert "清風" in {each.word for each in lianzi.look_up_word("明月", script="hant").antitheses}
    (found,) = lianzi.look_up_word("乾坤馀").precedents
    assert found.context == "乾坤余一笑，□□月明中。"


def test_without_the_poems_the_reply_says_how_to_get_them(not_indexed):
    entry, sources = lianzi.look_up_word("明月"), lianzi.find_sources("秋风忽起忆莼鲈")
    assert entry.antitheses and sources.allusions and not entry.precedents
    for reply in (entry, sources):
        assert not reply.indexed and "lianzi corpus add https://" in reply.notes[0]
    assert not not_indexed.exists()


def test_the_index_finds_what_a_plain_search_does(tmp_path):
    rng = random.Random(0)

    def run(length):
        return "".join(rng.choices("山水风月𠀀", k=length))

    poems = [" ".join(run(rng.randint(3, 7)) for _ in range(4)) for _ in range(150)]
    add_poems(write_lines(tmp_path, [("题", "某", "明", poem) for poem in poems]), tmp_path)
    lines = [line for poem in poems for line in poem.split()]
    with open_index(tmp_path) as index:
        for word in (run(length) for length in [1, 2, 3, 4] * 10):
            found = [match.line for match in index.lines_with(word)]
            assert len(set(found)) == len(found) and all(word in line for line in found)
            assert all(set(poem.split()) & set(found) for poem in poems if word in poem)
        for line in (run(7) for _ in range(100)):
            near = [x for x in lines if len(x) == 7 and sum(map(str.__ne__, x, line)) == 1]
            assert sorted(match.line for match in index.near_lines(line)) == sorted(near)
            same = [match.line for match in index.same_lines(line[:5])]
            assert sorted(same) == sorted(x for x in lines if line[:5] in x)


def test_a_rhymes_phrases_come_commonest_first_with_senses():
    found = lianzi.look_up_phrases("舟")
    first = found.characters[0]
    assert (found.name, first.character, first.phrases[0].text) == ("十一尤", "舟", "扁舟")
    assert "boat" in first.sense and "boat" in first.phrases[0].sense
    later = lianzi.look_up_phrases("舟", offset=found.next_offset).characters
    assert later and not {c.character for c in later} & {c.character for c in found.characters}
    assert "张翰" in lianzi.look_up_word("莼鲈").sense


@pytest.mark.parametrize("book", ["pingshui", "cilin", "xinyun"])
def test_a_polyphone_has_only_the_phrases_of_that_rhyme(book):
    hang, xing = (phrases_of(mate, "行", rhyme_book=book) for mate in "香声")
    assert "雁行" in hang - xing and "独行" in xing - hang


def test_every_phrase_has_the_tones_and_the_rhyme_that_were_asked_for():
    rng, seen = random.Random(0), 0
    for _ in range(40):
        book = load_book(rng.choice(BOOKS))
        group, tones = rng.choice(book.groups), "".join(rng.choices("平仄中", k=rng.randint(1, 5)))
        for each in lianzi.look_up_phrases(group, book.name, tones=tones, limit=4).characters:
            counts = [phrase.count for phrase in each.phrases]
            assert counts == sorted(counts, reverse=True)
            for phrase in each.phrases:
                seen += 1
                assert group in {reading.group for reading in book.readings(phrase.text[-1])}
                for char, need in zip(phrase.text[::-1], tones[::-1], strict=False):
                    own = {reading.tone for reading in book.attested[search_key(char)]}
                    assert need == "中" or need in own or char in "乾干着著沈沉", phrase
    assert seen > 500
    assert "孤舟" not in phrases_of("舟", "舟", tones="仄平")
    assert {len(text) for text in phrases_of("舟", "舟", length=3)} == {3}


def test_a_drafts_known_lines_and_allusions():
    found = lianzi.find_sources("《杂凑》\n床前明月光，黄河入海流。\n忽起莼鲈思，清泉石下流。")
    known = {k.line: (k.exact, [s.author for s in k.sources]) for k in found.known_lines}
    assert known == {
        1: (True, ["李白", "某甲"]),
        2: (True, ["王之涣", "某甲"]),
        4: (False, ["王维"]),
    }
    (use,) = found.allusions
    assert (use.line, use.position, use.text, use.allusion.name) == (3, 3, "莼鲈", "莼鲈之思")


def test_a_short_line_one_character_from_an_obscure_one_is_chance():
    found = lianzi.find_sources("月落小桥西，小院秋深花落迟")
    assert [(known.line, known.exact) for known in found.known_lines] == [(2, False)]


def test_each_clause_of_a_couplet_is_sought():
    found = lianzi.find_sources("上聯：臨窗聽雨，更上一層樓\n下聯：對酒看山，□□□□□")
    assert [(k.line, k.position, k.sources[0].title) for k in found.known_lines] == [
        (1, 5, "登鸛雀樓")
    ]


def test_a_cue_of_two_parts_needs_both():
    def named(text):
        return [use.allusion.name for use in lianzi.find_sources(text).allusions]

    assert named("山阳旧居在，何处笛声哀") == ["山阳笛"]
    assert named("山阳旧居在，何处鸟声哀") == []
    assert named("孟宗年少日，寄鲊到江头") == ["孟宗寄鲊"]


def test_every_allusion_is_found_by_each_of_its_cues():
    for row in allusions.WRITTEN.read_text("utf-8").splitlines():
        name, source, meaning, cues = row.split("\t")
        assert source and meaning.endswith("。")
        for cue in search_key(f"{name} {cues}").split():
            assert name in {each.allusion.name for each in allusions.find_allusions(cue)}, cue


def test_a_very_long_poem_is_refused():
    with pytest.raises(lianzi.InputError, match="at most 200"):
        lianzi.find_sources("白日依山尽，黄河入海流。" * 101)
