import random

import pytest

from lianzi.api.generation import ComposeRequest
from lianzi.api.messages.catalogue import say
from lianzi.generation.sentence.reader import read_sentence
from lianzi.planning.intention import has_subject

QUATRAIN, OCTAVE = {"line_count": 4}, {"line_count": 8}
FIVE, SEVEN = {"line_length": 5}, {"line_length": 7}
# A prompt, the fields that it stands for, and a word that must be left as its subject.
CASES = [
    ("写一首五言律诗，描写秋天的西湖", FIVE | OCTAVE, "秋天的西湖"),
    ("用平水韵二冬写山寺", {"rhyme": "二冬", "rhyme_book": "pingshui"}, "山寺"),
    ("写春雨，韵脚用十一真里的字", {"rhyme": "十一真"}, "春雨"),
    ("autumn rain in the 七阳 rhyme group", {"rhyme": "七阳"}, "autumn rain"),
    ("照着浣溪沙的调子写春雨", {"tune": "浣溪沙"}, "春雨"),
    ("七律 登高", SEVEN | OCTAVE, "登高"),
    ("寫一首七言絕句，詠梅，押十一尤韻", SEVEN | QUATRAIN | {"rhyme": "十一尤"}, "詠梅"),
    ("来首五绝写雪，押ang韵", FIVE | QUATRAIN | {"rhyme": "ang", "rhyme_book": "xinyun"}, "雪"),
    ("每句５个字，共四句，关于猫", FIVE | QUATRAIN, "猫"),
    ("写三首关于荷花的七绝", SEVEN | QUATRAIN | {"count": 3}, "荷花"),
    ("十六句的排律，写黄山", FIVE | {"form": "排律", "line_count": 16}, "黄山"),
    (
        "用繁体字，平起，首句不入韵",
        {"script": "hant", "pattern": "平起", "first_line_rhymes": False},
        "",
    ),
    ("A Five-Character quatrain about the moon", FIVE | QUATRAIN, "moon"),
    ("um poema de oito versos sobre o mar", OCTAVE, "mar"),
    ("写一首沁园春，庆祝公司成立十周年", {"tune": "沁园春"}, "公司成立十周年"),
    ("浣溪沙·春日", {"tune": "浣溪沙"}, "春日"),
    ("按照念奴娇的格律写赤壁", {"tune": "念奴娇"}, "赤壁"),
    ("七律 长相思", SEVEN | OCTAVE, "长相思"),
    ('藏头诗 "生日快乐"', {"acrostic": "生日快乐"}, ""),
    ("每句开头分别是百、年、好、合，祝新人", {"acrostic": "百年好合"}, "新人"),
    ("把我女儿的名字李梦瑶放在每句第一个字，夸她聪明", {"acrostic": "李梦瑶"}, "聪明"),
    ("给饭店写个藏头的，连起来读是生意兴隆", {"acrostic": "生意兴隆"}, "饭店"),
    ("教师节藏头诗 老师辛苦", {"acrostic": "老师辛苦"}, "教师节"),
    ("句首嵌入早日康复，送住院的朋友", {"acrostic": "早日康复"}, "朋友"),
    ("朋友的诗押的是楼、秋、舟，请次韵一首写送别", {"rhyme_words": "楼秋舟"}, "送别"),
    ("次杜甫春望韵（深心金簪），写客居他乡", {"rhyme_words": "深心金簪"}, "他乡"),
    ("步韵和诗，依次用家花斜三字，写春日郊游", {"rhyme_words": "家花斜"}, "郊游"),
    ("用李晓明的名字写一首藏头诗", {"acrostic": "李晓明"}, ""),
    ("给女朋友王小美写一首藏头诗", {"acrostic": "王小美"}, "女朋友"),
    ("我朋友叫刘洋，写首藏头诗祝他升职", {"acrostic": "刘洋"}, "朋友"),
    ("以“春夏秋冬”四个字开头", {"acrostic": "春夏秋冬"}, ""),
    ("an acrostic for 李明 on his birthday", {"acrostic": "李明"}, "birthday"),
    ("写一副春联", {"form": "对联"}, "春节"),
    ("对下联：烟锁池塘柳", {"form": "对联", "first_line": "烟锁池塘柳"}, ""),
    (
        "上联是“风吹云动，水推船移”，求下联",
        {"form": "对联", "first_line": "风吹云动，水推船移"},
        "",
    ),
    ("次韵友人登高，用天、烟、前、贤、船为韵", {"rhyme_words": "天烟前贤船"}, "登高"),
    ("写首诗，要包含“明月”和“故乡”", {"keywords": ["明月", "故乡"]}, ""),
    ("按五律的格式写秋天，八庚", FIVE | OCTAVE | {"rhyme": "八庚"}, "秋天"),
    ("写一首28个字的诗，关于春天", SEVEN | QUATRAIN, "春天"),
    ("金缕曲 赠友", {"tune": "金缕曲"}, "赠友"),
    ("a Ru Meng Ling about rain", {"tune": "如梦令"}, "rain"),
    ("每句以春、夏、秋、冬开头", {"acrostic": "春夏秋冬"}, ""),
    ("用 张 伟 两个字写藏头诗", {"acrostic": "张伟"}, ""),
    ("以“楼、秋、流”为韵脚写一首诗", {"rhyme_words": "楼秋流"}, ""),
    ("写首打油诗，吐槽加班", {"plan": {"mood": "playful"}}, "加班"),
    ("用王维《相思》的体裁写桂花", FIVE | QUATRAIN, "桂花"),
    ("格式同《春夜喜雨》，写冬雪", FIVE | OCTAVE, "冬雪"),
    ("跟“明月幾時有”同一個詞牌，寫畢業", {"tune": "水调歌头"}, "畢業"),
    ("按《浣溪沙》的格律写春雨", {"tune": "浣溪沙"}, "春雨"),
    ("不用七律，用五律写古镇", FIVE | OCTAVE, "古镇"),
    ("五言六韵，赋得春草", FIVE | {"line_count": 12}, "春草"),
    ("7律 写大雪封山", SEVEN | OCTAVE, "大雪封山"),
    ("撰联贺药店开张", {"form": "对联"}, "药店开张"),
    ("小令长相思，想家", {"tune": "长相思"}, "想家"),
    ("鹤顶格诗，嵌“松鹤延年”", {"acrostic": "松鹤延年"}, ""),
    ("用名字司马文静做藏头", {"acrostic": "司马文静"}, ""),
    ("国泰民安藏头诗一首", {"acrostic": "国泰民安"}, ""),
    ("Start each line with 新年大吉", {"acrostic": "新年大吉"}, ""),
    ("十二文为韵，写看云", {"rhyme": "十二文"}, "看云"),
    ("依次用风、中、红、同做韵脚，次韵写重阳聚会", {"rhyme_words": "风中红同"}, "重阳聚会"),
    ("竖着读开头是万事如意，新年用", {"acrostic": "万事如意"}, "新年"),
    ("步《春晓》原韵（鸟、少）写晨起", {"rhyme_words": "鸟少"}, "晨起"),
    ("写送别，按顺序用尘、新、人收尾", {"rhyme_words": "尘新人"}, "送别"),
    ("以《秋思》为题", {"plan": {"title": "秋思"}}, "秋思"),
]


