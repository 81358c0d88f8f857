import numpy as np
import torch

from lianzi.engine.tags import Mood, Occasion
from lianzi.planning.encoder import Encoder, StoredPlan
from lianzi.planning.lexicon import Kind, Lexicon
from training.planner.export import arrays_of
from training.planner.model import Features, Recipe, train
from training.planner.pairs import Example

EXAMPLES = [
    Example(StoredPlan(Occasion.PET, Mood.PLAYFUL, "猫", ("鱼",)), ("cat", "小猫")),
    Example(StoredPlan(Occasion.MOTHER, Mood.WARM, "母", ("衣",), "母亲"), ("mom", "妈妈")),
    Example(StoredPlan(Occasion.WEATHER, Mood.SERENE, "雨", ("伞",)), ("rain", "下雨")),
]
WORDS = ["cat", "小猫", "猫", "鱼", "mom", "妈妈", "母", "衣", "rain", "下雨", "雨", "伞", "kitten"]


def test_the_shipped_encoder_is_the_trained_one_and_reaches_a_word_that_it_never_met():
    size = len(WORDS)
    kinds = np.full(size, Kind.THING, np.uint8)
    lexicon = Lexicon(WORDS, np.ones(size, np.uint8), kinds, np.full(size, -1, np.int32))
    teacher = np.random.default_rng(0).normal(0, 0.08, (size, 160)).astype(np.float32)
    teacher[-1] = teacher[0]
    features = [Features(example, lexicon) for example in EXAMPLES]
    model = train(features, teacher, Recipe(epochs=5000))
    encoder = Encoder(arrays_of(model, lexicon, EXAMPLES, features))
    for word, example in zip(["kitten", "妈妈", "rain"], EXAMPLES, strict=True):
        guess = encoder.guess([word])
        state = torch.nn.functional.normalize(model([lexicon.features([word])]))[0]
        assert guess.vector @ state.detach().numpy() > 0.98
        assert encoder.nearest(guess.vector, 1)[0][1] == example.plan
        assert guess.odds["occasion"][example.plan.occasion] > 0.5
