"""All that Footnote stores, behind one object."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

from pipeline.values.check import Check
from pipeline.values.follow_up import FollowUp
from pipeline.values.outline import Outline
from pipeline.values.report import Report
from pipeline.values.watch import Visit
from storage.database import Database
from storage.estimates import Ratios
from storage.feedback import Feedback
from storage.inbox import Inbox
from storage.notes import Notes
from storage.outbox import Outbox
from storage.results import Results
from storage.sessions import Sessions
from storage.workers import Workers


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.sessions = Sessions(database)
        self.outlines = Results(database, "outline", Outline)
        self.reports = Results(database, "report", Report)
        """Each has the number of the outline version that it was written from."""
        self.follow_ups = Results(database, "follow_up", FollowUp)
        self.visits = Results(database, "visit", Visit)
        """Those of a watch that finished, and whose changes people were told."""
        self.checks = Results(database, "check", Check)
        self.ratios = Results(database, "ratios", Ratios)
        """Numbered like the reports. Not every report has one."""
        self.feedback = Feedback(database)
        self.notes = Notes(database)
        self.inbox = Inbox(database)
        self.outbox = Outbox(database)
        self.workers = Workers(database)


@asynccontextmanager
async def open_store(folder: Path, url: str | None = None) -> AsyncIterator[Store]:
    """The store on the PostgreSQL server at `url`, or else in `folder`, with its schema brought up to date."""
    if url:
        database = Database.on_server(url)
    else:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # noqa: ASYNC240
        database = Database.in_file(folder / "footnote.db")
    try:
        await database.migrate()
        yield Store(database)
    finally:
        await database.close()
