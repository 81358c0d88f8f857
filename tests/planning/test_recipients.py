"""A request that names two people is planned for the right one."""

import random

import pytest

from lianzi.planning.howlers import barred_words
from lianzi.planning.intention import understand
from lianzi.planning.people import relations_in


def read(prompt):
    return understand(prompt, random.Random(0))


@pytest.mark.parametrize(
    ("prompt", "title"),
    [
        ("朋友的猫死了", "慰友失爱猫"),
        ("朋友的奶奶走了，安慰一下", "慰友丧祖母"),
        ("安慰朋友，她爸爸昨天走了，谢谢", "慰友丧父"),
        ("同事的母親去世了", "慰同事丧母"),
        ("同事母亲去世", "慰同事丧母"),
        ("同事小刘的父亲去世了", "慰小刘丧父"),
        ("闺蜜刚没了妈妈", "慰闺蜜丧母"),
        ("闺蜜养了十年的狗没了", "慰闺蜜失爱犬"),
        ("搭档在老家给他爹办丧事，想劝劝他", "慰友丧父"),
        ("节哀顺变", "慰友丧亲"),
        ("condolences to a colleague whose wife died", "慰同事丧妻"),
        ("my friend lost her father", "慰友丧父"),
        ("my neighbour’s dog passed away", "慰邻居失爱犬"),
        ("on the death of my boss's mother", "慰领导丧母"),
        ("a mãe do meu colega faleceu", "慰同事丧母"),
        ("minha amiga perdeu o pai", "慰友丧父"),
        ("meus pêsames pela morte do seu pai", "慰友丧父"),
    ],
)
def test_a_condolence_comforts_the_living(prompt, title):
    plan = read(prompt)
    assert (plan.title, plan.occasion, plan.mood) == (title, "condolence", "sorrowful")
    barred = barred_words(prompt, " ".join([title, *plan.words]), plan.mood, plan.occasion)
    for line in ("知君已去", "哭君", "悼故人", "佳节"):
        assert any(word in line for word in barred)
    assert not any(word in " ".join(plan.words) for word in barred)


@pytest.mark.parametrize(
    "prompt",
    [
        "我的朋友去世了",
        "我的猫死了",
        "爸爸妈妈都去世了",
        "孩子他爸去世了",
        "朋友的妈妈气死了",
        "朋友的爸爸走了十公里",
        "朋友失恋了，他女朋友走了",
        "my friend lost her job",
        "my friend's son passed the exam",
        "my mother died, thank you for your condolences",
        "meu amigo morreu",
    ],
)
def test_ones_own_loss_or_no_death_is_no_condolence(prompt):
    assert read(prompt).occasion != "condolence"


@pytest.mark.parametrize("prompt", ["悼念同事的母亲", "给同事的母亲 悼念"])
def test_an_elegy_for_anothers_mother_is_not_for_ones_own(prompt):
    plan = read(prompt)
    assert (plan.occasion, plan.mood) == ("mourning", "sorrowful")
    assert not relations_in(" ".join([plan.title, *plan.words]))


@pytest.mark.parametrize(
    ("prompt", "title"),
    [
        ("谢谢医生治好了我爸的病", "感谢医生"),
        ("医生救了我爸，想谢谢他", "感谢医生"),
        ("我爸住院了，感谢医生", "感谢医生"),
        ("感谢医生给我妈做手术", "感谢医生"),
        ("感谢王医生救了我妈", "感谢王医生"),
        ("谢谢邻居帮我照看孩子", "感谢邻居"),
        ("感谢你对我妈的照顾", "感谢相助"),
        ("thank the doctor who cured my father", "感谢医生"),
        ("thanks to the nurses who cared for my mom", "感谢护士"),
        ("obrigado ao médico que curou meu pai", "感谢医生"),
        ("obrigada por cuidar da minha mãe", "感谢相助"),
    ],
)
def test_thanks_go_to_the_helper(prompt, title):
    plan = read(prompt)
    assert (plan.title, plan.occasion) == (title, "thanks")
    assert not relations_in(" ".join([plan.addressee or "", *plan.words]))


@pytest.mark.parametrize(
    "prompt",
    [
        "谢谢妈妈帮我带孩子",
        "表达对妈妈的感谢",
        "感谢当医生的妈妈",
        "帮我感谢妈妈",
        "a thank you card for my mom",
    ],
)
def test_thanks_to_a_relative_stay_theirs(prompt):
    assert read(prompt).addressee == "母亲"


@pytest.mark.parametrize(
    ("prompt", "addressee"),
    [("妹妹要出嫁了，我这个做哥哥的舍不得", "妹妹"), ("作为父亲，想给女儿的婚礼写几句", "女儿")],
)
def test_the_writer_is_not_the_addressee(prompt, addressee):
    assert read(prompt).addressee == addressee


@pytest.mark.parametrize(
    ("prompt", "addressee"),
    [
        ("老板的儿子大婚，代表员工祝贺", None),
        ("朋友女儿考上大学了，恭喜一下", None),
        ("my colleague's father is in hospital", None),
        ("parabéns pelo casamento da filha do meu chefe", None),
        ("谢谢儿子的老师", "老师"),
        ("外甥女下周婚礼，姨妈送的", "外甥女"),
        ("老师住院了，同学们的问候", "老师"),
    ],
)
def test_the_poem_is_not_for_the_writer_nor_for_anothers_relative(prompt, addressee):
    plan = read(prompt)
    assert plan.addressee == addressee
    assert {*relations_in(plan.title)} <= {addressee, "友人"}
