"""Rhyme schemes, and what rhymes in each language."""

import pytest

from lianzi.core.errors import InputError
from lianzi.translation.rhyming.scheme import read_scheme
from lianzi.translation.rhyming.sounds import end_word, words_rhyme
from lianzi.translation.sentences import verse_lines
from lianzi.translation.stanzas import read_poem

ROSE = "Fog\n\nI saw the rose,\nI saw the light.\nThe river flows\nAway at night."


def scheme_of(asked, text):
    poem = read_poem(text, "pt")
    return read_scheme(asked, poem, verse_lines(poem), "en")


@pytest.mark.parametrize(
    ("language", "rhymes", "others"),
    [
        (
            "en",
            "light:Bite! through:blue eternity:sea dimm’d:trimmed wind:kind snorb:glorb",
            "though:through love:move city:sea singing:walking 12:34",
        ),
        (
            "pt",
            "mar:amar céu:véu coração:mão vida:ferida luz:pus beleza:mesa dia:alegria rainha:minha "
            "noite:açoite amor:flor faço:passo água:frágua amá-la:fala ainda:linda partiu:viu",
            "casa:vida amor:mar amaram:mão sábia:sabia lua:água dia:praia",
        ),
        ("zh", "光:乡 來:海 亮了:霜 风:星", "光:月 来了:走了"),
        ("lzh", "楼:流 斜:家", "光:望月 流:酒"),
    ],
)
def test_what_rhymes(language, rhymes, others):
    def rhyme(pair):
        return words_rhyme(*(end_word(line, language) for line in pair.split(":")), language)

    assert [pair for pair in rhymes.split() if not rhyme(pair)] == []
    assert [pair for pair in others.split() if rhyme(pair)] == []


@pytest.mark.parametrize("asked", ["ABAB", "abab", " a b a b\n", "ＡＢＡＢ", "AB-AB", "Source"])
def test_a_scheme_leaves_out_the_title_however_it_is_typed(asked):
    assert scheme_of(asked, ROSE).groups == ((1, 3), (2, 4))


def test_a_short_scheme_starts_again_with_new_rhymes():
    assert scheme_of("AA", ROSE).groups == ((1, 2), (3, 4))
    assert scheme_of("XAXA", f"{ROSE}\n\nAnd so I go,\nAnd so do you.").groups == ((2, 4),)


@pytest.mark.parametrize(("asked", "cause"), [("ABA", "3 letters for 4"), ("押韵", "such as ABAB")])
def test_a_scheme_that_cannot_be_laid_over_the_poem_is_refused(asked, cause):
    with pytest.raises(InputError, match=cause):
        scheme_of(asked, ROSE)


def test_a_word_rhymes_with_itself_only_where_the_source_repeats_it():
    same = {0: "the sea", 1: "a sea"}
    assert scheme_of("AA", "I saw the rose,\nI saw the light.").misses(same) == {1: 0}
    assert scheme_of("AA", "I saw the rose,\nI loved the rose.").misses(same) == {}


def test_the_earliest_wordings_that_rhyme_are_chosen():
    wordings = {1: ["sea", "night"], 2: ["moon"], 3: ["day", "light", "tree"], 4: ["star", "sun"]}
    scheme = scheme_of("ABAB", ROSE)
    chosen = scheme.best_of(wordings)
    assert chosen == {1: "sea", 2: "moon", 3: "tree", 4: "star"}
    assert scheme.misses(chosen) == {4: 2}
