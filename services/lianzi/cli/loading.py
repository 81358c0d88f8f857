"""Loading the services of one process, which share one poet."""

from functools import cache, partial

from lianzi.cli.model import load_poet
from lianzi.rpc.server import Handlers
from lianzi.settings import ServiceName, Settings


class Loader:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._poet = cache(partial(load_poet, settings))

    def handlers(self, name: ServiceName) -> Handlers:
        """Import only the service that is wanted: the rhyme service never loads ONNX Runtime."""
        match name:
            case "rhyme":
                from lianzi.rhyme import service as rhyme

                return rhyme.load()
            case "generation":
                from lianzi.generation import service as generation

                return generation.load(self._poet())
            case "polishing":
                from lianzi.polishing import service as polishing

                return polishing.load(self._poet(), self._settings)
            case "translation":
                from lianzi.translation import service as translation

                return translation.load(self._settings)
