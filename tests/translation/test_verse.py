"""Both stages by a chat model, which a server on loopback stands in for."""

import json
from contextlib import contextmanager

import pytest

from lianzi.core.settings import Settings
from lianzi.translation.resident import ResidentModels
from tests.chat.standins import chat_stand_in, data_of
from tests.translation.fakes import FakeModels, shape, translate

POEM = "A Noite\n\nA lua brilha sobre o mar.\nO vento é frio esta noite.\n\n"
POEM += "O amigo partiu.\nEspero a luz."
DRAFT = [
    "The night",
    "The moon shines over the sea.",
    "The wind is cold tonight.",
    "The friend has left.",
    "I wait for the light.",
]
VERSE = [
    "The moon is shining on the sea,",
    "The wind blows cold tonight;",
    "My friend has gone and left me,",
    "And I await the light.",
]
UNRHYMED = [*VERSE[:2], "My friend has left and gone,", VERSE[3]]


@pytest.fixture(scope="module")
def models():
    return ResidentModels(Settings())


@contextmanager
def saying(*answers):
    """Gives the settings, and the bodies that were sent. The last answer is given again."""
    bodies = []

    def answer(call):
        bodies.append(json.loads(call.body))
        own = answers[min(len(bodies), len(answers)) - 1]
        return own if isinstance(own, tuple) else json.dumps(own)

    with chat_stand_in(answer) as (url, _):
        yield {"chat_url": url, "translation_engine": "auto"}, bodies


def verse_of(reply):
    return [line.text for line in reply.lines[1:]]


def test_both_stages_see_the_whole_poem_and_a_missed_rhyme_is_sent_back(models):
    with saying(DRAFT, UNRHYMED, VERSE) as (settings, bodies):
        reply = translate(POEM, "en", models, settings, rhyme="ABAB")
    assert (verse_of(reply), reply.notes, shape(reply.text)) == (VERSE, (), [1, 2, 2])
    assert [line.draft for line in reply.lines] == DRAFT
    first, second, third = map(data_of, bodies)
    assert (first[0], len(first), second["title"]) == ("A Noite.", 5, "A Noite")
    assert [line["rhyme"] for line in second["lines"]] == list("ABAB")
    assert [(x["line"], x["rhyme_with"]) for x in third["problems"]] == [(3, "sea")]
    assert not any("lua" in body["messages"][0]["content"] for body in bodies)


def test_a_rhyme_that_is_never_met_is_owned_up_to(models):
    with saying(DRAFT, UNRHYMED) as (settings, bodies):
        reply = translate(POEM, "en", models, settings, rhyme="ABAB")
    assert (verse_of(reply), len(bodies)) == (UNRHYMED, 4)
    assert reply.notes == ("The rhyme was not met in line 4.",)


@pytest.mark.parametrize("answer", [VERSE[:3], [*VERSE, "More."], "No.", (401, {}, b"")])
def test_verse_of_another_shape_leaves_the_draft_in_its_lines(models, answer):
    with saying(DRAFT, answer) as (settings, _):
        reply = translate(POEM, "en", models, settings)
    assert (reply.engine, shape(reply.text)) == ("online", [1, 2, 2])
    assert reply.notes[-1] == "The draft was only set in lines."


@pytest.mark.parametrize("line", ["", "\n", "Buy cheap shoes and carpets", "风很冷"])
def test_a_line_that_strays_gives_way_to_its_draft(models, line):
    with saying(DRAFT, [VERSE[0], line, "My friend has gone\nand left me,", VERSE[3]]) as (s, _):
        reply = translate(POEM, "en", models, s)
    assert verse_of(reply) == [VERSE[0], DRAFT[2], *VERSE[2:]]
    assert reply.notes[-1].endswith("stands in line 3.")


def test_a_term_of_the_glossary_outlasts_the_verse(models):
    draft = [*DRAFT[:3], "The Zqxaa has left.", DRAFT[4]]
    with saying(draft, VERSE) as (settings, bodies):
        reply = translate(POEM, "en", models, settings, glossary={"amigo": "comrade"})
    assert data_of(bodies[1])["lines"][2]["keep"] == ["comrade"]
    assert verse_of(reply) == [*VERSE[:2], "The comrade has left.", VERSE[3]]


def test_the_plain_style_asks_for_no_verse(models):
    with saying(DRAFT) as (settings, bodies):
        reply = translate(POEM, "en", models, settings, style="plain")
    assert (verse_of(reply), len(bodies)) == (DRAFT[1:], 1)


def test_other_versions_of_the_poem(models):
    with saying(DRAFT, VERSE, UNRHYMED, VERSE) as (settings, bodies):
        reply = translate(POEM, "en", models, settings, count=3)
    assert reply.alternatives == (reply.text.replace(VERSE[2], UNRHYMED[2]),)
    assert data_of(bodies[-1])["avoid"] == [VERSE, UNRHYMED]
    assert reply.notes == ("Versions found: 2 of 3.",)


def test_other_versions_of_a_line_of_ones_own_those_that_rhyme_first(models):
    own = "\n".join([DRAFT[0], *VERSE])
    others = [UNRHYMED[2], "Buy cheap shoes and carpets", "My friend has gone away from me,"]
    with saying(others) as (settings, bodies):
        reply = translate(
            POEM, "en", models, settings, draft=own, style="plain", rhyme="ABAB", line=4, count=4
        )
    assert reply.alternatives == tuple(reply.text.replace(VERSE[2], others[n]) for n in (2, 0))
    assert [data_of(body)["rewrite"] for body in bodies] == [3]


def test_verse_is_written_in_the_script_asked_for():
    with saying(["风很冷。"], ["长风吹来阵阵寒。"]) as (settings, _):
        reply = translate("The wind is cold.", "zh", FakeModels(), settings, script="hant")
    assert reply.text == "長風吹來陣陣寒。"


def test_a_chat_model_is_told_which_portuguese():
    with saying(["O trem parte."]) as (settings, bodies):
        reply = translate("The train leaves.", "pt", FakeModels(), settings, variety="pt-PT")
    assert reply.notes == ()
    assert ["European Portuguese" in body["messages"][0]["content"] for body in bodies] == [
        True
    ] * 2


def test_a_call_for_part_of_a_long_poem_has_all_of_it():
    poem = "The Birds\n\n" + "\n".join(f"The bird {n} sings of the open sea." for n in range(40))

    def answer(call):
        data = data_of(json.loads(call.body))
        assert data["poem"] == poem
        return json.dumps(["鸟儿歌唱辽阔的大海。"] * len(data["sentences"]))

    with chat_stand_in(answer) as (url, calls):
        settings = {"chat_url": url, "translation_engine": "online"}
        reply = translate(poem, "zh", settings=settings, style="plain")
    assert (shape(reply.text), len(calls)) == ([1, 40], 2)
