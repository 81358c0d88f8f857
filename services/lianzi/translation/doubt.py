"""What is known to be doubtful beyond stage II's check of each line, and what to say of it."""

from collections.abc import Sequence

from lianzi.api.translation import EngineName, TranslatedLine
from lianzi.translation.classical import reading
from lianzi.translation.engines.base import Engine
from lianzi.translation.engines.glossed import read_into
from lianzi.translation.stanzas import SourcePoem


def beyond_the_engine(poem: SourcePoem, engine: Engine) -> set[int]:
    """The places of classical lines that our own model read on too little evidence.

    Stage II looks only for each word's meaning, and a string of wrong senses passes that check.
    """
    if not (target := read_into(engine)):
        return set()
    verse = {i: x.plain for i, x in enumerate(poem.lines) if not (x.kept or x.heading)}
    return {i for i, line in verse.items() if reading.is_doubtful(line, target)}


def warning(poem: SourcePoem, lines: Sequence[TranslatedLine], engine: EngineName) -> list[str]:
    """The note that comes first when most lines of verse are doubtful."""
    pairs = zip(poem.lines, lines, strict=True)
    doubts = [line.doubtful for source, line in pairs if not (source.kept or source.heading)]
    if 2 * sum(doubts) <= len(doubts):
        return []
    if engine == "user":
        return ["Most lines are doubtful: check that the draft says what the poem says."]
    return [
        "Do not trust this translation: most of its lines are doubtful. For a better one, correct "
        "the draft and send it back, or use a capable chat model (LIANZI_CHAT_URL)."
    ]
