"""Verdicts against an assignment, and the page and table that carry them."""

import base64
import csv
import io
import json
import re
from typing import get_args

import httpx
import pytest

import lianzi
from lianzi.api.messages.catalogue import ReaderLanguage
from lianzi.cli.app import run

TOWER = "白日依山尽，黄河入海流。欲穷千里目，更上一层楼。"
FAULTY = TOWER.replace("黄河", "黄水")
MODERN = "落日依山尽，黄菊入海流。欲穷千里目，更上万层楼。"
SOUTH = "江南好，风景旧曾谙。日出江花红胜火，春来江水绿如蓝。能不忆江南？"
CLASS = f"学号,姓名,题目,正文\n007,张三,登楼,{TOWER}\n8,李四,望河,{FAULTY}\n9,王五,,\n"


def report(*submissions, **fields):
    return lianzi.report(
        submissions=[{"text": s} if isinstance(s, str) else s for s in submissions], **fields
    )


def verdicts(*submissions, **fields):
    return [result.verdict for result in report(*submissions, **fields).results]


def rows_of(document):
    return list(csv.DictReader(io.StringIO(document.removeprefix("\ufeff"))))


def test_every_poem_is_held_to_the_assignment():
    poems = (TOWER, FAULTY, TOWER[:12], TOWER.replace("白", "□"), SOUTH, "late")
    expected = ["regular", "errors", "unfinished", "unfinished", "errors", "unread"]
    assert verdicts(*poems, form="五绝") == expected
    assert verdicts(TOWER, SOUTH, tune="忆江南") == ["errors", "regular"]
    assert verdicts("妈妈每天很辛苦，洗衣做饭忙不停。等我长大有本事，一定报答养育情。") == [
        "unregulated"
    ]
    with pytest.raises(lianzi.InputError, match="No tune"):
        report(TOWER, tune="没有这个")


def test_a_writer_may_declare_a_rhyme_book_unless_one_is_assigned():
    entries = (
        MODERN,
        {"text": MODERN, "declared": "中华新韵"},
        {"text": MODERN, "title": "望（新韵）"},
    )
    assert verdicts(*entries) == ["errors", "regular", "regular"]
    assert verdicts(*entries, rhyme_book="pingshui") == ["errors"] * 3


def test_the_page_marks_each_fault_and_numbers_it():
    page = report(TOWER, FAULTY, format="html", language="en").document
    assert page.count('<section id="poem-') == 2
    assert re.findall(r'class="error"><i>(.)</i><b>(.)</b><sup>(\d)', page) == [("●", "水", "1")]
    assert "Line 2, character 2" in page


@pytest.mark.parametrize("language", get_args(ReaderLanguage))
def test_a_report_is_in_one_language(language):
    entries = TOWER, FAULTY, MODERN, TOWER[:12], "", {"text": SOUTH, "group": "1", "number": "2"}
    page = report(*entries, format="html", language=language, strict=True).document
    words = set(re.findall("[A-Za-z]+", re.sub(r"(?s)<style>.*</style>|<[^>]*>|&\w+;", " ", page)))
    assert bool(words) == (language[:2] != "zh")
    assert ("Verdict" in words) == (language == "en")


def test_text_stays_text():
    hostile = ["=1+1", "+A1", "-2+3", "@SUM(1)", " =1", "＝1", "007", "3-2", "1E5", "1" * 18]
    entries = [{"text": TOWER, "author": cell} for cell in (*hostile, "2401", '"a";=1')]
    table = report(*entries, format="csv", language="en").document
    assert table.startswith("\ufeff")
    assert [row["Author"] for row in rows_of(table)] == [
        *(f"'{cell}" for cell in hostile),
        *("2401", '"a";=1'),
    ]
    fields = ("file", "title", "author", "group", "number")
    marked = dict.fromkeys(fields, "<img src=x>{{7*7}}")
    page = report({"text": TOWER, **marked}, {"problem": "<img>"}, format="html").document
    assert "<img" not in page
    assert "&lt;img src=x&gt;{{7*7}}" in page


def test_the_command_writes_both_and_can_be_run_again(tmp_path, capsys):
    (tmp_path / "class.csv").write_text(CLASS, encoding="gb18030")
    page, table = tmp_path / "out.html", tmp_path / "out.csv"
    command = ["analyze", str(tmp_path), "--form", "五绝", "--report", page, "--report", table]
    for _ in range(2):
        assert run(list(map(str, command))) == 2
        rows = rows_of(table.read_text("utf-8"))
        assert [(r["编号"], r["作者"], r["结论"], r["来源"]) for r in rows] == [
            ("'007", "张三", "合律", "class.csv:2"),
            ("8", "李四", "有误", "class.csv:3"),
            ("9", "王五", "未能检查", "class.csv:4"),
        ]
    assert str(tmp_path) not in page.read_text("utf-8")
    out, err = capsys.readouterr()
    assert out == ""
    assert "class.csv:4: There is no poem here." in err


def test_the_command_never_writes_over_poems_or_with_nothing(tmp_path):
    path, page = tmp_path / "class.csv", tmp_path / "last.html"
    path.write_text(CLASS, encoding="utf-8")
    assert run(["analyze", str(tmp_path), "--report", str(path)]) == 2
    assert run(["analyze", str(tmp_path / "typo"), "--report", str(page)]) == 2
    assert run(["analyze", str(path), "--report", str(tmp_path / "out.pdf")]) == 2
    assert (list(tmp_path.iterdir()), path.read_text("utf-8")) == ([path], CLASS)


def test_json_names_the_file(tmp_path, capsys):
    (table := tmp_path / "a.csv").write_text(CLASS, encoding="utf-8")
    (text := tmp_path / "b.txt").write_text(f"登楼\n{TOWER}\n\n忆江南\n{SOUTH}", encoding="utf-8")
    run(["analyze", str(tmp_path), "--json"])
    lines = map(json.loads, capsys.readouterr().out.splitlines())
    assert [(line["file"], line["row"], line["poem"], line["title"]) for line in lines] == [
        (str(table), 2, None, "登楼"),
        (str(table), 3, None, "望河"),
        (str(text), None, 1, "登楼"),
        (str(text), None, 2, "忆江南"),
    ]


def test_over_http_a_file_is_read_and_then_reported_on(server):
    with httpx.Client(base_url=server.address, headers={"Lianzi-Language": "zh-Hans"}) as api:
        file = {"name": "a.csv", "content": base64.b64encode(CLASS.encode("gb18030")).decode()}
        read = api.post("/v1/submissions", json=file).json()
        results = api.post("/v1/report", json=read).json()["results"]
        assert [(r["author"], r["errors"], r["notes"]) for r in results] == [
            ("张三", 0, []),
            ("李四", 1, []),
            ("王五", 0, ["未见诗文。"]),
        ]
        document = api.post("/v1/report", json={**read, "format": "csv"}).json()["document"]
        assert len(rows_of(document)) == 3
        assert api.post("/v1/submissions", json={**file, "content": "白"}).status_code == 422
        too_many = api.post("/v1/report", json={"submissions": [{}] * 2001})
        assert "2000" in too_many.json()["detail"]
