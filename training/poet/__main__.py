import typer

from training.poet.blend import blend
from training.poet.data.prepare import prepare, prepare_written
from training.poet.export import export
from training.poet.index import index
from training.poet.train import train

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for command in (prepare, prepare_written, train, blend, export, index):
    app.command()(command)
app()
