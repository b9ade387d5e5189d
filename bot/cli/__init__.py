"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import typer

from bot.cli.sandbox import sandbox
from bot.cli.serve import serve
from bot.cli.start import start

# A traceback with its local variables would show keys.
app = typer.Typer(name="footnote", add_completion=False, pretty_exceptions_enable=False)
app.callback(invoke_without_command=True)(start)
for command in (serve, sandbox):
    app.command()(command)
