"""A report that the release wrote can be given anew."""

import pytest
from sqlalchemy import select

from pipeline.planning import plan_edition
from pipeline.research import research
from storage.store import open_store
from storage.tables import ledger
from tests.pipeline.desk import open_desk
from tests.released.stores import unpack


@pytest.mark.parametrize(("words", "has_chapters"), [("one page for the board", False), ("for engineers", True)])
async def test_an_edition_is_written_from_the_findings_of_format_1(tmp_path, words, has_chapters):
    unpack("1.db.xz", tmp_path)
    async with open_store(tmp_path) as store, open_desk() as desk:
        session = next(it.session for it in await store.sessions.latest(3) if it.session.reported_version)
        reported = await store.outlines.get(session.id, session.reported_version)
        rows = await store.database.run(select(ledger).where(ledger.c.session == session.id))
        desk.ledger.entries.update({row.name: row.data for row in rows})

        edition = await plan_edition(session.brief, reported, [words], session.version + 1, desk.context())
        report = await research(session.brief, edition, desk.context())

        assert reported.format == 1 and report.summary.answer and not desk.tavily.calls
        assert any(chapter.sections for chapter in report.chapters) == has_chapters
