"""A translation beside its source, as a page to print or a table for a spreadsheet."""

from dataclasses import asdict
from pathlib import Path

from lianzi.api.messages.catalogue import say
from lianzi.api.translation import ExportTranslationRequest, SideBySide, Translation
from lianzi.reports.writing import CONTROLS, load_template, spreadsheet


def request_for(translation: Translation, **fields: object) -> dict[str, object]:
    """The fields that export a reply. Only an adaptation's text is not in its lines."""
    return {
        "source": translation.source,
        "target": translation.target,
        "lines": [asdict(line) for line in translation.lines],
        "notes": list(translation.notes),
        "adaptation": translation.text if translation.adaptation else None,
        **fields,
    }


def export(request: ExportTranslationRequest) -> SideBySide:
    write = _page if request.format == "html" else _table
    return SideBySide(write(request))


def _word(english: str, request: ExportTranslationRequest) -> str:
    return say(english, request.language) or english


def _table(request: ExportTranslationRequest) -> str:
    columns = ("No.", "Stanza", "Original", "Plain draft", "Translation", "Doubtful")
    rows: list[list[str | int]] = [[_word(column, request) for column in columns]]
    for number, line in enumerate(request.lines, 1):
        text = line.text or (request.adaptation or "") * (number == 1)
        rows.append([number, line.stanza, line.source, line.draft, text, "?" * line.doubtful])
    return spreadsheet(rows)


def _page(request: ExportTranslationRequest) -> str:
    page = load_template(Path(__file__).with_name("export.html")).render(
        request=request, t=lambda english: _word(english, request)
    )
    return CONTROLS.sub("", page)
