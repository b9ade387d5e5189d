"""Finds the session that a command names."""

from bot.cli.exits import fail
from pipeline.clients.wire import storable
from storage.session import Session
from storage.store import Store


async def find_session(store: Store, id: str) -> Session:
    session = await store.sessions.get(storable(id).strip().lower())
    if session is None:
        fail(f"There is no session {id}. `footnote list` shows those that are stored.")
    return session
