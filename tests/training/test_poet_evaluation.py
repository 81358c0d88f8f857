import pytest

from training.evaluation import relevance
from training.evaluation.orders import Order
from training.evaluation.table import distinct, figures
from training.evaluation.writers import with_masks, without_masks

TOWER = ["白日依山尽", "黄河入海流", "欲穷千里目", "更上一层楼"]
DAWN = ["春眠不觉晓", "处处闻啼鸟", "夜来风雨声", "花落知多少"]
ORDER = Order.of("登鹳雀楼", TOWER)


def test_an_order_is_what_its_poem_does():
    assert Order("登鹳雀楼", 5, 4, "仄", "十一尤", "平") == ORDER
    assert Order.of("春晓", DAWN).rhyme_tone == "仄"
    assert figures([ORDER], [TOWER])[2:] == [100] * 4


def test_each_breach_lowers_its_own_score_alone():
    off_rhyme, off_tone = [*TOWER[:3], "更上一层台"], ["白云依山尽", *TOWER[1:]]
    assert figures([ORDER], [off_rhyme])[2:] == [100, 100, 100, 50]
    assert figures([ORDER], [off_tone])[2:] == [100, 100, pytest.approx(100 * 8 / 9), 100]
    assert figures([ORDER, ORDER], [TOWER, TOWER[:2]])[2:] == [100, 50, 100, 100]


def test_distinct_counts_within_lines_for_each_character():
    poems = [["山山水水", "山山"], ["水山"]]
    assert (distinct(poems, 1), distinct(poems, 2)) == (100 * 2 / 8, 100 * 4 / 8)


@pytest.mark.parametrize("order", [ORDER, Order.of("春晓", DAWN)])
@pytest.mark.parametrize("seed", range(4))
def test_masks_meet_an_order_before_and_after_polishing(poet, order, seed):
    draft, polished = with_masks(poet, order, seed)
    assert draft != polished
    assert figures([order] * 2, [draft, polished])[2:] == [100] * 4


def test_without_masks_the_model_keeps_most_of_the_meter(poet):
    pairs = [without_masks(poet.network, poet.vocabulary, ORDER, seed) for seed in range(20)]
    assert all(sum(a != b for a, b in zip(*pair, strict=True)) <= 3 for pair in pairs)
    for poems in zip(*pairs, strict=True):
        assert min(figures([ORDER] * 20, poems)[2:]) > 75


def test_a_quiz_is_marked_by_the_letters_beside_its_prompts(poet):
    prompts = ["咏梅", "送别", "加班", "塞上", "山寺", "?!"]
    questions = list(relevance.questions(poet, prompts))
    key = [q[q.index(f". {p}", q.index("\n")) - 1] for q, p in zip(questions, prompts, strict=True)]
    assert len(set(key)) > 1
    assert relevance.marks(prompts, key) == [True] * 6
    assert relevance.marks(prompts, "AAAAAA") == [letter == "A" for letter in key]
    assert "(no poem)" in questions[-1]
