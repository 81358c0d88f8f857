"""A translator's own choices: the glossary and the plain style."""

import re

import pytest

from lianzi.cli.app import run
from lianzi.core.errors import InputError
from lianzi.translation.types import StyledLine
from tests.translation.fakes import FakeModels, gloss, translate

POEM = "The Moon rises over the moonlit sea,\nand the old moon sleeps."
GLOSSARY = {"moon": "玉盘", "old moon": "残月"}


def copying(sentence, target):
    parts = re.split("(Zqx..)", sentence)
    return "".join(part if part.startswith("Zqx") else gloss(part, target) for part in parts)


@pytest.mark.parametrize("reply", [copying, gloss], ids=["copies names", "loses names"])
def test_terms_are_honoured_whatever_the_engine_does(reply):
    models = FakeModels(reply)
    translation = translate(POEM, "zh", models, glossary=GLOSSARY)
    assert re.findall("玉盘|残月|[A-Za-z]+", translation.draft) == ["玉盘", "残月"]
    assert "moonlit" in models.sentences[0]


def test_a_classical_poems_terms_beat_our_glossary_in_either_script():
    text = "寄故人\n故人何日至，\n孤舟系柳根。\n举首思长安，\n把酒对黄昏。"
    draft = translate(text, "zh", glossary={"故人": "旧友", "長安": "西安"}).draft
    assert draft.startswith("寄旧友\n旧友") and "思念西安" in draft


def test_a_plain_style_and_a_term_are_not_reworded():
    models = FakeModels(lambda sentence, target: sentence.replace("The", "A"))
    models.style = lambda *_: [StyledLine("O astro.", doubtful=False)]
    assert translate("The moon.", "pt", models, draft="A lua.").text == "O astro."
    assert translate("The moon.", "pt", models, draft="A lua.", style="plain").text == "A lua."
    assert translate("The moon.", "pt", models, glossary={"moon": "lua"}).text == "A lua."


@pytest.mark.parametrize(
    ("glossary", "cause"), [({"moon": " "}, "no word"), ({"moon": "月" * 60}, "far longer")]
)
def test_a_wrong_glossary_is_told_why(glossary, cause):
    with pytest.raises(InputError, match=cause):
        translate("moon, moon, moon", "zh", glossary=glossary)


def test_the_command_takes_a_glossary_to_the_in_house_engine(tmp_path, capsys):
    file = tmp_path / "poem.txt"
    file.write_text("I see the moon.", encoding="utf-8")
    assert run(["translate", str(file), "--to", "pt", "--glossary", "moon=Selene"]) == 0
    assert "Selene" in capsys.readouterr().out
    assert run(["translate", str(file), "--to", "pt", "--glossary", "moon"]) == 2
