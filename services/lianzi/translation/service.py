"""The translation service's handlers."""

from lianzi.api import methods
from lianzi.api.methods import Handlers
from lianzi.core.settings import Settings
from lianzi.translation.export import export
from lianzi.translation.local import Models
from lianzi.translation.translator import Translator


def load(settings: Settings, models: Models) -> Handlers:
    """Models load at their first use, as each direction takes memory that few users need."""
    translator = Translator(settings, models, timed=True)
    return {
        methods.TRANSLATE: translator.translate,
        methods.EXPORT_TRANSLATION: lambda request, _: export(request),
    }
