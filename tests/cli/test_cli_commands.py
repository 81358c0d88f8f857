import json
import os
import subprocess
import sys

import httpx
import pytest

POEM = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
TARGET = {"line": 2, "position": 3, "length": 2}


@pytest.mark.parametrize(
    ("command", "path", "body"),
    [
        (
            "compose 秋夜 --line-length 5 -k 月 --rhyme 九青 --no-first-line-rhymes --seed 3",
            "compose",
            {"prompt": "秋夜", "line_length": 5, "keywords": ["月"], "rhyme": "九青"}
            | {"first_line_rhymes": False, "seed": 3},
        ),
        ("analyze - -b xinyun", "analyze", {"text": POEM, "rhyme_book": "xinyun"}),
        ("polish - -t 2:3:2 --seed 3", "polish", {"text": POEM, "targets": [TARGET], "seed": 3}),
        (
            "polish - --suggest -t 2:3:2 -n 3 --seed 3",
            "suggest",
            {"text": POEM, "target": TARGET, "count": 3, "seed": 3},
        ),
        ("polish - --weakest", "critique", {"text": POEM}),
        ("char 行", "characters/行", None),
        ("rhymes", "rhyme-books/pingshui/groups", None),
        ("rhymes 青 -b cilin", "rhyme-books/cilin/groups/青", None),
        ("tunes", "tunes", None),
        ("tunes 如梦令", "tunes/如梦令", None),
    ],
)
def test_json_is_the_http_reply(lianzi, server, command, path, body):
    url = f"{server.address}/v1/{path}"
    reply = httpx.request("POST" if body else "GET", url, json=body, timeout=120, trust_env=False)
    assert reply.is_success, reply.text
    place = {"file": "<stdin>", "row": None, "poem": None} if path == "analyze" else {}
    assert json.loads(lianzi(*command.split(), "--json", stdin=POEM).out) == reply.json() | place


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        ("", "compose"),
        ("char 行", "七阳"),
        ("rhymes", "十一尤"),
        ("rhymes 九青", "亭"),
        ("tunes", "浣溪沙"),
        ("tunes 浣溪沙", "42 characters"),
        ("polish - -t 1", "更上一层楼"),
        ("polish - -t 4:5 --suggest", "平"),
        ("polish - --weakest", "→"),
    ],
)
def test_commands_print_for_people(lianzi, command, shown):
    status, out, _ = lianzi(*command.split(), stdin=POEM)
    assert status == 0
    assert shown in out


def test_a_composed_poem_can_be_piped_to_the_checker(lianzi):
    status, out, err = lianzi("compose", "-", "--acrostic", "春江花月", "--seed", 1, stdin="春江\n")
    assert status == 0
    assert "seed 1" in err
    analysis = json.loads(lianzi("analyze", "-", "--json", stdin=out).out)
    assert analysis["form"] == "七绝"
    assert "".join(line[0] for line in analysis["lines"]) == "春江花月"


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("recite", "recite"),
        ("compose --colour", "--colour"),
        ("compose --line-length five", "--line-length"),
        ("compose --line-length 99", "line_length"),
        ("compose --rhyme 十六不", "十六不"),
        ("compose \udcff", "not UTF-8"),
        ("analyze", "FILE"),
        ("polish .", "directory"),
        ("analyze - --reading 4", "LINE:POSITION=TONE"),
        ("polish missing.txt", "missing.txt"),
        ("polish - -t x", "LINE[:POSITION[:LENGTH]]"),
        ("polish - -t 9", "9"),
        ("polish - --suggest", "exactly one --target"),
        ("polish - --weakest -t 1", "--weakest"),
        ("char abc", "one Chinese character"),
        ("tunes \udcff\x1b[2J", "lianzi: "),
        ("serve studio", "studio"),
    ],
    ids=ascii,
)
def test_wrong_input_gets_one_line(lianzi, command, cause):
    status, out, err = lianzi(*command.split(), stdin=POEM)
    assert (status, out) == (2, "")
    assert cause in err
    assert err.removesuffix("\n").isprintable()


def test_a_wrong_setting_or_model_is_named(lianzi, monkeypatch, tmp_path):
    monkeypatch.setenv("LIANZI_MODEL_DIR", str(tmp_path))
    status, _, err = lianzi("compose")
    assert (status, err.count("\n")) == (3, 1)
    assert "cannot load the model" in err
    monkeypatch.setenv("LIANZI_THREADS", "many")
    assert lianzi("compose").err.startswith("lianzi: LIANZI_THREADS: ")


def test_composing_imports_no_server_and_writes_utf8_to_any_pipe():
    result = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "lianzi.cli", "compose", "-k", "明月"],
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    assert "明月" in result.stdout
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "onnxruntime" in imported
    assert not imported & {"fastapi", "grpc", "redis", "torch", "uvicorn"}
