"""A translator's tools with no chat model: rhyme, versions, Portuguese, export, and doubt."""

import csv
import random
from functools import partial

import pytest
from typer.testing import CliRunner

import lianzi
from lianzi.cli.app import app
from lianzi.core.errors import InputError
from lianzi.core.settings import Settings
from lianzi.translation.portuguese import in_variety
from lianzi.translation.resident import ResidentModels
from tests.translation.fakes import FakeModels, shape, translate

POEM = "The moon is bright above the sea,\nThe wind is cold.\n\nMy old friend has gone,\nI am sad."


@pytest.fixture(scope="module")
def offline():
    models, settings = ResidentModels(Settings()), {"translation_engine": "in-house"}
    return lambda text, target, **fields: translate(text, target, models, settings, **fields)


def test_rhyme_is_met_where_a_wording_allows_and_a_note_says_where_not(offline):
    poem = "A folha cai no chão.\nEu abro a porta.\nO gato dorme.\nO pão é bom."
    own = "The leaf falls on the ground.\nI open the door.\nThe cat sleeps.\nThe bread is good."
    reply = offline(poem, "en", draft=own, rhyme="AABB")
    assert reply.text == own.replace("ground", "floor")
    assert reply.notes == ("The rhyme was not met in line 4.",)
    plain = offline(poem, "en", draft=own, rhyme="AABB", style="plain")
    assert (plain.text, plain.notes) == (own, ("The rhyme was not met in line 2, 4.",))


def test_a_scheme_parts_couplets_as_a_draft_does():
    poem = "床前明月光，疑是地上霜。\n举头望明月，低头思故乡。"
    assert shape(translate(poem, "en", rhyme="AABA").text) == [4]
    own = "Moonlight before my bed,\nlike frost.\nI look up at the moon,\nand think of home."
    assert translate(poem, "en", draft=own).text == own


def test_a_first_line_that_looks_like_a_title_can_rhyme():
    own = "Tigre, tigre\nna floresta\ntudo em festa\nvai o tigre"
    poem = "Tiger Tiger\nin the forest\nall is feasting\nthere he goes"
    assert translate(poem, "pt", draft=own, rhyme="XAAX").notes == ()


def test_versions_differ_and_keep_the_shape_and_the_glossary(offline):
    rng = random.Random(7)
    for target, term in (("zh", "故交"), ("pt", "camarada")):
        count = rng.randint(2, 4)
        reply = offline(POEM, target, count=count, glossary={"friend": term})
        assert reply.text == offline(POEM, target, glossary={"friend": term}).text
        assert len({reply.text, *reply.alternatives}) == count
        assert all(shape(other) == [2, 2] and term in other for other in reply.alternatives)


def test_versions_of_a_line_differ_in_that_line_alone(offline):
    reply = offline(POEM, "zh", count=3, line=3)
    for other in reply.alternatives:
        pairs = zip(reply.text.split("\n"), other.split("\n"), strict=True)
        assert [row for row, (a, b) in enumerate(pairs) if a != b] == [3]
    assert len(reply.alternatives) == 2


@pytest.mark.parametrize(
    ("target", "fields", "cause"),
    [
        ("zh", {"line": 5, "count": 2}, "no line of verse numbered 5"),
        ("zh", {"line": 1}, "count of 2"),
        ("zh", {"variety": "pt-PT"}, "only the target pt"),
        ("lzh", {"rhyme": "AABA"}, "its own lines and rhyme"),
    ],
)
def test_a_field_that_cannot_be_honoured_is_refused(target, fields, cause):
    with pytest.raises(InputError, match=cause):
        translate(POEM, target, **fields)


def test_a_local_engine_has_its_portuguese_changed_but_not_the_users_words():
    models = FakeModels(lambda sentence, _: f"O trem está partindo, {sentence.split()[-1]}")
    reply = translate(
        "The train leaves, bus.", "pt", models, variety="pt-PT", glossary={"bus": "ônibus"}
    )
    assert reply.text == "O comboio está a partir, ônibus."
    assert "pronouns and grammar may be of either kind" in reply.notes[-1]
    assert translate("The train.", "pt", draft="O trem.", variety="pt-PT").text == "O trem."
    assert in_variety("Comboios húmidos, de facto", "pt-BR") == "Trens úmidos, de fato"
    unchanged = "O estômago de Antônio está lindo"
    assert in_variety(f"{unchanged}, anônimo", "pt-PT") == f"{unchanged}, anónimo"


def test_an_export_keeps_the_poem_as_text():
    reply = translate(
        "=SUM(A1) & sea\n\nThe moon < sky", "pt", draft="=SUM(A1) & mar\n\nA lua < céu"
    )
    page = lianzi.export_translation(reply, language="pt")
    assert "A lua &lt; céu" in page and "Tradução" in page and page.count("<tbody>") == 2
    header, first, second = csv.reader(lianzi.export_translation(reply, format="csv").splitlines())
    assert header[2:5] == ["Original", "Plain draft", "Translation"]
    assert (first[4], second[:3]) == ("'=SUM(A1) & mar", ["2", "2", "The moon < sky"])


def test_the_command_prints_a_lines_versions_and_never_exports_over_the_poem(tmp_path):
    poem, table = tmp_path / "poem.html", tmp_path / "out.csv"
    poem.write_text(POEM)
    command = ["translate", str(poem), "--to", "zh", "--count", "2", "--line", "3", "--export"]
    run = partial(CliRunner().invoke, app, env={"LIANZI_TRANSLATION_ENGINE": "in-house"})
    printed = run([*command, str(table)]).stdout
    assert shape(printed.strip()) == [2, 2, 2] and "\n[2]\n" in printed
    assert printed.split("\n")[0] in table.read_text("utf-8")
    assert run([*command, str(poem)]).exit_code and poem.read_text() == POEM


def test_a_love_poem_is_adapted_as_one():
    poem = "Thou art more lovely than a summer's day,\nAnd I will love thee when the roses fade."
    brief = translate(poem, "lzh", count=2).brief
    assert brief.prompt.startswith("赠所爱") and brief.count == 2
    assert "赠所爱" not in translate("Mother, I love you.\nI love your hands.", "lzh").brief.prompt


def test_a_modern_poem_with_one_even_row_is_translated_whole():
    poem = "左边是青山，右边是绿水\n两只小小的船，载着我们的歌声\n只听得风吹过树林，雨落在屋顶上"
    assert all(line.text != line.source for line in translate(poem, "en").lines)


def test_the_in_house_engines_lines_are_doubted_sooner_than_a_persons(offline):
    poem = "The weary sentinel forsakes his crumbling rampart at dusk."
    rough = offline(poem, "zh")
    assert rough.lines[0].doubtful
    assert not offline("The wind is cold.", "zh").lines[0].doubtful
    assert not offline(poem, "zh", draft="疲惫的哨兵在黄昏时抛弃了他崩塌的壁垒。").lines[0].doubtful
