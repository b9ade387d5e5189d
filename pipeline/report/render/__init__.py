"""A report as a file. `layout` decides what stands where, and one writer a format decides how it looks."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from typing import Literal

from pipeline.report.render.fonts import MissingFont
from pipeline.values.check import Check
from pipeline.values.report import Report

__all__ = ["Format", "MissingFont", "render", "render_check"]

Format = Literal["md", "pdf", "html", "docx"]

_WRITERS: dict[Format, str] = {"md": "markdown", "pdf": "pdf", "html": "html", "docx": "word"}

# One file at a time, so that memory stays flat however many sessions finish together, and only one thread competes
# with the event loop. It is not the loop's default executor, because DBOS takes that over and shuts it down.
_RENDERING = ThreadPoolExecutor(max_workers=1, thread_name_prefix="render")


async def render(report: Report, format: Format) -> bytes:
    """Raises `MissingFont` for a PDF of a report in a script that no bundled font covers."""
    return await asyncio.get_running_loop().run_in_executor(_RENDERING, _write, report, format)


async def render_check(check: Check, format: Format) -> bytes:
    """Raises `MissingFont` likewise."""
    return await asyncio.get_running_loop().run_in_executor(_RENDERING, _write, check, format)


def _write(report: Report | Check, format: Format) -> bytes:
    # Imported on first use and off the event loop, since the writers' libraries are slow to load.
    from pipeline.report.render.check_layout import lay_out_check
    from pipeline.report.render.layout import lay_out

    if isinstance(report, Check):
        document = lay_out_check(report, with_evidence=format == "html")
    else:
        document = lay_out(report, with_evidence=format == "html")
    content: bytes = import_module(f"{__name__}.{_WRITERS[format]}").write(document)
    return content
