import asyncio
import time

import psycopg
import pytest
from sqlalchemy import select, text, update

from pipeline.values.usage import Usage
from storage import tables
from storage.accounts import Accounts
from storage.database import Conflict
from storage.retention import DAY, clear_if_deleted, delete_session, expire
from storage.store import open_store
from tests.postgres import postgres  # noqa: F401


async def test_turn_on_a_stale_session_stores_nothing(store, session):
    await store.database.transaction([], guard=store.sessions.saving(session))

    with pytest.raises(Conflict):
        await store.database.transaction(
            [store.outbox.adding(session.thread, "key", "{}")], guard=store.sessions.saving(session)
        )

    assert await store.outbox.next_to_send(session.thread) is None


@pytest.mark.parametrize(("idle_days", "keep_days", "kept"), [(29, 30, True), (31, 30, False), (9_000, 0, True)])
async def test_idle_sessions_expire_with_all_that_they_hold(store, session, idle_days, keep_days, kept):
    await store.outbox.add(session.thread, "key", "{}")
    await store.database.run(tables.ledger.insert().values(session=session.id, name="page", data="{}"))
    await store.database.run(update(tables.sessions).values(updated_at=time.time() - idle_days * DAY))

    await expire(store.database, keep_days)

    for table in (tables.sessions, tables.ledger, tables.outbox):
        assert bool(await store.database.run(select(table))) == kept


async def test_deleting_a_session_does_not_lift_the_daily_cap(store, session):
    accounts = Accounts(store.database)
    await accounts.add(session.id, "write", Usage(cost=2))

    await delete_session(store.database, session.id)
    await expire(store.database, 30)

    assert (await accounts.of_today()).cost == 2


async def test_what_a_job_stores_before_a_deletion_is_committed_is_deleted_too(session, postgres, tmp_path):  # noqa: F811
    async with (
        open_store(tmp_path, postgres.url) as store,
        await psycopg.AsyncConnection.connect(postgres.url) as other,
    ):
        database = store.database
        await database.run(store.sessions.saving(session.model_copy(update={"revision": 0})))
        await database.run(store.inbox.adding(session.thread, "said", "{}"))
        await other.execute("SELECT * FROM inbox FOR UPDATE")  # The deletion comes to this after the ledger.
        deleting = asyncio.create_task(delete_session(database, session.id))
        while not await database.run(text("SELECT 1 FROM pg_locks WHERE NOT granted")):  # noqa: ASYNC110
            await asyncio.sleep(0.02)

        await database.run(tables.ledger.insert().values(session=session.id, name="page", data="{}"))
        await clear_if_deleted(database, session)
        await other.rollback()

        assert await deleting
        assert await database.run(select(tables.ledger)) == []
