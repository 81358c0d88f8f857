import typer

from training.poet.export import export
from training.poet.index import index
from training.poet.prepare import prepare
from training.poet.train import train

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for command in (prepare, train, export, index):
    app.command()(command)
app()
