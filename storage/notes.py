"""The standing notes of each channel or DM."""

import time
from dataclasses import dataclass

from sqlalchemy import Executable, delete, func, select

from storage import tables
from storage.database import Database

_table = tables.notes


@dataclass(frozen=True)
class StandingNote:
    id: str
    """The `ts` of the message that added it."""
    number: int
    """What people call it. It stays the same when an earlier note is forgotten."""
    author: str
    text: str


@dataclass(frozen=True)
class Notes:
    database: Database

    async def of(self, channel: str) -> list[StandingNote]:
        query = select(_table.c.id, _table.c.number, _table.c.author, _table.c.text).filter_by(channel=channel)
        return [StandingNote(*row) for row in await self.database.run(query.order_by(_table.c.number, _table.c.id))]

    def adding(self, channel: str, note: StandingNote) -> Executable:
        """It is numbered anew, since another thread of the channel may have added one meanwhile."""
        number = select(func.coalesce(func.max(_table.c.number), 0) + 1).where(_table.c.channel == channel)
        row = {"channel": channel, "id": note.id, "author": note.author, "text": note.text, "added_at": time.time()}
        return self.database.insert(_table).values(**row, number=number.scalar_subquery()).on_conflict_do_nothing()

    def removing(self, channel: str, note: StandingNote) -> Executable:
        return delete(_table).filter_by(channel=channel, id=note.id)
