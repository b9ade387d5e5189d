"""The databases of format 2 open whole."""

import json
from dataclasses import replace

from bot.exports import export, export_record
from bot.sandbox.samples.later import later_pages
from bot.sandbox.slack import PUBLIC, REQUESTER
from pipeline.watch import visit
from storage.budget import Budget, Cap
from storage.store import open_store
from storage.visit_ledger import VisitLedger
from tests.pipeline.desk import open_desk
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


async def test_watch_carries_on_and_does_not_report_its_change_again(tmp_path):
    unpack("2-watch.db.xz", tmp_path)

    async with open_store(tmp_path) as store, open_desk() as desk:
        (session,) = await store.sessions.due_for_a_visit(float("inf"))
        (first,) = await store.visits.all(session.id)
        assert (session.watch.runs, session.watch.terms.schedule.zone) == (1, "Europe/London")
        assert "1,500" in first.changes[0].before[0].passage.text and "1,900" in first.changes[0].now.text
        assert json.loads(await export_record(store, session))["visits"][0]["changes"]

        desk.tavily.pages = later_pages()
        ledger = await VisitLedger.open(store.database, session, Budget(Cap(5, 10**6), Cap(5, 10**6)))
        outline, report = await store.outlines.get(session.id, 1), await store.reports.get(session.id, 1)
        second = await visit(2, session.brief, outline, report, [first], replace(desk.context(), ledger=ledger))
        assert second.pages and not second.changes
