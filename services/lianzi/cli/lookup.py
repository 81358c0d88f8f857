"""`lianzi char`, `word`, `rhymes`, `phrases`, `sources` and `tunes`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from lianzi.cli import files
from lianzi.cli.options import AsJson, ByTuneBook, Count, Poem, build
from lianzi.cli.output import remark, say, say_json, say_table
from lianzi.core.errors import InputError
from lianzi.prosody.report import BookName

if TYPE_CHECKING:
    from lianzi.api.lookups import Allusion, Precedent, Sources
    from lianzi.prosody.tunes import Tune, TuneLine

RhymeBook = Annotated[BookName, Option("--rhyme-book", "-b")]
InScript = Annotated[Literal["hans", "hant"] | None, Option(help="Default: as you wrote.")]


def char(
    character: Annotated[str, Argument(help="One Chinese character.")], as_json: AsJson = False
) -> None:
    """Show a character's readings in each rhyme book. Several are looked up as a word."""
    from lianzi.prosody.books.lookup import look_up_character

    if len(character.strip()) > 1:
        from lianzi.rhyme.words import read_word

        if len(read_word(character)) > 1:
            word(character, as_json=as_json)
            return

    entry = look_up_character(character)
    if as_json:
        say_json(entry)
    elif entry.readings:
        say_table(
            (r.book, r.group, r.tone, r.contour, r.pinyin, f"{r.share:4.0%}", r.sense)
            for r in entry.readings
        )
    else:
        say(f"No rhyme book has {entry.character}.")


def word(
    word: Annotated[str, Argument(help="A word of one or more characters.")],
    rhyme_book: RhymeBook = "pingshui",
    count: Count = None,
    script: InScript = None,
    as_json: AsJson = False,
) -> None:
    """Show what poets set against a word, the line endings that have it, and its precedents."""
    from lianzi.api.lookups import LookUpWordRequest
    from lianzi.core.settings import load_settings
    from lianzi.rhyme.words import look_up_word

    request = build(LookUpWordRequest, word=word, rhyme_book=rhyme_book, count=count, script=script)
    entry = look_up_word(request, load_settings().corpus_dir)
    if as_json:
        say_json(entry)
        return
    say(f"{entry.word}  {entry.tones}  {'' if entry.allusions else entry.sense}".rstrip())
    for allusion in entry.allusions:
        say(f"典故：{_story(allusion)}")
    if entry.antitheses:
        say("对仗：", _counted((each.word, each.count) for each in entry.antitheses))
    if entry.phrases:
        say("句尾：", _counted((each.text, each.count) for each in entry.phrases))
    if entry.precedents:
        say()
        for each in entry.precedents:
            say(f"{each.context}  {_credit(each)}")
    elif entry.indexed:
        remark("No indexed poem has this word.")
    for note in entry.notes:
        remark(note)


def phrases(
    name: Annotated[str, Argument(help="A group (九青) or a character in it.")],
    tones: Annotated[
        str | None, Option("--tones", "-t", help="How the line must end: 仄平, 中仄平.")
    ] = None,
    length: Annotated[int | None, Option(help="Only phrases of 2, or of 3.")] = None,
    rhyme_book: RhymeBook = "pingshui",
    count: Annotated[int | None, Option("--count", "-n", help="Phrases a character.")] = None,
    limit: Annotated[int | None, Option(help="How many characters. Default: 20.")] = None,
    offset: Annotated[int | None, Option(help="How many characters to skip.")] = None,
    senses: Annotated[bool, Option("--senses", help="A row for each phrase.")] = False,
    script: InScript = None,
    as_json: AsJson = False,
) -> None:
    """List the phrases that lines end in, for each character of a rhyme, commonest first."""
    from lianzi.api.lookups import ListPhrasesRequest
    from lianzi.rhyme.phrases import list_phrases

    paging = {"count": count, "limit": limit, "offset": offset}
    wanted = {"tones": tones, "length": length, "script": script}
    found = list_phrases(
        build(ListPhrasesRequest, name=name, rhyme_book=rhyme_book, **wanted, **paging)
    )
    if as_json:
        say_json(found)
        return
    say(f"{found.name} ({found.book})")
    for each in found.characters:
        say(f"{each.character}  {each.tone}  {each.sense}".rstrip())
        if senses:
            say_table(("  ", p.text, p.tones, f"{p.count:5}", p.sense) for p in each.phrases)
        else:
            say("    ", _counted((phrase.text, phrase.count) for phrase in each.phrases))
    if not found.characters:
        remark("No phrase of this rhyme fits.")
    if found.next_offset is not None:
        remark(f"There are more: --offset {found.next_offset}")


