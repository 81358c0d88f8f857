import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lianzi.core.errors import InputError
from lianzi.planning import encoder
from lianzi.planning.howlers import barred_words
from lianzi.planning.intention import Intention, understand
from lianzi.planning.people import relations_in
from lianzi.prosody.glyphs import fold, is_han


def read(prompt, seed=0):
    return understand(prompt, random.Random(seed))


def text_of(intention):
    return " ".join([intention.title, *intention.words])


@pytest.mark.parametrize("prompt", ["", " \n\u3000", "帮我写首诗", "write a poem"])
def test_a_prompt_with_no_subject_asks_for_nothing(prompt):
    assert read(prompt) == Intention()


@pytest.mark.parametrize(
    ("prompt", "occasion", "addressee"),
    [
        ("祝妈妈六十岁生日快乐", "elder_birthday", "母亲"),
        ("恭喜闺蜜生了个女儿", "newborn", "闺蜜"),
        ("祝王建国新婚快乐", "wedding", "王建国"),
        ("春節給客戶拜年", "spring_festival", "客户"),
        ("我家的橘猫又胖又懒，整天睡觉", "pet", None),
        ("my grandmother passed away last week", "mourning", "祖母"),
        ("parabéns pelo casamento do meu irmão", "wedding", "兄弟"),
        ("小狗豆豆走了，我好想它", "mourning", None),
        ("🎂", "birthday", None),
    ],
)
def test_the_occasion_and_the_addressee(prompt, occasion, addressee):
    intention = read(prompt)
    assert (intention.occasion, intention.addressee) == (occasion, addressee)


@pytest.mark.parametrize(
    ("prompt", "parts"),
    [
        ("端午节送给爷爷", ["端", "祖父"]),
        ("我想写一写冬天的西湖", ["冬", "西湖"]),
        ("同事小刘要调去成都了", ["小刘"]),
        ("祝外婆八十岁生日快乐", ["外婆", "八十"]),
        ("the lighthouse", ["灯塔"]),
    ],
)
def test_a_plan_combines_what_the_request_names(prompt, parts):
    assert all(part in text_of(read(prompt)) for part in parts)


@pytest.mark.parametrize("prompt", ["秋夜思乡", "《秋夜思鄉》", "以“秋夜思乡”为题写一首诗"])
def test_a_title_stays_itself(prompt):
    assert (read(prompt).title, read(prompt).classical) == ("秋夜思乡", True)


def test_the_corpus_has_imagery_for_old_subjects():
    assert {"钟山", "六朝", "六代", "秦淮", "石城", "建业", "台城"}.intersection(read("金陵").words)


def test_a_list_of_words_keeps_its_order():
    assert read("明月 清风 故人 美酒 长亭").words == ("明月", "清风", "故人", "美酒")


@pytest.mark.parametrize(
    "prompt",
    ["生日快乐", "祝寿", "新婚", "贺乔迁", "中秋", "退休", "happy birthday", "朋友生了个宝宝"],
)
def test_no_other_plans_relation_or_age_is_carried_over(prompt):
    for seed in range(5):
        intention = read(prompt, seed)
        assert set(relations_in(text_of(intention))) <= {"友人", "孩子", "孙儿"}
        barred = barred_words(prompt, "", intention.mood, intention.occasion)
        assert not any(word in text_of(intention) for word in barred)


@pytest.mark.parametrize("prompt", ["my cat knocked over my coffee", "an autumn night", "想外婆"])
def test_a_death_or_a_festival_is_never_guessed(prompt):
    assert read(prompt).occasion not in ("mourning", "mid_autumn")


@pytest.mark.parametrize(
    "prompt", ["秋夜，不要写月亮", "没有月亮的夜晚", "an autumn night without the moon"]
)
def test_what_is_ruled_out_stays_out(prompt):
    for seed in range(5):
        intention = read(prompt, seed)
        assert intention.avoid == ("月",)
        assert "月" not in text_of(intention) + "".join(intention.related)


@pytest.mark.parametrize("prompt", ["asdf qwer", "Привет мир", "さくら"])
def test_a_prompt_with_nothing_understood_is_refused(prompt):
    with pytest.raises(InputError, match="Chinese, English or Portuguese"):
        read(prompt)


def test_a_word_that_is_not_understood_is_noted():
    assert read("rain over Xqzzy").notes == ("“xqzzy” was not understood.",)


def test_the_seed_varies_the_words_but_not_the_title():
    intentions = [read("春天", seed) for seed in range(10)]
    assert intentions[3] == read("春天", 3)
    assert len({intention.words for intention in intentions}) > 1
    assert {intention.title for intention in intentions} == {"春天"}


PIECES = st.lists(
    st.characters(min_codepoint=0x4E00, max_codepoint=0x9FA5)
    | st.sampled_from("不要写 没有 ， 𠮷 〇 妈妈 祝 李明 中秋 80岁 🌙 青楼 的".split())  # noqa: SIM905
    | st.sampled_from([" not ", " rain ", " mãe "])
    | st.text(max_size=3)
)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(PIECES, st.integers(0, 99))
def test_any_text_gives_a_plan_that_the_poet_can_read_or_is_refused(pieces, seed):
    try:
        intention = read("".join(pieces), seed)
    except InputError:
        return
    text = intention.title + "".join(intention.words) + "".join(intention.related)
    assert all(map(is_han, text))
    assert fold(text) == text
    assert len(intention.title) <= 16
    assert len(set(intention.words)) == len(intention.words) <= 4
    assert all(0 < weight <= 1 for weight in intention.related.values())


def test_the_data_stays_small():
    assert sum(file.stat().st_size for file in encoder.FILE.parent.iterdir()) <= 11_000_000
