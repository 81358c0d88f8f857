"""Recasting a poem as a regulated one: a brief for the generation service, and its answer."""

from dataclasses import asdict, replace

from lianzi.api.generation import ComposeRequest, Composition
from lianzi.api.translation import Brief, Translation


def commission(brief: Brief) -> ComposeRequest:
    return ComposeRequest(**asdict(brief))


def complete(translation: Translation, composition: Composition) -> Translation:
    poem = composition.poems[0]
    note = (
        f"This is an adaptation, not a translation: a new {poem.analysis.form} written around "
        f"{'、'.join(composition.imagery)}."
    )
    notes = (note, *translation.notes)
    others = tuple(other.text for other in composition.poems[1:])
    return replace(
        translation, text=poem.text, analysis=poem.analysis, notes=notes, alternatives=others
    )