def read(prompt, **fields):
    request, notes = read_sentence(ComposeRequest(prompt=prompt, **fields))
    return request.model_dump(exclude_defaults=True, exclude={"prompt"}), request.prompt, notes


@pytest.mark.parametrize(("prompt", "fields", "subject"), CASES)
def test_a_form_in_the_prompt_becomes_fields_and_leaves_the_subject(prompt, fields, subject):
    found, rest, notes = read(prompt)
    assert (found, notes) == (fields, [])
    assert subject in rest
    assert has_subject(rest) == bool(subject)


@pytest.mark.parametrize(
    "prompt",
    [
        "祝张律师生日快乐",
        "十五绝对是好日子",
        "一行白鹭",
        "三江源",
        "五行缺水",
        "看了电影满江红",
        "春节贴春联",
        "读《春晓》有感",
        "三联书店",
        "万事开头难",
        "丹顶鹤",
    ],
)
def test_a_subject_that_sounds_like_a_form_is_left_alone(prompt):
    assert read(prompt) == ({}, prompt, [])


@pytest.mark.parametrize(
    ("prompt", "fields", "named"),
    [
        ("七律 登高", {"form": "五绝"}, "七律"),
        ("七律 登高", {"tune": "如梦令"}, "七律"),
        ("浣溪沙 春日", {"line_count": 8}, "浣溪沙"),
        ("藏头“春夏秋冬”", {"acrostic": "东南西北"}, "春夏秋冬"),
        ("一首三十句的诗", {}, "三十句"),
        ("a sonnet on frogs", {}, "sonnet"),
        ("李白风格的饮酒诗", {}, "李白"),
        ("用《兵车行》的格式写堵车", {}, "兵车行"),
        ("给妈妈写藏头诗", {}, "acrostic"),
        ("步韵杜甫登高", {}, "次韵"),
    ],
)
def test_a_field_wins_and_what_is_not_used_is_noted(prompt, fields, named):
    found, _, (note,) = read(prompt, **fields)
    assert found == fields
    assert named in note
    assert say(note, "zh-Hans")


def test_any_jumble_of_instructions_gives_a_valid_request():
    rng = random.Random(0)
    for _ in range(300):
        pieces = [p[rng.randrange(3) : rng.randint(4, 30)] for p, _, _ in rng.sample(CASES, 3)]
        request, notes = read_sentence(ComposeRequest(prompt=rng.choice(["", "，"]).join(pieces)))
        ComposeRequest(**request.model_dump())
        assert all(say(note, "pt") for note in notes)
