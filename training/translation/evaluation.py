"""Scoring both stages on the dev sets, through the service's own pipeline."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import get_args

from lianzi.api.translation import Language, TranslateRequest, Translation
from lianzi.core.errors import InputError
from lianzi.core.settings import Settings
from lianzi.translation.classical.glossary import Target
from lianzi.translation.models import OwnModels, shipped_folder
from lianzi.translation.resident import ResidentModels
from lianzi.translation.text import read_rows
from lianzi.translation.translator import Translator
from lianzi.translation.types import ModelLanguage
from training.markdown import head, row
from training.translation import scores
from training.translation.data import LANGUAGES, read_jsonl, read_stanzas
from training.translation.round_trips import PIVOTS

TABLE_DIRECTIONS: tuple[tuple[ModelLanguage, ModelLanguage], ...] = (
    ("en", "zh"),
    ("zh", "en"),
    ("en", "pt"),
)
_HELD_OUT_STANZAS = 120


def translator(settings: Settings, styles: Path | None = None) -> Translator:
    return Translator(settings, ResidentModels(settings, OwnModels(shipped_folder(), styles)))


def dev_poems(data: Path, source: ModelLanguage, target: ModelLanguage) -> list[tuple[str, str]]:
    other = target if source == "en" else source
    rows = read_jsonl(data / f"dev.poetry.en-{other}.jsonl.xz")
    return [(r["src"], r["ref"]) if source == "en" else (r["ref"], r["src"]) for r in rows]


def _shape(text: str) -> list[int]:
    return [len(stanza) for stanza in read_rows(text)]


def paper_table(data: Path, settings: Settings, styles: dict[str, Path]) -> Iterator[str]:
    """Every style model is given the same drafts."""
    bert = scores.BertScore()
    translators = {name: translator(settings, folder) for name, folder in styles.items()}
    yield head("Direction", "System", "BLEU", "chrF", "BS.P", "BS.R", "BS.F", "Shape kept")
    for source, target in TABLE_DIRECTIONS:
        texts, references = zip(*dev_poems(data, source, target), strict=True)
        requests = [TranslateRequest(text=x, source=source, target=target) for x in texts]
        replies = list(map(translator(settings).translate, requests))
        outputs = {"Stage I alone": [reply.draft for reply in replies]}
        again = [
            r.model_copy(update={"draft": x.draft}) for r, x in zip(requests, replies, strict=True)
        ]
        for name, styled in translators.items():
            outputs[name] = [styled.translate(request).text for request in again]
        outputs["As shipped"] = [reply.text for reply in replies]
        for name, poems in outputs.items():
            kept = sum(_shape(a) == _shape(b) for a, b in zip(poems, texts, strict=True))
            figures = [score(poems, references, target) for score in (scores.bleu, scores.chrf)]
            figures += bert(poems, references, target)
            yield row(f"{source}→{target}", name, *figures, f"{kept}/{len(texts)}")


def dev_scores(data: Path, settings: Settings) -> Iterator[str]:
    """Both stages as they are shipped. This takes a small part of the time of `paper_table`."""
    translate = translator(settings).translate
    yield head("Direction", "Poems", "BLEU", "chrF", "Shape kept", "Lines doubtful")
    for source, target in TABLE_DIRECTIONS:
        texts, references = zip(*dev_poems(data, source, target), strict=True)
        replies = [translate(TranslateRequest(text=x, source=source, target=target)) for x in texts]
        poems = [reply.text for reply in replies]
        figures = [score(poems, references, target) for score in (scores.bleu, scores.chrf)]
        kept = sum(_shape(a) == _shape(b) for a, b in zip(poems, texts, strict=True))
        doubts = [line.doubtful for reply in replies for line in reply.lines]
        counts = f"{kept}/{len(texts)}", f"{sum(doubts) / len(doubts):.0%}"
        yield row(f"{source}→{target}", str(len(texts)), *figures, *counts)


def classical(data: Path, settings: Settings) -> Iterator[str]:
    """Classical poems into modern Chinese and English, each beside the plainest alternative."""
    translate = translator(settings).translate

    def into(target: ModelLanguage, texts: Sequence[str], source: Language = "lzh") -> list[str]:
        return [
            translate(TranslateRequest(text=x, source=source, target=target)).text for x in texts
        ]

    yield head("Direction", "System", "BLEU", "chrF")
    for target in get_args(Target):
        rows = list(read_jsonl(data / f"dev.poetry.lzh-{target}.jsonl.xz"))
        texts, references = [r["src"] for r in rows], [r["ref"] for r in rows]
        outputs = (
            {"The source itself": texts}
            if target == "zh"
            else {"By way of our modern Chinese": into("en", into("zh", texts), "zh")}
        )
        for name, poems in (outputs | {"Lianzi": into(target, texts)}).items():
            figures = (score(poems, references, target) for score in (scores.bleu, scores.chrf))
            yield row(f"lzh→{target}, {len(rows)} poems", name, *figures)


def _lines(text: str) -> list[str]:
    return [line for stanza in read_rows(text) for line in stanza]


def good_drafts(data: Path, settings: Settings) -> Iterator[str]:
    """Stage II on Google's drafts, each run together as one paragraph.

    The breaks are scored on the poems that Google translated line for line, against its own.
    """
    rows = list(read_jsonl(data / "dev.poetry.en-pt.jsonl.xz"))
    drafts, references = [r["systems"]["google"] for r in rows], [r["ref"] for r in rows]
    styled, poems, ours, by_length, total = translator(settings), [], 0, 0, 0
    for poem, draft in zip(rows, drafts, strict=True):
        prose = " ".join(draft.split())
        request = TranslateRequest(text=poem["src"], source="en", target="pt", draft=prose)
        reply = styled.translate(request)
        poems.append(reply.text)
        if len(_lines(draft)) == len(_lines(poem["src"])):
            wanted = scores.line_ends(_lines(draft))
            total += len(wanted)
            ours += len(wanted & scores.line_ends([line.draft for line in reply.lines]))
            by_length += len(wanted & scores.ends_by_length(prose, _lines(poem["src"])))
    yield head("Google's drafts", "BLEU", "chrF", f"Line breaks right, of {total}")
    for name, texts, right in (("Split by length", drafts, by_length), ("Stage II", poems, ours)):
        figures = (f"{score(texts, references, 'pt'):.2f}" for score in (scores.bleu, scores.chrf))
        yield row(name, *figures, f"{right / total:.1%}")


def _with_breaks(texts: Sequence[str]) -> list[str]:
    return [" / ".join(_lines(text)) for text in texts]


def held_out_trips(data: Path, settings: Settings) -> Iterator[str]:
    """Stanzas that no model has seen go out as poems and come back through both stages."""
    styled = translator(settings)
    yield head("Language", "Text", "BLEU", "chrF", "BLEU with line breaks")
    for language in LANGUAGES:
        trips: dict[str, Translation] = {}
        stanzas = [s for s in read_stanzas(data, language, held_out=True) if 0 < s.count("\n") < 16]
        for stanza in stanzas[:_HELD_OUT_STANZAS]:
            pivot = PIVOTS[language]
            try:
                out = styled.translate(TranslateRequest(text=stanza, source=language, target=pivot))
                back = TranslateRequest(text=out.text, source=pivot, target=language)
                trips[stanza] = styled.translate(back)
            except InputError:
                continue
        poems = list(trips)
        for name, texts in (
            ("Round trip", [reply.draft for reply in trips.values()]),
            ("After stage II", [reply.text for reply in trips.values()]),
        ):
            figures = [score(texts, poems, language) for score in (scores.bleu, scores.chrf)]
            figures.append(scores.bleu(_with_breaks(texts), _with_breaks(poems), language))
            yield row(f"{language} ({len(poems)})", name, *(f"{x:.2f}" for x in figures))
