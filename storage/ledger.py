"""The ledger of one attempt at a session's job: it remembers work by name, and says whether a call may start."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from functools import cache
from typing import Any, Self, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import bindparam, select

from pipeline.errors import GatheringClosed
from pipeline.values.usage import GATHERING, Stage, Usage, total
from storage import tables
from storage.accounts import Accounts
from storage.batching import Batching
from storage.budget import HELD_BACK, Budget, CallRefused, Reason
from storage.database import Database
from storage.session import Session, SessionDeleted
from storage.sessions import Sessions

T = TypeVar("T")
_table = tables.ledger
_ENTRY = select(_table.c.data).where(_table.c.session == bindparam("session"), _table.c.name == bindparam("name"))
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class StoredLedger:
    def __init__(self, database: Database, session: Session, budget: Budget, names: set[str], spent: Usage) -> None:
        self.spent = spent
        self._database = database
        self._accounts = Accounts(database)
        self._session = session
        self._budget = budget
        self._names = names
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._in_flight: list[Usage] = []
        self._call_ended = asyncio.Event()
        self._refusal: Reason | None = None
        self._inserting = database.insert(_table).on_conflict_do_nothing()
        self._store = Batching(self._insert)
        self._check = Batching(self._reason_to_refuse)

    @classmethod
    async def open(cls, database: Database, session: Session, budget: Budget) -> Self:
        database = database.in_background()
        names = await database.run(select(_table.c.name).where(_table.c.session == session.id))
        spent = total(_without_visits(await Accounts(database).by_stage(session.id)).values())
        return cls(database, session, budget, {name for (name,) in names}, spent)

    async def once(self, name: str, shape: type[T], work: Callable[[], Awaitable[T]]) -> T:
        async with self._locks[name]:
            if name in self._names:
                return await self._read(name, shape)
            result = await work()
            data = _adapter(shape).dump_json(result).decode()
            await self._store({"session": self._session.id, "name": name, "data": data})
            self._names.add(name)
            return result

    async def recall(self, name: str, shape: type[T]) -> T | None:
        return await self._read(name, shape) if name in self._names else None

    @asynccontextmanager
    async def paying(self, stage: Stage, expected: Usage) -> AsyncIterator[None]:
        await self._reserve(stage, expected)
        try:
            if reason := await self._check(None):
                raise self._refuse(reason)
            yield
        finally:
            self._in_flight.remove(expected)
            self._call_ended.set()

    async def record(self, stage: Stage, usage: Usage) -> None:
        self.spent += usage
        await self._accounts.add(self._session.id, stage, usage)

    async def usage(self) -> dict[Stage, Usage]:
        return _without_visits(await self._accounts.by_stage(self._session.id))

    async def _insert(self, entries: list[dict[str, str]]) -> None:
        await self._database.run(self._inserting, *entries)

    async def _reason_to_refuse(self, _: list[None]) -> Reason | None:
        if self._budget.day.share(await self._accounts.of_today() + total(self._in_flight)) > 1:
            return "daily_budget"
        return None if await self._may_spend() else "stopped"

    async def _may_spend(self) -> bool:
        return await Sessions(self._database).may_spend(self._session.id, self._session.attempt)

    async def _reserve(self, stage: Stage, expected: Usage) -> None:
        gathering = stage in GATHERING
        if gathering and self._session.writing_up:
            raise GatheringClosed
        limit = self._session.allowance - (HELD_BACK if gathering else 0)
        while self._refusal is None:
            if self._budget.session.share(total([self.spent, expected, *self._in_flight])) <= limit:
                self._in_flight.append(expected)
                return
            if not self._in_flight:
                raise self._refuse("gathering_budget" if gathering else "session_budget")
            # Calls often cost less than expected, so those in flight are awaited before the budget is called spent.
            self._call_ended.clear()
            await self._call_ended.wait()
        raise CallRefused(self._refusal)

    def _refuse(self, reason: Reason) -> CallRefused:
        """One refusal ends the attempt. Otherwise cheaper calls would spend the share that is kept for writing."""
        self._refusal = self._refusal or reason
        return CallRefused(self._refusal)

    async def _read(self, name: str, shape: type[T]) -> T:
        if not (rows := await self._database.run(_ENTRY, {"session": self._session.id, "name": name})):
            self._refusal = "stopped"
            raise SessionDeleted(self._session.id)
        result: T = _adapter(shape).validate_json(rows[0].data)
        return result


def _without_visits(usage: dict[Stage, Usage]) -> dict[Stage, Usage]:
    """A watch's visits have budgets of their own, and are no part of what a report or an answer cost."""
    return {stage: used for stage, used in usage.items() if stage != "watch"}