def sources(
    name: Annotated[str, Argument(metavar="FILE", help="- is standard input.")],
    poem: Poem = None,
    script: InScript = None,
    as_json: AsJson = False,
) -> None:
    """Show the lines of each poem in a file that are already someone's, and its allusions."""
    from lianzi.core.settings import load_settings
    from lianzi.prosody.analyzer import analyze, review
    from lianzi.rhyme.sources import sources_of

    text, corpus, label = files.read_text(name), load_settings().corpus_dir, files.label(name)
    try:
        if poem is None:
            analyses = [each.analysis for each in review(text).poems]
        else:
            analyses = [analyze(text, poem=poem)]
        replies = [sources_of(analysis, script, corpus) for analysis in analyses]
    except InputError as error:
        raise InputError(f"{label}: {error}") from None
    for number, found in enumerate(replies, 1):
        if as_json:
            say_json(found)
        else:
            _say_sources(label + f"#{number}" * (len(replies) > 1), found)
    for note in () if as_json else replies[0].notes:
        remark(note)


def _say_sources(label: str, found: "Sources") -> None:
    for known in found.known_lines:
        verdict = "is a known line" if known.exact else "is one character from a known line"
        say(f"{label}:{known.line}:{known.position}: {known.text} {verdict}")
        for source in known.sources:
            say(f"    {source.line}  {_credit(source)}")
    for use in found.allusions:
        say(f"{label}:{use.line}:{use.position}: {use.text} may allude to {_story(use.allusion)}")
    if not (found.known_lines or found.allusions):
        remark(f"{label}: no {'known line or ' * found.indexed}allusion was found.")


def _counted(counts: Iterable[tuple[str, int]]) -> str:
    return "  ".join(f"{text} {count}" for text, count in counts)


def _credit(precedent: "Precedent") -> str:
    poet = "·".join(filter(None, (precedent.dynasty, precedent.author)))
    return f"{poet}《{precedent.title}》" if precedent.title else poet


def _story(allusion: "Allusion") -> str:
    return f"{allusion.name}（{allusion.source}）{allusion.meaning}"


def rhymes(
    name: Annotated[str | None, Argument(help="A group (九青) or a character in it.")] = None,
    rhyme_book: RhymeBook = "pingshui",
    as_json: AsJson = False,
) -> None:
    """List the rhyme groups, or the characters of one."""
    from lianzi.prosody.books.lookup import list_groups, look_up_group

    if name is None:
        book = list_groups(rhyme_book)
        if as_json:
            say_json(book)
        else:
            say_table((g.name, g.tones, f"{g.size:4}", g.examples) for g in book.groups)
        return
    group = look_up_group(rhyme_book, name)
    if as_json:
        say_json(group)
        return
    say(f"{group.name} ({group.book})")
    also = " ".join(group.other_groups)
    for heading, content in (("平", group.level), ("仄", group.oblique), (f"{name}又见", also)):
        if content:
            say(f"{heading}：{content}")


def tunes(
    name: Annotated[str | None, Argument(help="A 词牌 or 曲牌, by any of its names.")] = None,
    tune_book: ByTuneBook = None,
    as_json: AsJson = False,
) -> None:
    """List the tunes of ci and 散曲, or show the patterns of one."""
    from lianzi.prosody.tunes import find_tune, list_tunes

    if name is not None:
        tune = find_tune(name, tune_book)
        (say_json if as_json else _say_tune)(tune)
    elif as_json:
        say_json(list_tunes())
    else:
        say_table(
            (t.name, f"{t.characters:3}字", t.kinds, " ".join(t.aliases))
            for t in list_tunes().tunes
        )


def _say_tune(tune: "Tune") -> None:
    say(tune.name, f"（{'、'.join(tune.aliases)}）" if tune.aliases else "")
    for number, shape in enumerate(tune.shapes, 1):
        size = sum(len(line.tones) for line in shape.lines)
        say()
        source = " ".join(filter(None, (shape.source, shape.author)))
        source = f". {source}" if shape.book else source and f". As {source}"
        say(f"Shape {number}: {size} characters, from {shape.examples} examples{source}")
        for index, line in enumerate(shape.lines):
            if index and line.stanza != shape.lines[index - 1].stanza:
                say()
            say(f"{index + 1:>3} {_pattern(line)}")


def _pattern(line: "TuneLine") -> str:
    tones = "".join(tone + "、" * (at in line.pauses) for at, tone in enumerate(line.tones, 1))
    if line.rhyme is None:
        return tones
    return f"{tones}  {'可' * line.optional_rhyme}韵{line.rhyme}"
