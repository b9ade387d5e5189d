"""What `footnote check` is given to check, and what the terminal shows of a check."""

import asyncio
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from rich.text import Text

from bot.cli.exits import fail
from bot.cli.output import line, note
from bot.cli.terminal.attachments import attachment_of
from bot.conversation.events import Said
from bot.wording import Words
from bot.wording.checks import SHOWN, counts_line, deciding_evidence, reason_of, remarks
from bot.work.driver import check_of
from pipeline.clients.wire import storable
from pipeline.report.wording import usage_text
from pipeline.sources.documents import MAX_BYTES, UnreadableFile, read_document
from pipeline.values.check import Check
from storage.session import Attachment

_STYLES = {"contradicted": "bold red", "miscited": "bold yellow", "unconfirmed": "bold"}


def request_for(argument: str) -> Said:
    if argument == "-":
        return check_of("terminal", _standard_input())
    if argument.lower().startswith(("http://", "https://")):
        return check_of("terminal", Attachment(kind="link", id=storable(argument), name=storable(argument)))
    if os.path.isdir(argument) or not os.path.exists(argument):  # noqa: PTH110, PTH112 (Path raises on a long name)
        fail(f"There is no file “{argument[:200]}”. Give a file, an address with https://, or - for standard input.")
    return check_of("terminal", attachment_of(Path(argument)))


def check_view(check: Check, words: Words) -> Iterator[Text]:
    yield line(words.plain("check.listed", name=check.title), "bold underline")
    yield line(counts_line(check, words))
    for problem in check.worst[:SHOWN]:
        kind = line(words.plain(f"check.kind.{problem.kind}"), _STYLES[problem.kind])
        cited = [it.source.url or it.source.site for it in deciding_evidence(problem)[:1]]
        yield Text()
        yield Text.assemble(kind, " ", line(words.plain("check.quoted", text=problem.sentence.plain)))
        yield line(" ".join(["↳", reason_of(problem, words), *cited]))
    yield Text()
    yield from (line(remark, "yellow") for remark in remarks(check, words))
    yield line(usage_text(check.usage, words.language), "dim")


def _standard_input() -> str:
    """It is read as a Markdown file is, in whichever encoding."""
    if sys.stdin.isatty():
        note("Paste the text, and end it with Ctrl-D on a new line.", "cyan")
    name, words = "standard input", Words("en")
    try:
        return asyncio.run(read_document(f"{name}.md", sys.stdin.buffer.read(MAX_BYTES + 1))).text
    except UnreadableFile as error:
        then = words.plain("check.not_made")
        fail(words.plain(f"unread.{error.cause}", name=name, megabytes=MAX_BYTES // 2**20, then=then))
