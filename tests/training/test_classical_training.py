"""The steps that train the models of classical verse, on a few made-up lines."""

import json
import lzma

from lianzi.translation.classical.phrases import Phrasebook
from lianzi.translation.phrase_based.lexicon import RESERVED
from training.translation.classical import phrases, written
from training.translation.classical.links import Corpus
from training.translation.classical.tokens import in_tokens
from training.translation.extraction import Aligned

CHARS = [*RESERVED, "明", "月", "不", "归"]
WORDS = [*RESERVED, "明月", "不", "回来", "了"]
WHOLE = Aligned([4, 5, 6, 7], [4, 5, 6], {(0, 0), (1, 0), (2, 1), (3, 2)}, 1)
DENIAL_LOST = Aligned([6, 7], [6, 7], {(1, 0), (0, 1)}, 1)


def test_a_key_is_of_the_whole_poem_in_either_script():
    assert written.poem_key(["舉頭", "望月"]) == written.poem_key(["举头", "望月"])
    assert written.poem_key(["举头", "望月"]) != written.poem_key(["举头", "望山"])


def test_a_translation_finds_its_poem_in_the_corpus(tmp_path, monkeypatch):
    poem = {"title": "", "author": "", "dynasty": "唐", "lines": ["舉頭望月", "低頭思鄉"]}
    (tmp_path / "shi.a.jsonl.xz").write_bytes(lzma.compress(json.dumps(poem).encode()))
    (tmp_path / "ci.jsonl.xz").write_bytes(lzma.compress(b""))
    rows = f"key\tzh\ten\n{written.poem_key(poem['lines'])}\t抬头看月/低头想家\t\n"
    (tmp_path / "translations.tsv").write_text(rows, encoding="utf-8")
    monkeypatch.setattr(written, "TRANSLATIONS", tmp_path / "translations.tsv")
    sources = written.find_sources(tmp_path, tmp_path)
    lines = [x for kept in (False, True) for x in written.read_lines(sources, "zh", held_out=kept)]
    assert [x[:2] for x in lines] == [("举头望月", "抬头看月"), ("低头思乡", "低头想家")]


def test_every_written_poem_has_its_own_key_and_as_many_lines_in_each_language():
    text = written.TRANSLATIONS.read_text(encoding="utf-8")
    rows = [row.split("\t") for row in text.splitlines()[1:]]
    assert len({key for key, _, _ in rows}) == len(rows)
    assert all(zh.count("/") == en.count("/") for _, zh, en in rows if en)


def test_a_saved_table_has_whole_words_and_loses_no_denial(tmp_path):
    corpus = Corpus("zh", CHARS, WORDS, [WHOLE, WHOLE, DENIAL_LOST])
    phrases.save_phrases(phrases.learn_phrases(corpus, {}), tmp_path, "zh")
    book = Phrasebook(tmp_path, "zh", {})
    found = {x: ["".join(p.tokens) for p in book.learnt(x)] for x in ("明月", "不", "不归")}
    assert found == {"明月": ["明月"], "不": ["不"], "不归": ["不回来"]}


def test_a_character_that_a_word_holds_is_linked_to_itself_alone():
    tokens, (row, _) = in_tokens(Corpus("zh", CHARS, WORDS, [WHOLE, WHOLE]))
    assert "".join(tokens[i] for i in row.target) == "明月不回来."
    assert row.links == {(0, 0), (1, 1), (2, 2), (3, 3), (3, 4)}
