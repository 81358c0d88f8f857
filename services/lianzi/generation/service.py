"""The generation service's handlers."""

from lianzi.generation.composer import Composer
from lianzi.generation.messages import ComposeRequest
from lianzi.inference.poet import Poet
from lianzi.rpc import methods
from lianzi.rpc.server import Handlers


def load(poet: Poet) -> Handlers:
    composer = Composer(poet)
    # One poem loads the tables and proves that the model runs, before anyone waits on it.
    composer.compose(ComposeRequest(prompt="春", line_length=5, seed=0))
    return {methods.COMPOSE: composer.compose}
