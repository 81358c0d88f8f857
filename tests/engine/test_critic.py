import numpy as np

from lianzi.engine.critic import approval
from lianzi.engine.job import encode
from lianzi.engine.layout import OCCASION_IDS
from lianzi.engine.tags import Occasion


def mark(*lines, occasion=Occasion.BIRTHDAY):
    starts = np.cumsum([0, *map(len, lines)])
    return approval(encode("".join(lines))[None], starts, OCCASION_IDS[occasion])[0]


def test_a_true_wish_is_marked_above_a_forced_one():
    assert mark("愿君岁岁身康健") > mark("愿君岁岁到夕阴") + 0.2


def test_a_line_is_marked_for_its_occasion():
    line = "花烛同心到白头"
    assert mark(line, occasion=Occasion.WEDDING) > mark(line, occasion=Occasion.GET_WELL)


def test_only_finished_lines_of_seven_count():
    line = "一束鲜花满室香"
    assert mark(line, "春风□□□□□", "年年康健") == mark(line) != 0
