"""What the look-ups' tables count."""

from training.corpus import Poem, shi_stops
from training.tables.lookups import count_antitheses, count_endings, middle_couplets


def poem(text):
    lines = tuple(text.split())
    return Poem(lines, shi_stops(len(lines)), "", "", "唐")


def test_only_middle_couplets_count_and_by_their_words():
    spring = (
        "国破山河在 城春草木深 感时花溅泪 恨别鸟惊心 烽火连三月 家书抵万金 白头搔更短 浑欲不胜簪"
    )
    couplets = list(middle_couplets([poem(spring)]))
    assert couplets == [("感时花溅泪", "恨别鸟惊心"), ("烽火连三月", "家书抵万金")]
    counts = count_antitheses([*couplets, ("三月春风暖", "万金家信迟")])
    assert counts["三月"] == {"万金": 2} and counts["万金"] == {"三月": 2}
    assert counts["连三月"] == {"抵万金": 1} and "火连" not in counts


def test_an_ending_is_counted_under_the_rhyme_that_it_had_and_once():
    hang, xing = (
        poem("天边木叶落 云外雁成行 独坐秋窗下 篱花一径香"),
        poem("山中雨初歇 野客独徐行 不见人来往 惟闻流水声"),
    )
    counts = count_endings([hang, xing, hang])
    assert (counts["行七阳"][""], counts["行七阳"]["雁成"]) == (1, 1)
    assert counts["行八庚"]["独徐"] == 1 and "雁成" not in counts["行八庚"]


def test_the_end_of_a_longer_word_is_no_phrase():
    poems = [poem("孤舟万里秋 万里一孤舟"), poem("秋风万里客 秋雨送孤舟")]
    counts = count_endings(poems)
    assert counts["秋十一尤"] == {"": 1, "万里": 1} and counts["舟十一尤"]["孤"] == 2
