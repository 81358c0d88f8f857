"""Loading the services of one process, which share one poet or one connection to Triton."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from lianzi.cli.model import load_poet
from lianzi.rpc.errors import Unavailable
from lianzi.rpc.server import Handlers
from lianzi.settings import ServiceName, Settings

if TYPE_CHECKING:
    from lianzi.inference.poet import Poet
    from lianzi.triton.client import Triton


class Loader:
    """Imports only what is wanted: the rhyme service and Triton's callers load no ONNX Runtime."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings

    def handlers(self, name: ServiceName) -> Handlers:
        """Raises Unavailable for as long as the service's model is not up in Triton."""
        if not self.is_ready(name):
            raise Unavailable("Triton is not available; try again soon.")
        match name:
            case "rhyme":
                from lianzi.rhyme import service as rhyme

                return rhyme.load()
            case "translation":
                from lianzi.translation import service as translation

                if self._settings.device == "cuda" and not self._settings.triton_url:
                    # Its own models load at their first use: the poet proves the GPU at start.
                    load_poet(self._settings)
                return translation.load(self._settings)
            case _ if self._settings.triton_url:
                from lianzi.triton.protocol import POET

                return {method: partial(self._triton.call, POET[method]) for method in POET}
            case "generation":
                from lianzi.generation import service as generation

                return generation.load(self._poet)
            case "polishing":
                from lianzi.polishing import service as polishing

                return polishing.load(self._poet, self._settings)

    def is_ready(self, name: ServiceName) -> bool:
        if name == "rhyme" or not self._settings.triton_url:
            return True
        return self._triton.is_ready("translation" if name == "translation" else "poet")

    @cached_property
    def _poet(self) -> "Poet":
        return load_poet(self._settings)

    @cached_property
    def _triton(self) -> "Triton":
        from lianzi.triton.client import Triton

        return Triton(self._settings)
