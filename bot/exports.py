"""A stored session as files."""

import re
import textwrap
from typing import cast

from pipeline.record import compile_record
from pipeline.report.render import Format, render
from pipeline.values.report import Report
from storage.budget import NO_BUDGET
from storage.ledger import StoredLedger
from storage.session import Session
from storage.store import Store


async def report_behind(store: Store, session: Session, message: str) -> Report:
    """The report, or the answer to a follow-up, that the message with this key announced."""
    kind, _, number = message.partition("-")
    if kind == "report":
        return await store.reports.get(session.id, int(number))
    report = (await store.follow_ups.get(session.id, int(number))).report
    assert report, "a follow-up with no answer has no buttons"
    return report


async def latest_report(store: Store, session: Session) -> Report | None:
    return await store.reports.get(session.id, session.reported_version) if session.reported_version else None


async def export(store: Store, session: Session, report: Report, format: str) -> bytes:
    """Raises `MissingFont` for a PDF in a script that has no font."""
    return await export_record(store, session) if format == "json" else await render(report, cast(Format, format))


async def export_record(store: Store, session: Session) -> bytes:
    record = await compile_record(
        await StoredLedger.open(store.database, session, NO_BUDGET),
        request=session.request,
        brief=session.brief,
        outlines=await store.outlines.all(session.id),
        steering=session.steering,
        follow_ups=await store.follow_ups.all(session.id),
        report=await latest_report(store, session),
        visits=await store.visits.all(session.id),
    )
    return record.model_dump_json(indent=2).encode()


def file_name(report: Report, format: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", report.title)) or "report"
    stem = textwrap.wrap(words, 60)[0].replace(" ", "-")
    return "research.json" if format == "json" else f"{stem}.{format}"
