"""The translation service's handlers."""

from lianzi.rpc import methods
from lianzi.rpc.server import Handlers
from lianzi.settings import Settings
from lianzi.translation.local import open_models
from lianzi.translation.translator import Translator


def load(settings: Settings) -> Handlers:
    """Models load at their first use, as each direction takes memory that few users need."""
    translator = Translator(settings, open_models(settings), timed=True)
    return {methods.TRANSLATE: translator.translate}
