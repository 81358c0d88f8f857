"""`python -m training.translation`. docs/translation-models.md gives the order of the steps."""

import shutil
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from lianzi.core.settings import load_settings
from lianzi.serving.wiring import open_models
from lianzi.translation.engines.selection import load_engine
from lianzi.translation.models import OwnModels, shipped_folder
from lianzi.translation.types import ModelLanguage
from training.translation import evaluation
from training.translation.data import LANGUAGES, read_stanzas
from training.translation.iteration import Corpus, corpus
from training.translation.round_trips import PIVOTS, back_translate, read_trips
from training.translation.style import fit_style

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

_VARIANTS: dict[str, list[Corpus]] = {
    "BT": ["bt"],
    "IBT:ConPP": ["bt", "conpp"],
    "IBT:UnPP": ["bt", "unpp"],
    "IBT:PSen": ["bt", "psen"],
    "IBT:All": ["bt", "conpp", "unpp", "psen"],
}


@app.command()
def engine(data: Path, run: Path) -> None:
    """Train the in-house engine in RUN, going on from the last step done, and ship it."""
    from training.translation import steps

    steps.learn_published(data, run / "published")
    steps.learn_verse(data, run / "published", run / "verse")
    shutil.copytree(run / "verse/model", shipped_folder(), dirs_exist_ok=True)


@app.command()
def classical_models(data: Path, run: Path) -> None:
    """Train the models of classical verse, and ship them. DATA holds classical and translation."""
    from training.translation.classical import steps

    run.mkdir(parents=True, exist_ok=True)
    steps.train(data, run, shipped_folder())


@app.command()
def trips(data: Path, run: Path, language: ModelLanguage, count: int) -> None:
    """Back-translate stanzas with the engine that LIANZI_TRANSLATION_* choose, until RUN holds
    COUNT by that engine."""
    run.mkdir(parents=True, exist_ok=True)
    hops = (language, PIVOTS[language]), (PIVOTS[language], language)
    settings = load_settings()
    models = open_models(settings)
    out, back = (load_engine(settings, models, *hop) for hop in hops)
    back_translate(read_stanzas(data, language), language, out, back, count, run)


@app.command()
def style(
    data: Path,
    run: Path,
    language: ModelLanguage,
    variant: Annotated[str, Option(help=", ".join(_VARIANTS))] = "BT",
) -> None:
    """Train a language's style model on RUN's round trips and all the poems, and ship it."""
    models = OwnModels.load()
    lexicon, ngrams = models.lexicon(language), models.ngrams(language)
    kept = read_trips(run, lexicon)
    examples = [x for name in _VARIANTS[variant] for x in corpus(name, kept, lexicon, ngrams, run)]
    model = fit_style(examples, lexicon, read_stanzas(data, language))
    model.save(shipped_folder(), language)
    print(f"{language}: {len(kept)} round trips kept their meaning; {len(model.edits)} edits")


@app.command()
def table(
    data: Path,
    run: Path = Path("build/translation"),
    budget: Annotated[int, Option(help="Round trips in each language.")] = 600,
) -> None:
    """Print the paper's Table 2. Each variant trains on the same number of examples."""
    models = OwnModels.load()
    styles = {name: run / name.replace(":", "-") for name in _VARIANTS}
    for language in LANGUAGES:
        trips(data, run, language, budget)
        lexicon, ngrams = models.lexicon(language), models.ngrams(language)
        kept = read_trips(run, lexicon)[:budget]
        for variant, names in _VARIANTS.items():
            shares = (corpus(name, kept, lexicon, ngrams, run) for name in names)
            examples = [x for i, share in enumerate(shares) for x in share[i :: len(names)]]
            styles[variant].mkdir(exist_ok=True)
            fit_style(examples, lexicon).save(styles[variant], language)
    for row in evaluation.paper_table(data, load_settings(), styles):
        print(row, flush=True)


@app.command()
def dev(data: Path) -> None:
    """Print the shipped models' scores on the dev poems."""
    print(*evaluation.dev_scores(data, load_settings()), sep="\n")


@app.command()
def stage_two(data: Path) -> None:
    """Print what stage II does to good drafts, and to held-out round trips."""
    for report in (evaluation.good_drafts, evaluation.held_out_trips):
        print(*report(data, load_settings()), sep="\n", end="\n\n", flush=True)


@app.command()
def classical(data: Path) -> None:
    """Print the scores of classical Chinese put into modern Chinese and English."""
    print(*evaluation.classical(data, load_settings()), sep="\n")


app()
