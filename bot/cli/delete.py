"""`footnote delete`."""

from typing import Annotated

import typer

from bot.cli.exits import run
from bot.cli.output import result


def delete(id: Annotated[str, typer.Argument(metavar="ID", help="From `footnote list`.")]) -> None:
    """Delete a stored session for good. Its Slack thread, less the buttons, and its saved files stay."""
    run(_delete(id))


async def _delete(id: str) -> None:
    from bot.cli.lookup import find_session
    from bot.settings import load_settings
    from bot.store import store_of
    from storage.retention import delete_session

    async with store_of(load_settings()) as store:
        session = await find_session(store, id)
        await delete_session(store.database, session.id)
    result(f"Deleted session {session.id}.")
