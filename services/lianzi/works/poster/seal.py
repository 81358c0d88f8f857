"""A seal with the writer's name cut into it."""

import numpy as np
from PIL import Image, ImageDraw

from lianzi.prosody.glyphs import is_han
from lianzi.works.poster.texture import as_mask, noise
from lianzi.works.poster.typeface import Typeface

_HOUSE = "煉字"
_SIDE, _RIM, _GUTTER = 288, 24, 5


def inscription(author: str) -> str:
    """One, two or four characters: a Chinese name, or initials."""
    han = "".join(filter(is_han, author))[-4:]
    initials = [word[0] for word in author.split() if word[0].isalpha()]
    return (
        (han + "印" if len(han) == 3 else han)
        or "".join(initials[:1] + initials[1:][-1:])
        or _HOUSE
    )


def cut_seal(author: str, side: int, face: Typeface, rng: np.random.Generator) -> Image.Image:
    """The mask of where it leaves ink."""
    stone = Image.new("L", (_SIDE, _SIDE))
    ImageDraw.Draw(stone).rounded_rectangle((4, 4, _SIDE - 4, _SIDE - 4), 22, fill=255)
    chars = inscription(author)
    across, down = min(len(chars), 2), max(len(chars) // 2, 1)
    width, height = ((_SIDE - 2 * _RIM) // count for count in (across, down))
    for index, char in enumerate(chars):
        column, row = divmod(index, down)
        if is_han(char):
            column = across - 1 - column
        glyph = Image.new("L", (320, 320))
        face.draw(ImageDraw.Draw(glyph), 40, 230, char, 200, bold=4)
        cut = glyph.crop(glyph.getbbox())
        # A character is stretched to fill its place, unless it is a lone stroke such as 一 or I.
        fill = (
            width - 2 * _GUTTER if cut.width > 70 else cut.width,
            height - 2 * _GUTTER if cut.height > 70 else cut.height,
        )
        left = _RIM + column * width + (width - fill[0]) // 2
        top = _RIM + row * height + (height - fill[1]) // 2
        stone.paste(0, (left, top), cut.resize(fill, Image.Resampling.LANCZOS))
    wear = noise(rng, stone.size, (5, 5)) * noise(rng, stone.size, (40, 40))
    inked = np.asarray(stone) / 255 * np.clip(4.2 - 5 * wear, 0.3, 0.94)
    return as_mask(inked).resize((side, side), Image.Resampling.LANCZOS)
