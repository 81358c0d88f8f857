"""`lianzi corpus add`, and the look-ups as commands and by HTTP."""

import json
import subprocess

import httpx
import pytest

from lianzi.corpus.index import FILE_NAME
from tests.rhyme.fixtures import write_clone, write_lines

DRAFT = "欲穷千里目，忽起莼鲈心。"


@pytest.fixture
def api(server):
    with httpx.Client(base_url=f"{server.address}/v1/", timeout=120, trust_env=False) as client:
        yield client


def test_sources_add_up_and_none_is_added_twice(lianzi, not_indexed, tmp_path):
    assert "lianzi corpus add" in lianzi("word", "明月").err
    clone, lines = write_clone(tmp_path / "clone"), write_lines(tmp_path / "lines")
    assert "Added 5 poems" in lianzi("corpus", "add", clone).out
    assert "Added 2 poems" in lianzi("corpus", "add", lines).out
    again = lianzi("corpus", "add", clone).out
    assert "Added 0 poems" in again and "has 7." in again
    shown = lianzi("word", "明月")
    assert "唐·王维《山居秋暝》" in shown.out and "某乙" in shown.out and not shown.err
    assert [path.name for path in not_indexed.iterdir()] == [FILE_NAME]


def test_a_git_url_is_cloned(lianzi, not_indexed, tmp_path, require_program):
    git = [require_program("git"), "-C", write_clone(tmp_path / "repository")]
    author = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for step in (["init", "-q"], ["add", "."], [*author, "commit", "-qm", "Poems"]):
        subprocess.run([*git, *step], check=True)
    assert "Added 5" in lianzi("corpus", "add", (tmp_path / "repository").as_uri()).out
    status, _, err = lianzi("corpus", "add", (tmp_path / "missing").as_uri())
    assert status == 3 and "could not clone" in err


def test_a_wrong_source_is_named_and_the_index_is_kept(lianzi, not_indexed, tmp_path):
    lianzi("corpus", "add", write_clone(tmp_path / "clone"))
    before = (not_indexed / FILE_NAME).read_bytes()
    cut = write_lines(tmp_path / "cut") / "shi.later.jsonl.xz"
    cut.write_bytes(cut.read_bytes()[:-20])
    (tmp_path / "clone/宋词/ci.song.0.json").write_text('[{"text": "别的格式"}]', "utf-8")
    for source, cause in [
        (tmp_path / "nowhere", "neither a folder nor a git URL"),
        (tmp_path, "no 全唐诗"),
        (tmp_path / "cut", "shi.later.jsonl.xz is damaged"),
        (tmp_path / "clone", "ci.song.0.json is damaged"),
    ]:
        status, _, err = lianzi("corpus", "add", source)
        assert status == 2 and cause in err
    assert (not_indexed / FILE_NAME).read_bytes() == before


def test_a_damaged_index_is_named(lianzi, not_indexed):
    not_indexed.mkdir()
    (not_indexed / FILE_NAME).write_text("not a database" * 100)
    status, _, err = lianzi("word", "明月")
    assert status == 3 and f"delete {FILE_NAME}" in err


@pytest.mark.parametrize(
    ("command", "path", "shown"),
    [
        ("word 明月 -n 3", "words/明月?count=3", "清风"),
        ("char 明月", "characters/明月", "王维"),
        (
            "phrases 楼 -t 仄平 --senses",
            "rhyme-books/pingshui/groups/楼/phrases?tones=仄平",
            "小楼",
        ),
        ("sources -", "sources", "<stdin>:1:1: 欲穷千里目 is a known line"),
    ],
)
def test_a_command_gives_the_http_reply(lianzi, indexed, api, command, path, shown):
    reply = api.post(path, json={"text": DRAFT}) if path == "sources" else api.get(path)
    assert json.loads(lianzi(*command.split(), "--json", stdin=DRAFT).out) == reply.json()
    assert shown in lianzi(*command.split(), stdin=DRAFT).out


def test_several_characters_are_looked_up_as_a_word(api):
    entry = api.get("characters/明月").json()
    assert entry["antitheses"] and entry["phrases"] and entry["precedents"]
    assert api.get("characters/明").json()["readings"]


@pytest.mark.parametrize(
    ("path", "status", "cause"),
    [
        ("words/moon", 404, "one word"),
        ("words/明月?count=0", 422, "count"),
        ("words/明月?colour=red", 422, "unknown field"),
        ("rhyme-books/pingshui/groups/楼/phrases?tones=flat", 422, "平仄中"),
        ("rhyme-books/pingshui/groups/百韵/phrases", 404, "no group"),
    ],
)
def test_a_wrong_question_is_named(api, path, status, cause):
    reply = api.get(path)
    assert reply.status_code == status and cause in reply.json()["detail"]
