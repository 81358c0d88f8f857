import numpy as np
import pytest
import torch

from lianzi.prosody.analyzer import analyze
from lianzi.prosody.couplet.network import WEIGHTS
from lianzi.prosody.couplet.parallelism import counterparts, line_scores, parallelism
from lianzi.prosody.couplet.sameness import says_the_same
from training.couplets.parallelism import Network

HOMECOMING = "少小离家老大回，乡音无改鬓毛衰。儿童相见不相识，笑问客从何处来。"
CRANE = (
    "昔人已乘黄鹤去，此地空余黄鹤楼。黄鹤一去不复返，白云千载空悠悠。"
    "晴川历历汉阳树，芳草萋萋鹦鹉洲。日暮乡关何处是，烟波江上使人愁。"
)


def notes(text, **options):
    return {f.line: f.message for f in analyze(text, **options).findings if "看来" in f.message}


def test_what_is_called_antithetical():
    assert notes(HOMECOMING) == {}
    assert "宽对" in notes(CRANE, form="七律")[3]
    assert "工对" in notes("两个黄鹂鸣翠柳，一行白鹭上青天。")[1]


def test_the_place_that_does_not_answer_scores_least():
    (found,) = parallelism(["两个黄鹂鸣翠柳"], ["一行白鹭上何须"])
    assert min(found.places[:4]) > 0 > max(found.places[5:])


def test_a_batch_gives_what_each_pair_does_alone():
    uppers, lowers = ["白日依山尽", "海纳百川", "床前明月光"], ["黄河入海流", "壁立千仞", "疑是□□□"]
    together = parallelism(uppers, lowers)
    for upper, lower, found in zip(uppers, lowers, together, strict=True):
        assert parallelism([lower], [upper])[0].places == pytest.approx(found.places, abs=1e-4)
        assert line_scores([upper], [lower])[0] == pytest.approx(found.score, abs=1e-4)
    assert together[2].places[2:] == [0, 0, 0]


def test_the_checker_computes_what_was_trained():
    with np.load(WEIGHTS) as stored:
        chars = str(stored["chars"])
        network = Network(torch.from_numpy(stored["embedding"] * stored["scales"]))
        for name in ("context", "hidden", "output"):
            layer, weight = getattr(network, name), stored[name]
            layer.weight.data = torch.from_numpy(weight.reshape(-1, weight.shape[-1]).T)
            layer.bias.data = torch.from_numpy(stored[f"{name}_bias"])
    lines = ["烽火连三月", "家书抵万金"]
    rows = torch.tensor([[chars.index(char) for char in line] for line in lines])
    expected = network.compare(*network.read(rows))
    (found,) = parallelism(lines[:1], lines[1:])
    assert found.score == pytest.approx(expected[:, 0].sum().item(), abs=1e-3)
    assert found.places == pytest.approx(expected[:, 1].tolist(), abs=1e-3)


def test_a_colour_wants_a_colour():
    scores = dict(zip(*counterparts("白日依山尽", 0), strict=True))
    assert min(scores[char] for char in "黄青红") > 0 > max(scores[char] for char in "不山去")


@pytest.mark.parametrize(
    ("upper", "lower", "same"),
    [
        ("神州万里春光好", "赤县千山秀色妍", True),
        ("宣父当年悲获兽", "仲尼昔日叹流川", True),
        ("宣尼悲获麟", "西狩涕孔丘", True),
        ("两个黄鹂鸣翠柳", "一行白鹭上青天", False),
        ("无边落木萧萧下", "不尽长江滚滚来", False),
        ("明月松间照", "清泉石上流", False),
        ("感时花溅泪", "恨别鸟惊心", False),
    ],
)
def test_saying_the_same(upper, lower, same):
    assert says_the_same(upper, lower) == same
    assert any(f.rule == "合掌" for f in analyze(f"{upper}，{lower}。").findings) == same
