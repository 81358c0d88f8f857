"""A poem that is to be sent is planned from the greetings that the poet has learnt."""

import random
import re

import pytest

from lianzi.engine.tags import Mood, Occasion
from lianzi.planning.howlers import barred_words
from lianzi.planning.intention import understand


def read(prompt, seed=0):
    return understand(prompt, random.Random(seed))


@pytest.mark.parametrize(
    ("prompt", "stray"),
    [
        ("代表全体员工祝公司十周年生日快乐", "代表"),
        ("给老爸写首生日诗，他平时爱下棋", "平时"),
        ("Farewell to a colleague who is moving to Shanghai", "上海"),
    ],
)
def test_a_word_that_is_only_the_requests_is_not_forced_in(prompt, stray):
    for seed in range(5):
        words = read(prompt, seed).words
        assert len(words) == 4 and stray not in words


@pytest.mark.parametrize(
    ("prompt", "occasion"),
    [
        ("表哥国庆结婚，写首贺诗", "wedding"),
        ("中秋节给客户送祝福", "mid_autumn"),
        ("考研两年终于上岸了", "success"),
    ],
)
def test_a_festival_in_passing_is_not_the_occasion(prompt, occasion):
    assert read(prompt).occasion == occasion


@pytest.mark.parametrize(
    ("prompt", "wrong"),
    [
        ("parabéns pelo casamento do meu irmão", "祝贺"),
        ("弟弟要去法国留学", "送[女子儿]"),
        ("孙子围棋比赛得了冠军", "得孙|含饴|怀中"),
        ("老婆走了一年了，孩子们都好，我很想她", "慈母"),
        ("女儿明天中考，想鼓励她", "失利|落榜"),
    ],
)
def test_a_plan_does_not_take_its_neighbours_story(prompt, wrong):
    plan = read(prompt)
    assert not re.search(wrong, " ".join([plan.title, *plan.words]))


def test_an_old_title_is_a_subject_until_it_names_kin():
    assert read("送别").classical
    assert not read("中秋寄母").classical


def test_valentines_day_is_not_qixi():
    assert "七夕" not in read("情人节写给我的妻子").title


@pytest.mark.parametrize(
    ("prompt", "occasion", "barred", "free"),
    [
        ("舅舅住院了", Occasion.GET_WELL, "伯", "舅"),
        ("舅舅住院了", Occasion.GET_WELL, "术后", "愁"),
        ("同事结婚", Occasion.WEDDING, "于归", "良缘"),
        ("姐姐结婚", Occasion.WEDDING, "一载", "于归"),
        ("宝宝满月", Occasion.CHILD_BIRTHDAY, "百日", "满月"),
        ("祝奶奶身体健康", Occasion.GRANDPARENT, "汝", "慈颜"),
        ("祝贺签约成功", Occasion.SUCCESS, "榜", "捷报"),
        ("谢谢我的导师", Occasion.TEACHER, "佳节", "师恩"),
        ("向老婆道歉", Occasion.APOLOGY, "死", "愧"),
    ],
)
def test_what_the_request_does_not_say_is_barred(prompt, occasion, barred, free):
    words = barred_words(prompt, "", Mood.WARM, occasion)
    assert barred in words and free not in words


@pytest.mark.parametrize("prompt", ["儿子比赛没拿奖，告诉他我为他骄傲", "朋友这次没考上研究生"])
def test_a_failure_is_not_celebrated(prompt):
    assert read(prompt).occasion == "encouragement"
