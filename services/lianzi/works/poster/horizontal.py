"""Setting a poem in rows: Chinese centred, and other scripts flush left."""

import math

from lianzi.works.poster import breaking
from lianzi.works.poster.page import FOOT, HEAD, HEIGHT, MARGIN, SEAL, WIDTH, Page, Run
from lianzi.works.poster.typeface import Typeface

_MEASURE = WIDTH - 2 * MARGIN
_LEADING = 1.7
_ONE_COLUMN = 60
_TITLE, _SIGNATURE, _SMALLEST = 56, 36, 36
_GAP = 64


def set_horizontally(text: str, title: str, author: str, face: Typeface) -> Page:
    def wrapped(line: str, size: int, measure: float = _MEASURE) -> list[str]:
        return breaking.wrap(line, lambda part: face.width(part, size) <= measure) if line else []

    chinese = breaking.is_chinese(text)
    rows = breaking.sentences(text) if chinese else breaking.rows(text)
    if (shi := breaking.shi_lines(text)) and len(shi) <= 8:
        rows = shi
    titles = wrapped(title, _TITLE)
    names = wrapped(author, _SIGNATURE, _MEASURE - 2 * SEAL)
    above = len(titles) * _TITLE * 1.4 + _GAP * bool(titles)
    below = _GAP + max(SEAL, len(names) * _SIGNATURE * 1.4)

    fitting = min(
        _MEASURE * 99 / max(1, *(face.width(row, 100) for row in rows)),
        (HEIGHT - HEAD - FOOT - above - below) / (len(rows) * _LEADING),
    )
    size = int(min(max(fitting, _SMALLEST), 100 if chinese else 52))
    indent = 0 if chinese else size
    lines = [
        (line, indent if turn else 0)
        for row in rows
        for turn, line in enumerate(
            [row] if face.width(row, size) <= _MEASURE else wrapped(row, size, _MEASURE - indent)
        )
    ]
    columns = math.ceil(math.sqrt(len(lines) / _ONE_COLUMN))
    down = math.ceil(len(lines) / columns)
    block = above + down * size * _LEADING + below
    breadth = max(
        3 * SEAL,
        *(face.width(line, size) + shift for line, shift in lines),
        *(face.width(line, _TITLE) for line in titles),
        *(face.width(line, _SIGNATURE) + 2 * SEAL for line in names),
    )
    span = columns * (breadth + MARGIN) - MARGIN
    width = max(WIDTH, math.ceil(span) + 2 * MARGIN)
    height = max(HEIGHT, math.ceil(block) + HEAD + FOOT)
    left, top = (width - span) / 2, HEAD + (height - HEAD - FOOT - block) / 2

    def run(line: str, start: float, room: float, baseline: float, size: int) -> Run:
        return Run(line, start + chinese * (room - face.width(line, size)) / 2, baseline, size)

    heading = [
        run(line, left, span, top + (i * 1.4 + 1) * _TITLE, _TITLE) for i, line in enumerate(titles)
    ]
    verse = []
    for index, (line, shift) in enumerate(lines):
        column, row = divmod(index, down)
        start = left + column * (breadth + MARGIN) + shift
        verse.append(run(line, start, breadth, top + above + (row * _LEADING + 1.2) * size, size))
    seal = (left + span - SEAL, top + block - SEAL)
    for i, line in enumerate(reversed(names)):
        start = seal[0] - _SIGNATURE * 0.7 - face.width(line, _SIGNATURE)
        heading.append(Run(line, start, seal[1] + SEAL * 0.64 - i * _SIGNATURE * 1.4, _SIGNATURE))
    return Page(width, height, verse, heading, seal)
