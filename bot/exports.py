"""A stored session as files."""

import re
import textwrap
from typing import cast

from pipeline.record import compile_record
from pipeline.report.render import Format, render, render_check
from pipeline.values.check import Check
from pipeline.values.report import Report
from storage.budget import NO_BUDGET
from storage.ledger import StoredLedger
from storage.session import Session
from storage.store import Store


async def result_behind(store: Store, session: Session, message: str) -> Report | Check:
    """The report, the check or the answer to a follow-up that the message with this key announced."""
    kind, _, number = message.partition("-")
    if kind == "check":
        return await store.checks.get(session.id, int(number))
    if kind == "report":
        return await store.reports.get(session.id, int(number))
    report = (await store.follow_ups.get(session.id, int(number))).report
    assert report, "a follow-up with no answer has no buttons"
    return report


async def latest_report(store: Store, session: Session) -> Report | None:
    return await store.reports.get(session.id, session.reported_version) if session.reported_version else None


async def export(store: Store, session: Session, result: Report | Check, format: str) -> bytes:
    """Raises `MissingFont` for a PDF in a script that has no font."""
    if isinstance(result, Check):
        return (
            result.model_dump_json(indent=2).encode()
            if format == "json"
            else await render_check(result, cast(Format, format))
        )
    return await export_record(store, session) if format == "json" else await render(result, cast(Format, format))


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


def file_name(result: Report | Check, format: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", result.title)) or "report"
    stem = textwrap.wrap(words, 60)[0].replace(" ", "-")
    if isinstance(result, Check):
        return "check.json" if format == "json" else f"check-{stem}.{format}"
    return "research.json" if format == "json" else f"{stem}.{format}"
