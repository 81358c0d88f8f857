"""About how much work a request is, from its fields alone. One unit is a 七绝 at default effort."""

from collections.abc import Mapping
from contextlib import suppress

from pydantic import BaseModel

from lianzi.api.generation import ComposeRequest
from lianzi.api.lookups import FindSourcesRequest, ListPhrasesRequest, LookUpWordRequest
from lianzi.api.polishing import DraftRequest, PolishRequest, SuggestRequest
from lianzi.api.reports import ReadSubmissionsRequest, ReportRequest
from lianzi.api.rhyme import ReviewRequest
from lianzi.api.translation import TranslateRequest
from lianzi.core.errors import InputError
from lianzi.core.settings import ServiceName
from lianzi.generation.constraints import FORMS
from lianzi.generation.sentence.reader import read_sentence
from lianzi.prosody.tunes import find_tune

# The characters that one unit deals with.
_WRITTEN = 28
_POLISHED = 32
_READ = 64
_TRANSLATED = 200
_CHECKED = 8000
_UPLOADED = 40_000
_TRACED = 1500

_LOOK_UP = 0.02
_REWORDING = 3

_LEAST = 0.005
_LONGEST_POEM = 256
_FORMS = FORMS | {"排律": (5, 12), "对联": (7, 2)}
_EFFORTS = {"quick": 1 / 3, "default": 1, "best": 4}

LARGE: Mapping[ServiceName, float] = {
    "rhyme": 1000 / _CHECKED,
    "generation": 4,
    "polishing": 4,
    "translation": 4,
}
"""A request that costs more waits in its service's queue for large ones."""


def cost_of(request: BaseModel) -> float:
    return max(_estimate(request), _LEAST)


def _estimate(request: BaseModel) -> float:
    match request:
        case ComposeRequest():
            # Its service words the refusal of a wrong request.
            with suppress(InputError):
                request, _ = read_sentence(request)
                return request.count * _EFFORTS[request.effort] * _length(request) / _WRITTEN
        case PolishRequest():
            length = max(min(len(request.text), _LONGEST_POEM), 8 * (request.line_count or 0))
            return request.count * length / _POLISHED
        case DraftRequest():
            tens = max(request.count / 10, 1) if isinstance(request, SuggestRequest) else 1
            return tens * min(len(request.text), _LONGEST_POEM) / _READ
        case LookUpWordRequest() | ListPhrasesRequest():
            return _LOOK_UP
        case FindSourcesRequest():
            return min(len(request.text) / _TRACED, 1) + len(request.text) / _CHECKED
        case ReviewRequest():
            return len(request.text) / _CHECKED
        case ReportRequest():
            return sum(len(submission.text) for submission in request.submissions) / _CHECKED
        case ReadSubmissionsRequest():
            return len(request.content) / _UPLOADED
        case TranslateRequest():
            rewords = request.rhyme or ((request.count or 1) > 1 and not request.line)
            size = max(len(request.text), len(request.draft or ""))
            return size / _TRANSLATED * (_REWORDING if rewords else 1)
    return 0


def _length(request: ComposeRequest) -> int:
    """The characters of one poem."""
    if request.tune:
        return sum(len(line.tones) for line in find_tune(request.tune).shapes[0].lines)
    line_length, line_count = _FORMS.get(request.form or "", (None, None))
    implied = max(4, len(request.acrostic or ""), 2 * len(request.rhyme_words or "") - 2)
    lines = request.line_count or line_count or min(implied, 24)
    if request.first_line:
        return 2 * len(request.first_line)
    patterned = len("".join(request.pattern or ""))
    return max((request.line_length or line_length or 7) * lines, min(patterned, _LONGEST_POEM))
