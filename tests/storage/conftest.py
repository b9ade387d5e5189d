from datetime import date

import pytest

from pipeline.values.brief import Request
from storage.session import Session, Thread
from storage.store import open_store


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path) as store:
        yield store


@pytest.fixture
async def session(store):
    request = Request(question="Why?", asked_on=date(2026, 12, 1))
    thread = Thread(channel="C1", ts="1.0")
    new = Session(id="a", thread=thread, asked_at="1.0", requester="U1", language="en", request=request, attempt=1)
    await store.database.run(store.sessions.saving(new))
    return await store.sessions.get("a")
