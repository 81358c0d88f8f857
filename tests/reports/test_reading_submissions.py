"""Tables, documents and folders, as teachers and online forms save them."""

import csv
import io
import random
import zipfile

import docx
import openpyxl
import pytest

import lianzi
from lianzi.reports.files import read_file

TOWER = "白日依山尽，黄河入海流。\n欲穷千里目，更上一层楼。"
BEANS = "红豆生南国，春来发几枝。愿君多采撷，此物最相思。"
REMARK = "这首诗写的是我在秋天登楼时所看到的景色和心情"
ROWS = [["张三", "登楼", TOWER], ["李四", "相思", BEANS]]
EXPECTED = [tuple(row) for row in ROWS]


def table(rows, encoding="utf-8", **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue().encode(encoding)


def read(content, name="class.csv"):
    content = content.encode() if isinstance(content, str) else content
    return [s.problem or (s.author, s.title, s.text) for s in read_file(name, content)]


def saved(document):
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


def test_any_order_delimiter_encoding_and_clutter_give_the_same():
    rng = random.Random(0)
    headers = (
        ["姓名", "题目", "正文"],
        [" Author", "TITLE ", "Poem_Text"],
        ["1、您的姓名：", "2、作品標題", "3、请输入作品内容（必填）"],
        ["姓　名", "诗题", "a name that we do not know"],
    )
    for _ in range(40):
        order = rng.sample(range(4), 4)
        header = [*rng.choice(headers), "备注"]
        rows = [[row[i] for i in order] for row in (header, *([*row, "好"] for row in ROWS))]
        rows.insert(2, rng.choice([[], [""] * 4, rows[0]]))
        above = rng.choice([[], [["三班诗词作业"], []], [["Author", "王老师"]]])
        content = table(
            [*above, *rows],
            rng.choice(["utf-8", "utf-8-sig", "utf-16", "gb18030"]),
            delimiter=rng.choice(",;\t"),
            lineterminator=rng.choice(["\n", "\r\n"]),
            quoting=rng.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
        )
        assert read(content, rng.choice(["a.csv", "A.CSV", "a.tsv"])) == EXPECTED


def test_a_table_saved_as_text_is_still_a_table():
    content = table([["姓名", "题目", "正文"], *ROWS], "utf-16", delimiter="\t")
    assert read(content, "class.txt") == EXPECTED
    assert read("登楼\n白日依山尽,黄河入海流.", "a.txt") == [
        ("", "", "登楼\n白日依山尽,黄河入海流.")
    ]


def test_without_a_header_the_poems_and_names_are_found():
    assert read(table(ROWS)) == [("张三", "", TOWER), ("李四", "", BEANS)]


def test_a_poem_may_take_several_rows_or_columns():
    lines = ["白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼"]
    down = [["姓名", "正文"], ["张三", lines[0]], *(["", line] for line in lines[1:]), ["", BEANS]]
    across = [["姓名", "第一句", "第二句", "第三句", "第四句"], ["张三", *lines]]
    assert read(table(down)) == [("张三", "", "\n".join(lines)), ("", "", BEANS)]
    assert read(table(across)) == [("张三", "", "\n".join(lines))]


@pytest.mark.parametrize(
    ("content", "name", "cause"),
    [
        (table([["姓名", "甲", "乙"], ["张三", BEANS, REMARK]]), "a.csv", "Columns 2, 3"),
        (table([["姓名", "分数"], ["张三", "90"]]), "a.csv", "no column of poems"),
        (f'姓名,正文\n张三,"{BEANS}\n李四,{BEANS}\n', "a.csv", "Row 2 has a quotation mark"),
        (f"姓名,正文\n张三,{BEANS.replace('，', ',')}\n", "a.csv", "more cells"),
        ("姓名,正文\n---,---\n", "a.csv", "no poem here"),
        (b"PK nothing", "a.xlsx", "damaged"),
        (b"%PDF", "a.PDF", "save it as"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_what_is_ambiguous_or_unreadable_names_its_cause(content, name, cause):
    (problem,) = read(content, name)
    assert cause in problem


def test_each_sheet_of_poems_in_a_workbook_is_read():
    book = openpyxl.Workbook()
    book.active.append(["姓名", "电话"])
    book.active.append(["张三", 12345])
    for title, row in zip(("一班", "二班"), ROWS, strict=True):
        sheet = book.create_sheet(title)
        sheet.append(["学号", "姓名", "题目", "正文", "说明"])
        sheet.append([2401, *row, REMARK])
    first, second = read_file("a.xlsx", saved(book))
    assert (first.file, first.row, first.number, first.text) == ("a.xlsx[一班]", 2, "2401", TOWER)
    assert (second.file, second.author) == ("a.xlsx[二班]", "李四")


def test_a_workbook_that_unpacks_to_too_much_is_refused_unread():
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/sharedStrings.xml", b" " * (9 << 20))
    assert "over 8 MiB" in read(file.getvalue(), "a.xlsx")[0]


def test_a_folder_is_read_in_order_and_no_writer_goes_missing(tmp_path):
    document = docx.Document()
    for paragraph in ("登楼", "张三", TOWER):
        document.add_paragraph(paragraph)
    (tmp_path / "一班").mkdir()
    contents = {
        "10.txt": BEANS.encode("gb18030"),
        "2.docx": saved(document),
        "3.jpg": b"\xff\xd8",
        "一班/1.txt": b"",
        "~$2.docx": b"lock",
        ".DS_Store": b"\0",
    }
    for name, content in contents.items():
        (tmp_path / name).write_bytes(content)
    results = lianzi.report(tmp_path, form="五绝").results
    assert [(r.file.removeprefix(f"{tmp_path}/"), r.author, r.verdict) for r in results] == [
        ("2.docx", "张三", "regular"),
        ("3.jpg", "", "unread"),
        ("10.txt", "", "regular"),
        ("一班/1.txt", "", "unread"),
    ]
