"""What people thought of a session's answers."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Executable, select

from storage import tables
from storage.database import Database

_table = tables.feedback


@dataclass(frozen=True)
class Vote:
    answer: str
    """The key of the message."""
    author: str
    positive: bool


@dataclass(frozen=True)
class Feedback:
    database: Database

    def giving(self, session: str, vote: Vote) -> Executable:
        """A person's latest vote on an answer replaces their earlier one."""
        row = self.database.insert(_table).values(session=session, **vars(vote))
        return row.on_conflict_do_update(index_elements=list(_table.primary_key), set_={"positive": vote.positive})

    async def counts(self, sessions: list[str]) -> Counter[tuple[str, bool]]:
        """By session, and whether they are positive."""
        query = select(_table.c.session, _table.c.positive).where(_table.c.session.in_(sessions))
        return Counter((session, positive) for session, positive in await self.database.run(query))
