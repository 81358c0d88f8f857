"""The commands, and one line for whatever goes wrong in them."""

import io
import sys
from typing import Annotated

import typer

from lianzi.cli import (
    analyze,
    comment,
    compose,
    corpus,
    lookup,
    mcp,
    models,
    output,
    polish,
    serve,
    translate,
    works,
)
from lianzi.core.errors import InputError, StartupError, Unavailable

app = typer.Typer(
    help="Check, compose and polish classical Chinese verse, and translate poems.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    compose.compose,
    analyze.analyze,
    polish.polish,
    comment.comment,
    translate.translate,
    lookup.char,
    lookup.word,
    lookup.rhymes,
    lookup.phrases,
    lookup.sources,
    lookup.tunes,
    serve.serve,
    mcp.mcp,
):
    app.command()(command)
app.add_typer(corpus.app, name="corpus")
app.add_typer(models.app, name="models")
app.add_typer(works.app, name="works")


def _say_version(is_asked: bool) -> None:
    if is_asked:
        from importlib.metadata import version

        output.say(f"lianzi {version('lianzi')}")
        raise typer.Exit


@app.callback()
def _options(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_say_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def run(arguments: list[str]) -> int:
    """Returns the exit status."""
    try:
        return app(arguments or ["--help"], prog_name="lianzi", standalone_mode=False) or 0
    except typer.TyperException as error:
        output.complain(error.format_message())
        return output.BAD_INPUT
    except InputError as error:
        output.complain(str(error))
        return output.BAD_INPUT
    except (StartupError, Unavailable) as error:
        output.complain(str(error))
        return output.CANNOT_START
    except OSError as error:
        output.complain(
            ": ".join(map(str, filter(None, (error.filename, error.strerror or error))))
        )
        return output.CANNOT_START


def main() -> None:
    # A pipe's default encoding may have no Chinese at all.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="replace")
    status = run(sys.argv[1:])
    output.abandon_unwritten()
    sys.exit(status)
