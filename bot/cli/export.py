"""`footnote export`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.exits import fail, run


class Format(StrEnum):
    md = "md"
    pdf = "pdf"
    html = "html"
    docx = "docx"
    json = "json"


def export(
    id: Annotated[str, typer.Argument(metavar="ID", help="From `footnote list`.")],
    format: Annotated[
        Format, typer.Option(case_sensitive=False, help="json is the research record, which needs no finished report.")
    ] = Format.md,
    out: Annotated[
        str | None,
        typer.Option(
            metavar="PATH", show_default="footnote-report-ID.FORMAT", help="A file, a folder, or - for standard output."
        ),
    ] = None,
) -> None:
    """Write a session's report or research record, or its latest check."""
    run(_export(id, format.value, out))


async def _export(id: str, format: str, out: str | None) -> None:
    from bot import exports
    from bot.cli.files import default_name, write_file
    from bot.cli.lookup import find_session
    from bot.settings import load_settings
    from bot.store import store_of
    from pipeline.report.render import MissingFont
    from pipeline.values.check import Check
    from pipeline.values.report import Report

    async with store_of(load_settings()) as store:
        session = await find_session(store, id)
        result: Report | Check | None = await exports.latest_report(store, session)
        if session.only_checks:
            if not session.checked:
                fail(f"Session {session.id} has no finished check.")
            result = await store.checks.get(session.id, session.checked)
        if format == "json" and not session.only_checks:
            content = await exports.export_record(store, session)
        elif result:
            try:
                content = await exports.export(store, session, result, format)
            except MissingFont as error:
                fail(f"{error}. --format html or docx has the whole report.")
        else:
            fail(f"Session {session.id} has no report yet. --format json gives its record so far.")
    if out == "-":
        sys.stdout.buffer.write(content)
    else:
        write_file(_destination(out, f"{default_name(session)}.{format}"), content, session)


def _destination(out: str | None, name: str) -> Path:
    path = Path(out or ".")
    is_folder = path.is_dir() or (out or "").endswith("/") or not (path.suffix or path.exists())
    return path / name if is_folder else path
