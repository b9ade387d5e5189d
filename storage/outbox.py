"""What each thread should show. It is written with the change of state that causes it, and sent to Slack afterwards."""

import time
from collections.abc import Container
from dataclasses import dataclass, fields
from typing import Literal

from sqlalchemy import Executable, Update, bindparam, case, delete, select, update

from pipeline.values.value import Value
from storage import tables
from storage.database import Database
from storage.session import Thread

_table = tables.outbox


class Deleted(Value):
    """Stands in for the rows of a deleted session until its messages have lost their buttons."""

    type: Literal["deleted"] = "deleted"
    language: str = "en"


@dataclass(frozen=True)
class Item:
    thread: str
    key: str
    data: str
    closing: str | None
    """The note that has replaced the message's buttons."""
    due: Literal["send", "close", "progress"] | None
    edits: int
    receipt: str | None
    """Set just before sending. While the item is still due, Slack may or may not have it."""
    channel: str | None
    """The DM that it goes to instead, if the thread would not take it."""
    ts: str | None
    due_since: float

    @property
    def place(self) -> tuple[str, str | None]:
        """The channel, and the thread within it."""
        thread = Thread.of(self.thread)
        return (self.channel, None) if self.channel else (thread.channel, thread.ts)


_OLDEST_FIRST = select(*(_table.c[field.name] for field in fields(Item))).order_by(_table.c.due_since)
_BY_KEY = _OLDEST_FIRST.where(_table.c.thread == bindparam("thread"), _table.c.key == bindparam("key"))
_TO_SEND = _OLDEST_FIRST.where(_table.c.thread == bindparam("thread"), _table.c.due == "send")
_TO_EDIT = _OLDEST_FIRST.where(_table.c.due == bindparam("due"), _table.c.due_since <= bindparam("now")).limit(1)


class Outbox:
    def __init__(self, database: Database) -> None:
        self._database = database

    def adding(self, thread: Thread, key: str, data: str) -> Executable:
        row = {"thread": thread.key, "key": key, "data": data, "due": "send", "due_since": time.time()}
        return self._database.insert(_table).values(row).on_conflict_do_nothing()

    async def add(self, thread: Thread, key: str, data: str) -> None:
        await self._database.run(self.adding(thread, key, data))

    def marking_deleted(self, thread: Thread, language: str) -> Executable:
        return self.adding(thread, f"deleted-{time.time_ns()}", Deleted(language=language).model_dump_json())

    async def mark_deleted(self, thread: Thread, language: str) -> None:
        await self._database.run(self.marking_deleted(thread, language))

    def closing(self, thread: Thread, key: str, note: str, data: str | None = None) -> Executable:
        return _editing(thread, key, "close").values(closing=note, data=data or _table.c.data)

    def redrawing(self, thread: Thread, key: str, data: str) -> Executable:
        return _editing(thread, key, "progress").values(data=data)

    async def show_progress(self, thread: Thread, key: str, data: str) -> None:
        await self._database.run(self.redrawing(thread, key, data))

    async def get(self, thread: Thread, key: str) -> Item | None:
        return await self._first(_BY_KEY, thread=thread.key, key=key)

    async def next_to_send(self, thread: Thread, besides: Container[str] = ()) -> Item | None:
        rows = await self._database.run(_TO_SEND, {"thread": thread.key})
        return next((Item(*row) for row in rows if row.key not in besides), None)

    async def next_to_edit(self, due: Literal["close", "progress"]) -> Item | None:
        return await self._first(_TO_EDIT, due=due, now=time.time())

    async def overdue(self, before: float) -> set[str]:
        """The keys of threads with something unsent from before that time."""
        query = select(_table.c.thread).where(_table.c.due == "send", _table.c.due_since < before)
        return {thread for (thread,) in await self._database.run(query)}

    async def sending(self, item: Item, receipt: str | None) -> None:
        await self._database.run(_updating(item).values(receipt=receipt))

    async def divert(self, item: Item, channel: str) -> None:
        await self._database.run(_updating(item).values(channel=channel, receipt=None))

    async def shown(self, item: Item, ts: str | None) -> bool:
        """Records that Slack shows this copy of the item. If the row was edited meanwhile, that edit becomes due.

        False if the row has been deleted.
        """
        edit = case((_table.c.closing.is_(None), "progress"), else_="close")
        due = case((_table.c.edits != item.edits, edit)) if ts else None
        # A new session in the thread may have a row of the same key, which is another message.
        same = _updating(item).where(_table.c.ts.is_not_distinct_from(item.ts) | (_table.c.ts == ts))
        return bool(
            await self._database.run(same.values(ts=ts, due=due, due_since=time.time()).returning(_table.c.key))
        )

    async def remove(self, item: Item) -> None:
        await self._database.run(delete(_table).filter_by(thread=item.thread, key=item.key))

    async def postpone(self, item: Item, seconds: float) -> None:
        await self._database.run(_updating(item).values(due_since=time.time() + seconds))

    async def _first(self, query: Executable, **values: object) -> Item | None:
        rows = await self._database.run(query, values)
        return Item(*rows[0]) if rows else None


def _updating(item: Item) -> Update:
    return update(_table).where(_table.c.thread == item.thread, _table.c.key == item.key)


def _editing(thread: Thread, key: str, due: str) -> Update:
    """Edits a message unless it is closed. An unsent one is sent as edited; a queued edit keeps its queue position."""
    open_message = update(_table).where(_table.c.thread == thread.key, _table.c.key == key, _table.c.closing.is_(None))
    return open_message.values(
        due=case((_table.c.ts.is_(None), _table.c.due), else_=due),
        due_since=case((_table.c.due.is_(None), time.time()), else_=_table.c.due_since),
        edits=_table.c.edits + 1,
    )
