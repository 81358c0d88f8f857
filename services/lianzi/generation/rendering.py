"""From the model's folded text to what the reader sees."""

import re

from lianzi.prosody.script import to_traditional
from lianzi.prosody.template import Template

# The model learnt 乾 and 徵 from traditional text, where they also spell 干 and 征.
_TRADITIONAL_ONLY = re.compile("乾(?![坤元道象隆])|(?<![宫商角变清流])徵(?![羽调])")


def spell(line: str, script: str, tones: str = "") -> str:
    if script == "hant":
        return to_traditional(line, tones)
    return _TRADITIONAL_ONLY.sub(lambda match: "干" if match[0] == "乾" else "征", line)


def punctuate(template: Template, chars: str, is_ci: bool) -> tuple[tuple[str, ...], str]:
    """Bare lines, and the text: a couplet to a row for shi, and a stanza to a paragraph for ci."""
    marks = {"。": "。" if is_ci else "。\n", "¶": "。\n\n"}
    text = "".join(
        clause + marks.get(line.stop, line.stop)
        for clause, line in zip(template.split(chars), template.lines, strict=True)
    ).rstrip()
    return tuple(re.findall(r"[^，。\n]+", text.replace("、", ""))), text
