"""`lianzi corpus`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from lianzi.cli.output import say
from lianzi.cli.progress import progress_bar

app = typer.Typer(help="The local index of poems, for precedents.", rich_markup_mode=None)


@app.command()
def add(
    source: Annotated[
        str,
        Argument(
            help="A clone or git URL of chinese-poetry/chinese-poetry, or a folder of "
            "shi.*.jsonl.xz, ci.jsonl.xz and qu.jsonl.xz."
        ),
    ],
    into: Annotated[
        Path | None,
        Option(file_okay=False, help="Default: LIANZI_CORPUS_DIR, or corpus in the data folder."),
    ] = None,
) -> None:
    """Index poems, beside those that are indexed already. A running server sees them at once."""
    from lianzi.core.settings import load_settings
    from lianzi.corpus.indexing import add_poems, fetched

    folder = load_settings(corpus_dir=into).corpus_dir
    with fetched(source) as root, progress_bar() as progress:
        added = add_poems(root, folder, progress)
    say(f"Added {added.new:,} poems. The index in {folder} has {added.total:,}.")
