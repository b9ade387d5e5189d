"""The database of format 2 opens whole."""

import json

from bot.exports import export, export_record
from bot.sandbox.slack import PUBLIC, REQUESTER
from storage.store import open_store
from tests.released.stores import unpack


async def test_notes_feedback_and_editions_are_all_there(tmp_path):
    unpack("2.db.xz", tmp_path)

    async with open_store(tmp_path) as store:
        (note,), (listed,) = await store.notes.of(PUBLIC), await store.sessions.latest(2)
        session = listed.session
        assert (note.author, [note.text]) == (REQUESTER, session.request.notes)
        assert await store.feedback.counts([session.id]) == {(session.id, True): 1}
        assert [outline.edition_of for outline in await store.outlines.all(session.id)] == [None, 1, 2]
        first, edition = [await export(store, session, it, "md") for it in await store.reports.all(session.id)]
        assert first != edition and b"https://" in first and b"https://" in edition
        assert json.loads(await export_record(store, session))["format"] == 2
