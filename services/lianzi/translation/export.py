"""A translation beside its source, as a page to print or a table for a spreadsheet."""

import csv
from dataclasses import asdict
from io import StringIO
from pathlib import Path

from lianzi.api.messages.catalogue import say
from lianzi.api.translation import ExportTranslationRequest, SideBySide, Translation
from lianzi.reports.writing import CONTROLS, as_text, load_template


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
    table = StringIO()
    # Without the mark, Excel reads UTF-8 as the system's own encoding.
    table.write("\ufeff")
    writer = csv.writer(table, quoting=csv.QUOTE_NONNUMERIC)
    columns = ("No.", "Stanza", "Original", "Plain draft", "Translation", "Doubtful")
    writer.writerow(_word(column, request) for column in columns)
    for number, line in enumerate(request.lines, 1):
        text = line.text or (request.adaptation or "") * (number == 1)
        cells = map(as_text, (line.source, line.draft, text, "?" * line.doubtful))
        writer.writerow((number, line.stanza, *cells))
    return table.getvalue()


def _page(request: ExportTranslationRequest) -> str:
    page = load_template(Path(__file__).with_name("export.html")).render(
        request=request, t=lambda english: _word(english, request)
    )
    return CONTROLS.sub("", page)
