"""The translation service's handlers."""

from lianzi.rpc import methods
from lianzi.rpc.server import Handlers
from lianzi.settings import Settings


def load(settings: Settings) -> Handlers:
    def translate(request, cancelled):  # type: ignore[no-untyped-def]
        from lianzi.translation.local import open_models
        from lianzi.translation.translator import Translator

        return Translator(settings, open_models(settings)).translate(request, cancelled)

    return {methods.TRANSLATE: translate}
