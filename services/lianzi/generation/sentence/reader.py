"""Moving a prompt's instructions into the request's fields, which leaves its subject."""

from typing import Any

from lianzi.api.generation import ComposeRequest, PlanEdit
from lianzi.generation.constraints import FORMS
from lianzi.generation.sentence import famous, forms, rhymes, words
from lianzi.generation.sentence.scanner import Scanner

_STEPS = (
    rhymes.read_rhyme_words,
    famous.read_famous_poem,
    forms.drop_refused,
    forms.read_couplet,
    words.read_title,
    words.read_initials,
    words.read_keywords,
    rhymes.read_rhyme,
    words.read_script,
    forms.read_count,
    forms.read_shi,
    forms.read_tune,
    words.read_acrostic,
)
"""Those that quote the user's own text go first, so that no word in it is taken for a form."""
_MARKS = " \n,.:;。、"
_SHAPE = ("form", "line_length", "line_count", "pattern", "first_line_rhymes")


def read_sentence(request: ComposeRequest) -> tuple[ComposeRequest, list[str]]:
    """The request as if its form had been given in fields, and notes on what was not used.

    写一首五律，描写西湖 gives line_length 5, line_count 8, and the prompt 写一首 ,描写西湖.
    """
    scanner = Scanner(request.prompt)
    for step in _STEPS:
        step(scanner)
    asked, notes = scanner.fields, scanner.notes
    if asked.get("acrostic") == "" and not request.acrostic:
        notes.append("No heads were found for the acrostic. Put them in quotes: 藏头“生日快乐”.")
    if asked.get("rhyme_words") == "" and not request.rhyme_words and not request.rhyme:
        notes.append("次韵 needs the poem to answer, or its rhyme words: 用天、烟、船为韵.")
    update: dict[str, Any] = {
        "prompt": " ".join([scanner.text.strip(_MARKS), *scanner.implied]).strip()
    }
    if planned := {name: asked.pop(name) for name in ("title", "mood") if name in asked}:
        edits = request.plan.model_dump(exclude_defaults=True) if request.plan else {}
        update["plan"] = PlanEdit(**planned | edits)
    if keywords := asked.pop("keywords", None):
        update["keywords"] = list(dict.fromkeys([*request.keywords, *keywords]))
    given = _given(request)
    for name, value in asked.items():
        if value == "":
            continue
        if not _is_overruled(name, value, given, asked):
            update[name] = value
        elif source := scanner.sources.get(name):
            scanner.pass_over(source)
    return request.model_copy(update=update), list(dict.fromkeys(notes))


def _given(request: ComposeRequest) -> dict[str, Any]:
    """The fields that the request sets, and those that they imply."""
    given = {k: v for k, v in request.model_dump(exclude_defaults=True).items() if v != ""}
    if isinstance(request.pattern, list) and request.pattern:
        given |= {"line_length": len(request.pattern[0]), "line_count": len(request.pattern)}
    if request.form in FORMS:
        given["line_length"], given["line_count"] = FORMS[request.form]
    return given


def _is_overruled(name: str, value: Any, given: dict[str, Any], asked: dict[str, Any]) -> bool:
    """Whether the request's fields, or a tune in the prompt, leave no room for this one."""
    if name in given:
        return bool(given[name] != value)
    has_shape = not given.keys().isdisjoint(_SHAPE)
    if name == "tune":
        return has_shape
    if name in _SHAPE and ("tune" in given or ("tune" in asked and not has_shape)):
        return True
    if name in ("form", "first_line"):
        lines = given.get("line_count")
        return given.get("form", "对联") != "对联" or (
            lines is not None and (lines != 2 if asked["form"] == "对联" else lines < 10)
        )
    return name in ("rhyme", "rhyme_words") and not given.keys().isdisjoint(
        ("rhyme", "rhyme_words")
    )
