"""A few old poems in both layouts that `lianzi corpus add` reads, and an index of them."""

import json
import lzma

import pytest

from lianzi.corpus.indexing import add_poems

TANG = [
    ("靜夜思", "李白", "牀前看月光，疑是地上霜。舉頭望山月，低頭思故鄉。"),
    ("登鸛雀樓", "王之渙", "白日依山盡，黃河入海流。欲窮千里目，更上一層樓。"),
    (
        "山居秋暝",
        "王維",
        "空山新雨後，天氣晚來秋。明月松間照，清泉石上流。"
        "竹喧歸浣女，蓮動下漁舟。隨意春芳歇，王孫自可留。",
    ),
    ("句", "無名氏", "（見《詩式》）乾坤餘一笑，□□月明中。"),
]
CI = [("水调歌头", "苏轼", "明月几时有，把酒问青天。不知天上宫阙，今夕是何年。")]
LATER = [
    ("集句", "某甲", "明", "床前明月光 黄河入海流 不见天边明 月落小楼西"),
    ("<b>题壁</b>", "某乙", "清", "小院春深花落迟 一帘明月照残棋 青灯夜雨十年事 说与梅花总不知"),
]


def write_clone(root):
    shi = [{"title": t, "author": a, "paragraphs": [text]} for t, a, text in TANG]
    ci = [{"rhythmic": t, "author": a, "paragraphs": [text]} for t, a, text in CI]
    for name, rows in (("全唐诗/poet.tang.0.json", shi), ("宋词/ci.song.0.json", ci)):
        (root / name).parent.mkdir(parents=True)
        (root / name).write_text(json.dumps(rows, ensure_ascii=False), "utf-8")
    return root


def write_lines(root, poems=LATER):
    rows = ({"title": t, "author": a, "dynasty": d, "lines": x.split()} for t, a, d, x in poems)
    root.mkdir(exist_ok=True)
    (root / "shi.later.jsonl.xz").write_bytes(
        lzma.compress("\n".join(map(json.dumps, rows)).encode(), preset=0)
    )
    return root


@pytest.fixture(scope="session")
def corpus_dir(tmp_path_factory):
    root = tmp_path_factory.mktemp("corpus")
    # The obscure poems first, so that the order of a reply is not the order of adding.
    add_poems(write_lines(root / "lines"), root / "index")
    add_poems(write_clone(root / "clone"), root / "index")
    return root / "index"


@pytest.fixture
def indexed(corpus_dir, monkeypatch):
    monkeypatch.setenv("LIANZI_CORPUS_DIR", str(corpus_dir))


@pytest.fixture
def not_indexed(tmp_path, monkeypatch):
    """The folder in which an index would be."""
    monkeypatch.setenv("LIANZI_CORPUS_DIR", str(tmp_path / "no index? #1"))
    return tmp_path / "no index? #1"
