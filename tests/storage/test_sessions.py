import time

import pytest
from sqlalchemy import select, update

from pipeline.values.usage import Usage
from storage import tables
from storage.accounts import Accounts
from storage.database import Conflict
from storage.retention import DAY, delete_session, expire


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
