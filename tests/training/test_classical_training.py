"""The steps that train the models of classical verse, on a few made-up lines."""

import json
import lzma

import numpy as np
import pytest
import torch

from lianzi.translation.classical.phrases import Phrasebook
from lianzi.translation.classical.reader import Reader
from lianzi.translation.classical.search import LineSearch
from lianzi.translation.classical.vocabulary import Language, Vocabulary
from lianzi.translation.phrase_based.lexicon import NOTHING, RESERVED
from lianzi.translation.phrase_based.phrases import PhraseOptions
from training.translation.classical import links, phrases, reader, written
from training.translation.classical.links import Corpus
from training.translation.classical.tokens import in_tokens, save_vocabulary
from training.translation.extraction import Aligned
from training.translation.ngrams import estimate_ngrams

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
    table = phrases.learn_phrases(corpus, {})
    found = {source: list(table[source]) for source in ("明月", "不", "不归")}
    assert found == {"明月": ["明月"], "不": ["不"], "不归": ["不回来"]}
    phrases.save_phrases(table, tmp_path, "zh")
    language = Language("zh", {"tokens": [], "leads": [], "tails": []})
    _, texts = Phrasebook(tmp_path, language).options("不归")
    assert ("不", "回", "来") in texts


def test_a_character_that_a_word_holds_is_linked_to_itself_alone():
    (line,) = in_tokens(Corpus("zh", CHARS, WORDS, [WHOLE]))
    assert [(x.place, "".join(x.core)) for x in line.segments] == [
        *enumerate(["明", "月", "不", "回来"])
    ]


def test_small_words_lead_the_next_character_or_trail_the_last():
    (line,) = in_tokens(english())
    assert line.segments == [(1, ("the",), ("moon",), ("'s",)), (0, ("own",), ("light",), ())]


def test_the_glossary_mends_links_and_small_words_lose_theirs():
    words = ["the", "moon", "is", "bright"]
    found = links.with_glosses({(1, 0), (1, 1), (1, 2)}, "明月", words, {"明": {"bright"}})
    assert links.without_small_words(found, "明月", words) == {(1, 1), (0, 3)}


def english():
    words = [*RESERVED, "the", "moon", "'s", "own", "light"]
    return Corpus("en", CHARS, words, [Aligned([4, 5], [4, 5, 6, 7, 8], {(1, 1), (0, 4)}, 1)])


def test_the_search_scores_a_line_as_the_trained_network_does(tmp_path, monkeypatch):
    lines = {"zh": [*in_tokens(Corpus("zh", CHARS, WORDS, [WHOLE]))], "en": [*in_tokens(english())]}
    save_vocabulary(lines, tmp_path)
    vocabulary, rng = Vocabulary(tmp_path), np.random.default_rng(0)
    monkeypatch.setattr(
        reader, "first_vectors", lambda x, _: rng.normal(0, 0.3, (len(x.tokens), 96))
    )
    rows = reader.examples(lines, vocabulary)
    network = reader.fit_reader(rows, vocabulary, tmp_path, 3, tmp_path / "reader.pt")
    network.export(tmp_path)

    (row,) = (x for x in rows if "en" in x.rendered)
    head, steps = network.heads["en"], row.rendered["en"].steps
    read = Reader(tmp_path).read("明月", "en")
    states, traces, follows = (torch.tensor(x) for x in read.outputs[:3])
    with torch.no_grad():
        numbered = torch.tensor(np.pad(steps, ((0, 0), (1, 0))))
        offsets, loss = reader.follow(head, numbered, traces[None], follows[None])
        vectors, gains = head.next_token(states[steps[:, 0]] + offsets)
        logits = (vectors * head.tokens[steps[:, 3]]).sum(1) + head.biases[steps[:, 3]]
    logits[1] += gains[1, 1]  # 月 hints at "moon" as its own sense.
    assert gains[1, 1] > 0.5

    # The line allows one translation in each order: "own light" for 明, and the rest for 月.
    words = np.array([[*steps[3:, 3], NOTHING], steps[:3, 3]])
    options = PhraseOptions(np.arange(2), np.arange(1, 3), words, np.zeros((2, 0), np.float32))
    ngrams = estimate_ngrams([(steps[:, 3].tolist(), 1)], np.full(len(head.tokens), 0.1), 9)
    paths, features = LineSearch(options, read, ngrams).run(np.ones(4))
    assert paths.tolist() == [[1, 0], [0, 1]]
    trained = [logits.clamp(max=0).sum().item(), -loss.item()]
    assert features[0, :2] == pytest.approx(trained, abs=0.3)
