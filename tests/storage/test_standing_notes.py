import pytest
from sqlalchemy import update

from storage import tables
from storage.feedback import Vote
from storage.notes import StandingNote
from storage.retention import expire
from storage.store import open_store
from tests.postgres import postgres  # noqa: F401


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request):
    return request.getfixturevalue("postgres").url if request.param == "postgresql" else None


@pytest.fixture
async def store(tmp_path, url):
    async with open_store(tmp_path, url) as store:
        yield store


async def test_old_notes_expire_once_their_channel_has_no_session(store, session):
    async def add(channel, id):
        await store.database.run(store.notes.adding(channel, StandingNote(id, 1, "U1", "we run on AWS")))

    for channel in ("C1", "C", "C2"):
        await add(channel, "old")
    await store.database.run(update(tables.notes).values(added_at=0))
    await add("C2", "new")

    await expire(store.database, keep_days=0)
    assert await store.notes.of("C")
    await expire(store.database, keep_days=30)

    assert [[note.number for note in await store.notes.of(it)] for it in ("C1", "C", "C2")] == [[1], [], [2]]


async def test_vote_can_be_changed(store, session):
    for positive in (True, False):
        await store.database.run(store.feedback.giving(session.id, Vote("report-1", "U1", positive)))

    assert await store.feedback.counts([session.id]) == {(session.id, False): 1}
