"""Words that open lines and are no names: `python -m training.tables.line_heads FOLDER`.

FOLDER holds poems.en.jsonl.xz and poems.pt.jsonl.xz. Inside a line a capital is the poet's choice,
so a word that mostly lacks one there can lose the one that it gets at the head of a line.
"""

import json
import lzma
import re
import sys
from collections import Counter
from pathlib import Path

from lianzi.translation.capitals import TABLES, WORD

_MOST_WORDS = 6000
_LEAST_SMALL_SHARE = 0.6
_INSIDE = re.compile(rf"(?<=[\w,] ){WORD.pattern}")


def common_words(poems: Path) -> list[str]:
    heads: Counter[str] = Counter()
    inside: Counter[str] = Counter()
    with lzma.open(poems, "rt", encoding="utf-8") as rows:
        for row in rows:
            for line in json.loads(row)["text"].splitlines():
                heads.update(word.lower() for word in WORD.findall(line)[:1])
                inside.update(_INSIDE.findall(line))
    common = [
        word
        for word, count in inside.items()
        if word.islower() and count >= _LEAST_SMALL_SHARE * (count + inside[word.capitalize()])
    ]
    common.sort(key=lambda word: (-10 * heads[word] - inside[word], word))
    return sorted(common[:_MOST_WORDS])


if __name__ == "__main__":
    for language in ("en", "pt"):
        words = common_words(Path(sys.argv[1]) / f"poems.{language}.jsonl.xz")
        (TABLES / f"common.{language}.txt").write_text("\n".join(words) + "\n", encoding="utf-8")
