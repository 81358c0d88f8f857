"""A real llama-server. SmolLM2 hardly knows Chinese, so what is regular is the grammar's doing."""

import subprocess
import time
from contextlib import suppress

import httpx
import pytest

from lianzi.api.generation import ComposeRequest
from lianzi.api.polishing import PolishRequest
from lianzi.chat import writer
from lianzi.chat.client import open_chat
from lianzi.core.settings import Settings
from lianzi.generation.composer import Composer
from lianzi.polishing.cache import open_cache
from lianzi.polishing.polisher import Polisher
from tests.chat.smollm import smollm_gguf
from tests.translation.fakes import translate

POEM = "晚风吹小院，新月上疏篱。\n独坐花阴下，归禽过水迟。"
FORM_RULES = ("字数", "定字", "平仄", "出韵")


@pytest.fixture(scope="module")
def settings(require_program, free_port, tmp_path_factory):
    port, log = free_port(), tmp_path_factory.mktemp("llama") / "log"
    command = [require_program("llama-server"), "--model", smollm_gguf(), "--port", str(port)]
    command += ["--host", "127.0.0.1", "--ctx-size", "4096", "--parallel", "1", "--threads", "1"]
    with log.open("w") as output, subprocess.Popen(command, stderr=output) as process:
        try:
            while not is_up(port):
                assert process.poll() is None, log.read_text()
                time.sleep(0.1)
            yield {
                "chat_url": f"http://127.0.0.1:{port}/v1",
                "chat_timeout_seconds": 600,
                "chat_extra_body": {"seed": 1, "repeat_penalty": 1.3},
            }
        finally:
            process.kill()


def is_up(port):
    with suppress(httpx.TransportError):
        return httpx.get(f"http://127.0.0.1:{port}/health", trust_env=False).is_success
    return False


@pytest.fixture(autouse=True)
def _in_form_by_construction(monkeypatch):
    """One round, and nothing of the form left for the poet to mend."""
    repair = writer.repair

    def checked(poet, rules, draft, *rest):
        assert not [fault for fault in draft.faults if fault.message.startswith(FORM_RULES)]
        return repair(poet, rules, draft, *rest)

    monkeypatch.setattr(writer, "repair", checked)
    monkeypatch.setitem(writer.ROUNDS, "default", 1)


@pytest.mark.parametrize(
    ("fields", "rhyme"), [({"form": "五绝"}, "十一尤"), ({"tune": "十六字令"}, "第十二部")]
)
def test_shi_and_ci_come_back_regular_with_their_heads_and_rhyme(fields, rhyme, settings, poet):
    request = ComposeRequest(prompt="秋", acrostic="秋江", rhyme="楼", seed=1, **fields)
    reply = Composer(poet, chat=open_chat(Settings(**settings))).compose(request)
    [poem] = reply.poems
    assert (reply.engine, reply.model) == ("chat", "smollm2-135m-q8.gguf"), reply.notes
    assert (poem.analysis.regular, poem.analysis.rhyme) == (True, rhyme)
    assert poem.lines[0][0] + poem.lines[1][0] == "秋江"


def test_a_rewrite_changes_only_its_target(settings, poet):
    polisher = Polisher(poet, open_cache(None, 60), open_chat(Settings(**settings)))
    target = {"line": 4, "position": 4, "length": 2}
    reply = polisher.polish(PolishRequest(text=POEM, targets=[target], seed=1))
    [poem] = reply.poems
    assert (reply.engine, poem.analysis.regular) == ("chat", True), reply.notes
    assert poem.text[:-3] == POEM[:-3] and poem.text != POEM


def test_a_translation_is_the_models(settings):
    settings = settings | {"translation_engine": "online"}
    reply = translate("A lua brilha sobre o mar.", "en", settings=settings, source="pt")
    assert (reply.engine, reply.model) == ("online", "smollm2-135m-q8.gguf")
    assert reply.text.strip() and reply.text != "A lua brilha sobre o mar."
    assert "The draft was only set in lines." not in reply.notes
