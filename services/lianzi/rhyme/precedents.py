"""Quoting the index's poems in a reply, and what to say where there is no index."""

from lianzi.api.lookups import Precedent
from lianzi.corpus.index import CorpusIndex, Match
from lianzi.corpus.spelling import in_script
from lianzi.prosody.script import Script, script_of

NO_INDEX = (
    "Precedents and known lines need the poems. To get them, run this where Lianzi is installed: "
    "lianzi corpus add https://github.com/chinese-poetry/chinese-poetry"
)


def index_notes(index: CorpusIndex | None) -> tuple[str, ...]:
    return () if index else (NO_INDEX,)


def precedent(match: Match, script: Script) -> Precedent:
    poem = match.poem
    # A name or a short title may not show its script, and converting 范 or 余 would spoil it.
    is_as_wanted = script == "hant" == script_of(poem.text)
    title, author, context = (
        text if is_as_wanted else in_script(text, script)
        for text in (poem.title, poem.author, match.context)
    )
    start = match.context.index(match.line)
    line = context[start : start + len(match.line)]
    return Precedent(line, title, author, in_script(poem.dynasty, script), context)
