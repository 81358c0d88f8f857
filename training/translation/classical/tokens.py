"""Linked words as the tokens that the language model and the reader see."""

from collections import Counter

from lianzi.translation.classical.phrases import split_tokens
from lianzi.translation.phrase_based.clauses import STOP
from lianzi.translation.phrase_based.lexicon import RESERVED, UNKNOWN
from training.translation.classical.links import Corpus
from training.translation.extraction import Aligned

_STOP = RESERVED.index(STOP)


def in_tokens(corpus: Corpus) -> tuple[list[str], list[Aligned]]:
    """The vocabulary, and the rows with a stop at the end and their words split into tokens.

    Of the characters that a word is linked to, one that the word holds keeps that token to itself.
    """
    spelt = [split_tokens(word, corpus.target) for word in corpus.words]
    uses = Counter(token for row in corpus.rows for word in row.target for token in spelt[word])
    tokens = [*RESERVED, *(t for t, n in uses.most_common() if n > 1 and t not in RESERVED)]
    ids = {token: i for i, token in enumerate(tokens)}
    rows = []
    for row in corpus.rows:
        split = Aligned([*row.source, _STOP], [], set(), row.weight)
        for j, word in enumerate(row.target):
            linked = [i for i, other in row.links if other == j]
            for token in spelt[word]:
                same = [i for i in linked if corpus.chars[row.source[i]] == token]
                split.links |= {(i, len(split.target)) for i in same or linked}
                split.target.append(ids.get(token, UNKNOWN))
        split.target.append(_STOP)
        rows.append(split)
    return tokens, rows
