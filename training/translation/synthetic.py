"""English-Portuguese pairs made from poems, whose words the parallel text mostly lacks."""

import json
import re
from pathlib import Path

from training.translation.apertium import Apertium
from training.translation.data import Pair, read_stanzas

_ENGLISH_STANZAS = 8000
_CHUNK = 2000


def _sentences(stanzas: list[str]) -> list[str]:
    """In lower case, or Apertium would take the head of each line for a name."""
    lowered = (re.sub(r"\bi\b", "I", stanza.lower()) for stanza in stanzas)
    parts = (part for stanza in lowered for part in re.split(r"(?<=[.!?;:])\s+", stanza))
    return [" ".join(part.split()) for part in parts if 2 <= len(part.split()) <= 40]


def synthetic_pairs(data: Path, run: Path) -> list[Pair]:
    """Made by Apertium once, and then read from the run's folder."""
    path = run / "synthetic.json"
    if not path.exists():
        pairs = []
        portuguese = _sentences(read_stanzas(data, "pt"))
        english = _sentences(read_stanzas(data, "en")[:_ENGLISH_STANZAS])
        for start in range(0, max(len(portuguese), len(english)), _CHUNK):
            if chunk := portuguese[start : start + _CHUNK]:
                made = Apertium("pt", "en").translate(chunk)
                pairs += [Pair(e, p, "made-en") for e, p in zip(made, chunk, strict=True)]
            if chunk := english[start : start + _CHUNK]:
                made = Apertium("en", "pt").translate(chunk)
                pairs += [Pair(e, p, "made-pt") for e, p in zip(chunk, made, strict=True)]
        path.write_text(json.dumps(pairs, ensure_ascii=False), encoding="utf-8")
    return [Pair(*row) for row in json.loads(path.read_text(encoding="utf-8"))]
