import typer

from training.poet.prepare import prepare
from training.poet.train import train

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
for command in (prepare, train):
    app.command()(command)
app()
