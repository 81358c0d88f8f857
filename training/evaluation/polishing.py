"""One trial of each kind of polishing, on a poem given as bare lines."""

import random
from collections.abc import Sequence

from lianzi.api.polishing import PolishRequest, SuggestRequest, Target
from lianzi.core.errors import InputError
from lianzi.polishing.polisher import Polisher
from lianzi.prosody.analyzer import analyze
from lianzi.prosody.glyphs import fold
from lianzi.prosody.report import Analysis

_INTRUDERS = "山风花天人春秋江云心红林溪霞楼月水雪夜落远酒梦客万里鸟玉树"


def punctuated(lines: Sequence[str]) -> str:
    return "".join(line + "，。"[i % 2] for i, line in enumerate(lines))


def _with(lines: Sequence[str], line: int, column: int, char: str) -> list[str]:
    return [x[:column] + char + x[column + 1 :] if i == line else x for i, x in enumerate(lines)]


def _somewhere(lines: Sequence[str], rng: random.Random) -> tuple[int, int]:
    line = rng.randrange(len(lines))
    return line, rng.randrange(len(lines[line]))


def blank_rank(polisher: Polisher, lines: Sequence[str], rng: random.Random) -> int | None:
    """Where the poet's own character comes among ten suggestions for a blank, from 1."""
    line, column = _somewhere(lines, rng)
    text = punctuated(_with(lines, line, column, "□"))
    request = SuggestRequest(text=text, target=Target(line=line + 1, position=column + 1), seed=0)
    found = [fold(suggestion.text) for suggestion in polisher.suggest(request).suggestions]
    own = fold(lines[line][column])
    return found.index(own) + 1 if own in found else None


def random_targets(lines: Sequence[str], rng: random.Random) -> list[Target]:
    """A character, a word or the whole, of each of one to three lines."""
    targets = []
    for line in rng.sample(range(len(lines)), rng.randint(1, 3)):
        length = rng.choice((1, 1, 2, 3, len(lines[line])))
        start = rng.randint(0, len(lines[line]) - length)
        targets.append(Target(line=line + 1, position=start + 1, length=length))
    return targets


def polishes_cleanly(polisher: Polisher, lines: Sequence[str], rng: random.Random) -> bool:
    """Whether a regular poem changes at every target, nowhere else, and stays regular."""
    targets, text = random_targets(lines, rng), punctuated(lines)
    wanted = {
        (target.line - 1) * (len(lines[0]) + 1) + (target.position or 1) - 1 + i
        for target in targets
        for i in range(target.length or 1)
    }
    try:
        reply = polisher.polish(PolishRequest(text=text, targets=targets, seed=rng.getrandbits(30)))
    except InputError:
        return False
    return _changes(text, reply.poems[0].text) == wanted and reply.poems[0].analysis.regular


def mends(polisher: Polisher, lines: Sequence[str], rng: random.Random) -> bool:
    """Whether a regular poem, with one character changed to break it, is made regular again.

    It must gain no warning, and no more lines may change than have an error.
    """
    form = analyze(punctuated(lines)).form
    while True:
        line, column = _somewhere(lines, rng)
        text = punctuated(_with(lines, line, column, rng.choice(_INTRUDERS)))
        if not (before := analyze(text, form=form)).regular:
            break
    try:
        poem = polisher.polish(PolishRequest(text=text, form=form, seed=0)).poems[0]
    except InputError:
        return False
    changed = sum(old != new for old, new in zip(before.lines, poem.lines, strict=True))
    return (
        poem.analysis.regular
        and changed <= len({number for _, number in _found(before, "error")})
        and _found(poem.analysis, "warning") <= _found(before, "warning")
    )


def _found(analysis: Analysis, severity: str) -> set[tuple[str, int]]:
    return {(f.rule, f.line) for f in analysis.findings if f.severity == severity}


def _changes(before: str, after: str) -> set[int]:
    return {i for i, (a, b) in enumerate(zip(before, after, strict=True)) if a != b}
