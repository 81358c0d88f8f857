"""`python -m training.evaluation COMMAND`. docs/evaluation.md says how each figure is made."""

import json
import random
import shlex
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from lianzi.api.generation import ComposeRequest
from lianzi.api.polishing import PolishRequest, Target
from lianzi.engine.tables import DIRECTORY
from lianzi.generation.composer import Composer
from lianzi.poet.poet import Poet
from lianzi.polishing.cache import Cache
from lianzi.polishing.polisher import Polisher
from lianzi.prosody.analyzer import analyze
from training.corpus import read_poems
from training.evaluation import blind, likelihood
from training.evaluation.ablation import ablation_table
from training.evaluation.composing import CI_PROMPTS, COMMON_TUNES, breaches, random_request
from training.evaluation.polishing import blank_rank, mends, polishes_cleanly, punctuated
from training.evaluation.table import paper_table
from training.poet.data.prepare import prepare

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)


@app.command()
def table(corpus: Path, count: Annotated[int | None, Option(help="Fewer poems.")] = None) -> None:
    """Print the paper's Table 1, for the constraints of the dev poems."""
    for row in paper_table(corpus, count):
        print(row, flush=True)


@app.command()
def ablation(
    corpus: Path,
    run: Path = Path("build/poet"),
    poems: Annotated[int, Option(help="For each variant to read.")] = 25_000,
    orders: Annotated[int, Option(help="Dev poems to measure on.")] = 600,
    bf16: bool = False,
) -> None:
    """Train four small poets in RUN, with and without each augmentation, and compare them."""
    if not (run / "corpus.npz").exists():
        prepare(corpus, run)
    for row in ablation_table(corpus, run, poems, orders, bf16):
        print(row, flush=True)


@app.command()
def sheet(
    requests: Annotated[Path, Argument(help="A title or request on each line.")],
    other: Annotated[str, Argument(help="The other build's command: 'old/bin/lianzi compose'.")],
    out: Path = Path("build/blind"),
) -> None:
    """Write this build's poems and another's, shuffled, to OUT/sheet.txt for a reader to mark."""
    ours = [sys.executable, "-m", "lianzi.cli", "compose"]
    entries = blind.shuffled(
        [
            blind.Entry(build, request, blind.written_by(command, request, seed))
            for seed, request in enumerate(requests.read_text("utf-8").splitlines())
            for build, command in (("This build", ours), ("The other", shlex.split(other)))
        ]
    )
    out.mkdir(parents=True, exist_ok=True)
    (out / "key.json").write_text(json.dumps(entries, ensure_ascii=False), "utf-8")
    (out / "sheet.txt").write_text(blind.sheet(entries), "utf-8")
    print(f"Give a reader {out / 'sheet.txt'} and nothing else, then run `score` on the marks.")


@app.command()
def score(marks: Path, out: Path = Path("build/blind")) -> None:
    """Print each build's means, from the MARKS that a reader gave to OUT/sheet.txt."""
    entries = [blind.Entry(*x) for x in json.loads((out / "key.json").read_text("utf-8"))]
    print(*blind.score_table(entries, blind.read_marks(marks.read_text("utf-8"))), sep="\n")


@app.command()
def ci() -> None:
    """Write to twenty common tunes, polish a line of each, and print what the checker says."""
    poet = Poet.load()
    for seed, (tune, prompt) in enumerate(zip(COMMON_TUNES, cycle(CI_PROMPTS))):
        (poem,) = Composer(poet).compose(ComposeRequest(tune=tune, prompt=prompt, seed=seed)).poems
        request = PolishRequest(text=poem.text, tune=tune, targets=[Target(line=1)], seed=seed)
        (polished,) = Polisher(poet, Cache(None)).polish(request).poems
        verdicts = ("passes" if p.analysis.regular else "FAILS" for p in (poem, polished))
        print(f"{tune}, {prompt}: {', and polished '.join(verdicts)}\n{poem.text}\n")


@app.command()
def perplexity(corpus: Path, model: Path = DIRECTORY) -> None:
    """Per character of the dev poems, given only the lengths of their lines."""
    poet = Poet.load(model)
    print(f"perplexity {likelihood.perplexity(poet, read_poems(corpus, 'dev')):.1f}")


@app.command()
def constraints(count: int = 1000) -> None:
    """Compose for random constraint sets, and count the poems that break each constraint."""
    poet, broken = Poet.load(), Counter[str]()
    composer = Composer(poet)
    for request in map(random_request, range(count)):
        broken.update(breaches(request, composer.compose(request).poems[0], poet))
    print(f"{count:,} constraint sets; broken: {dict(broken) or 'none'}")


@app.command()
def blanks(corpus: Path) -> None:
    """Blank one random character of each dev poem, and ask for suggestions."""
    polisher, rng = Polisher(Poet.load(), Cache(None)), random.Random(0)
    ranks = Counter(blank_rank(polisher, poem.lines, rng) for poem in read_poems(corpus, "dev"))
    first, top_ten = ranks[1] / ranks.total(), 1 - ranks[None] / ranks.total()
    print(f"{ranks.total():,} blanks: first {first:.1%}, in the top ten {top_ten:.1%}")


@app.command()
def polishes(corpus: Path, count: int = 1000) -> None:
    """Rewrite random targets in regular dev poems, and mend one injected fault in each."""
    polisher, rng = Polisher(Poet.load(), Cache(None)), random.Random(0)
    poems = list(islice(cycle(_regular_poems(corpus)), count))
    clean = sum(polishes_cleanly(polisher, lines, rng) for lines in poems)
    mended = sum(mends(polisher, lines, rng) for lines in poems)
    print(f"{count:,} poems: {clean:,} polished cleanly, {mended:,} mended")


@app.command()
def drafts(
    path: Annotated[Path, Argument(help="A draft a line, or .jsonl of `text` and `title`.")],
) -> None:
    """Polish drafts with no target, and print each beside its mend for a reader to judge."""
    polisher, rows = Polisher(Poet.load(), Cache(None)), path.read_text("utf-8").splitlines()
    regular = 0
    for row in (json.loads(row) if path.suffix == ".jsonl" else {"text": row} for row in rows):
        request = PolishRequest(text=row["text"], prompt=row.get("title", ""), seed=0)
        (poem,) = polisher.polish(request).poems
        regular += poem.analysis.regular
        print(*("".join(text.split()) for text in (request.text, poem.text)), "", sep="\n")
    print(f"{len(rows):,} drafts: {regular:,} regular after mending")


def _regular_poems(corpus: Path) -> Iterator[tuple[str, ...]]:
    for poem in read_poems(corpus, "dev"):
        if analyze(punctuated(poem.lines)).regular:
            yield poem.lines


app()
