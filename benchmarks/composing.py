"""Time for one poem at default quality, through the library: python -m benchmarks.composing"""

import typer

from benchmarks.timing import report
from lianzi.generation.composer import Composer
from lianzi.generation.messages import ComposeRequest
from lianzi.inference.poet import Poet


def main(threads: int = 1, runs: int = 20) -> None:
    composer = Composer(Poet.load(threads=threads))

    def measure(name: str, count: int) -> None:
        request = ComposeRequest(prompt="秋夜思乡", line_count=count)
        report(name, lambda seed: composer.compose(request.model_copy(update={"seed": seed})), runs)

    measure("七绝", 4)
    measure("七律", 8)


if __name__ == "__main__":
    typer.run(main)
