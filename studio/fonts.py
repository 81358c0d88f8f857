"""Fill services/lianzi/fonts: LXGW WenKai, and Hanazono Mincho for what our tables need beyond it.

Needs fonttools and brotli. docs/studio.md says where the two fonts come from.
"""

import argparse
import hashlib
import io
import re
import shutil
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

from lianzi.prosody.glyphs import is_han

ROOT = Path(__file__).parents[1]
FONTS = ROOT / "services/lianzi/fonts"
TABLES = ("pingshui.tsv", "mandarin.tsv", "script.json")


def ranges(codes: set[int]) -> str:
    firsts = sorted(code for code in codes if code - 1 not in codes)
    lasts = sorted(code for code in codes if code + 1 not in codes)
    spans = zip(firsts, lasts, strict=True)
    return ",".join(f"U+{a:X}" if a == b else f"U+{a:X}-{b:X}" for a, b in spans)


def needed() -> set[int]:
    paths = [ROOT / "services/lianzi/prosody/data" / name for name in TABLES]
    paths.append(ROOT / "model_repository/poet/1/vocabulary.txt")
    return {ord(c) for path in paths for c in set(path.read_text(encoding="utf-8")) if is_han(c)}


def cut(source: Path, codes: set[int]) -> tuple[str, set[int]]:
    font = TTFont(source, recalcTimestamp=False)
    held = codes & set(font.getBestCmap())
    subsetter = subset.Subsetter(subset.Options(layout_features=[]))
    subsetter.populate(unicodes=held)
    subsetter.subset(font)
    font.flavor = "woff2"
    font.save(content := io.BytesIO())
    name = f"rare-{hashlib.sha256(content.getvalue()).hexdigest()[:16]}.woff2"
    (FONTS / name).write_bytes(content.getvalue())
    return name, held


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wenkai", type=Path, help="the folder of LXGWWenKai-Regular's slices")
    parser.add_argument("hanazono", type=Path, help="HanaMinB.ttf")
    arguments = parser.parse_args()
    for stale in FONTS.glob("*.woff2"):
        stale.unlink()
    faces = {}
    sheet = (arguments.wenkai / "result.css").read_text(encoding="utf-8")
    for name in re.findall(r'url\("\./([^"]+)"\)', sheet):
        shutil.copyfile(arguments.wenkai / name, FONTS / name)
        faces[name] = set(TTFont(FONTS / name).getBestCmap())
    name, held = cut(arguments.hanazono, needed().difference(*faces.values()))
    faces[name] = held
    rules = (
        f'@font-face{{font-family:"Lianzi Kai";font-display:swap;src:url("{name}");'
        f"unicode-range:{ranges(codes)}}}\n"
        for name, codes in faces.items()
        if codes
    )
    (FONTS / "fonts.css").write_text("".join(rules), encoding="utf-8")


if __name__ == "__main__":
    main()
