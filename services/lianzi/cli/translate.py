"""`lianzi translate`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, BadParameter, Option

from lianzi.cli import files, output
from lianzi.cli.options import AsJson, Seed, build
from lianzi.cli.progress import progress_bar
from lianzi.core.errors import InputError

if TYPE_CHECKING:
    from lianzi.api.translation import Translation

Language = Literal["zh", "en", "pt", "lzh"]
_FORMATS = {".html": "html", ".htm": "html", ".csv": "csv"}


def translate(
    file: Annotated[str, Argument(help="A poem; - is standard input.")],
    target: Annotated[
        Language, Option("--to", help="lzh recasts it as a regulated classical poem.")
    ],
    source: Annotated[
        Language | None, Option("--from", help="lzh is classical Chinese. Default: detected.")
    ] = None,
    script: Annotated[
        Literal["hans", "hant"] | None, Option(help="Default: as the draft or the poem is written.")
    ] = None,
    draft: Annotated[
        str | None, Option(metavar="FILE", help="Your own plain translation, to set in lines.")
    ] = None,
    glossary: Annotated[
        list[str] | None,
        Option(metavar="WORD=TRANSLATION", help="How a word must be translated. Can be repeated."),
    ] = None,
    style: Annotated[
        Literal["poetic", "plain"] | None, Option(help="plain keeps the draft's own words.")
    ] = None,
    rhyme: Annotated[
        str | None, Option(metavar="SCHEME", help="Such as ABAB, or source for the poem's own.")
    ] = None,
    count: Annotated[int | None, Option(help="How many versions.")] = None,
    line: Annotated[int | None, Option(help="The one line in which the versions differ.")] = None,
    variety: Annotated[
        Literal["pt-BR", "pt-PT"] | None, Option(help="Brazilian or European Portuguese.")
    ] = None,
    export: Annotated[
        Path | None,
        Option(metavar="FILE", help="Also write it beside its source, as .html or .csv."),
    ] = None,
    form: Annotated[
        Literal["五绝", "七绝", "五律", "七律"] | None, Option(help="For lzh. Default: by length.")
    ] = None,
    gloss: Annotated[
        bool, Option("--gloss", help="Explain classical Chinese word by word, with readings.")
    ] = False,
    seed: Seed = None,
    as_json: AsJson = False,
) -> None:
    """Translate a poem."""
    from lianzi.api.translation import TranslateRequest
    from lianzi.core.settings import load_settings
    from lianzi.serving.wiring import open_models
    from lianzi.translation import adaptation
    from lianzi.translation.translator import Translator

    if file == draft == "-":
        raise InputError("the poem and its draft cannot both be standard input; save one to a file")
    if export:
        _check_export(export, file, draft)
    request = build(
        TranslateRequest,
        text=files.read_text(file),
        target=target,
        source=source,
        script=script,
        draft=draft and files.read_text(draft),
        glossary=dict(map(_entry, glossary or ())),
        style=style,
        rhyme=rhyme,
        count=count,
        line=line,
        variety=variety,
        form=form,
        gloss=gloss,
        seed=seed,
    )
    settings = load_settings()
    translator = Translator(settings, open_models(settings))
    with progress_bar() as progress:
        translation = translator.translate(request, progress=progress)
    if translation.brief:
        from lianzi.chat.client import open_chat
        from lianzi.generation.composer import Composer
        from lianzi.poet.loading import load_poet

        composition = Composer(load_poet(settings), chat=open_chat(settings)).compose(
            adaptation.commission(translation.brief)
        )
        translation = adaptation.complete(translation, composition)
    if as_json:
        output.say_json(translation)
    else:
        _say(translation, line)
    if export:
        _export(translation, export)


def _check_export(path: Path, *read: str | None) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise BadParameter("its name must end in .html or .csv", param_hint="--export")
    if any(name and Path(name).resolve() == path.resolve() for name in read):
        raise InputError(f"{path} is to be translated: give the export another name.")


def _export(translation: "Translation", path: Path) -> None:
    from lianzi.api.translation import ExportTranslationRequest
    from lianzi.translation.export import export, request_for

    fields = request_for(translation, format=_FORMATS[path.suffix.lower()])
    document = export(build(ExportTranslationRequest, **fields)).document
    try:
        path.write_text(document, encoding="utf-8", newline="")
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None


def _entry(option: str) -> tuple[str, str]:
    word, equals, translation = option.replace("＝", "=").partition("=")
    if not equals:
        raise InputError("--glossary needs a word and its translation, as in moon=月")
    return word, translation


def _say(translation: "Translation", varied: int | None) -> None:
    """Only the poem goes to standard output, so that it can be saved or piped."""
    for row in translation.text.split("\n"):
        output.say(row)
    for number, other in enumerate(translation.alternatives, 2):
        rows = other.split("\n")
        for row in ("", f"[{number}]", *([[*filter(None, rows)][varied - 1]] if varied else rows)):
            output.say(row)
    for number, line in enumerate(translation.lines, 1):
        if words := [f"{x.word} ({x.pinyin}) {x.meaning}".strip() for x in line.gloss]:
            output.remark(f"{number}. {' · '.join(words)}")
    for note in translation.notes:
        output.remark(note)
    engine = " ".join(filter(None, (translation.engine, translation.model)))
    output.remark(f"{translation.source} → {translation.target}, engine: {engine}")
    doubts = [str(number) for number, line in enumerate(translation.lines, 1) if line.doubtful]
    if doubts and not translation.adaptation:
        output.remark(f"Check the meaning of line {', '.join(doubts)}.")
    if translation.brief:
        output.remark(f"seed {translation.brief.seed}")
