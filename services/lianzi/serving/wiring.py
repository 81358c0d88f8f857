"""The one place that gives each service its models, in this process or in Triton."""

from functools import cached_property
from typing import TYPE_CHECKING

from lianzi.api.methods import Handlers
from lianzi.core.errors import Unavailable
from lianzi.core.settings import ServiceName, Settings
from lianzi.poet.loading import load_poet

if TYPE_CHECKING:
    from lianzi.poet.poet import Poet
    from lianzi.serving.triton.client import Triton
    from lianzi.translation.local import Models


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

                return rhyme.load(self._settings)
            case "translation":
                from lianzi.translation import service as translation

                if self._settings.device == "cuda" and not self._settings.triton_url:
                    # Its own models load at their first use: the poet proves the GPU at start.
                    load_poet(self._settings)
                return translation.load(self._settings, open_models(self._settings))
            case "generation":
                from lianzi.generation import service as generation

                return generation.load(self._poet, self._settings)
            case "polishing":
                from lianzi.polishing import service as polishing

                return polishing.load(self._poet, self._settings)

    def is_ready(self, name: ServiceName) -> bool:
        if name == "rhyme" or not self._settings.triton_url:
            return True
        return self._triton.is_ready("translation" if name == "translation" else "poet")

    @cached_property
    def _poet(self) -> "Poet":
        if not self._settings.triton_url:
            return load_poet(self._settings)
        from lianzi.serving.triton.poet import connect_poet

        return connect_poet(self._triton, self._settings)

    @cached_property
    def _triton(self) -> "Triton":
        from lianzi.serving.triton.client import Triton

        return Triton(self._settings)


def open_models(settings: Settings) -> "Models":
    """The translation models: in Triton if the settings name one, else in this process."""
    if settings.triton_url:
        from lianzi.serving.triton.client import Triton
        from lianzi.serving.triton.translation import TritonModels

        return TritonModels(Triton(settings))
    from lianzi.translation.resident import ResidentModels

    return ResidentModels(settings)
