"""The command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import typer

from bot.cli.ask import ask
from bot.cli.check import check
from bot.cli.delete import delete
from bot.cli.doctor import doctor
from bot.cli.export import export
from bot.cli.init import init
from bot.cli.listing import list_sessions
from bot.cli.mcp import mcp
from bot.cli.sandbox.command import sandbox
from bot.cli.serve import serve
from bot.cli.start import start

# A traceback with its local variables would show keys. Help that rich draws takes half as long again to start.
app = typer.Typer(name="footnote", add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.callback(invoke_without_command=True)(start)
app.command()(serve)
app.command()(sandbox)
app.command()(ask)
app.command()(check)
app.command()(mcp)
app.command()(init)
app.command()(doctor)
app.command("list")(list_sessions)
app.command()(export)
app.command()(delete)
