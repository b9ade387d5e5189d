"""What each reader gives, and how that becomes a page."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from pipeline.sources.documents.limits import MAX_CHARACTERS, Cause
from pipeline.values.source import Locator, Mark, Page

INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0-\x08\x0e-\x1f\x7f\xad\u200b\ud800-\udfff\ufeff\ufffe\uffff]")
"""A terminal's colour codes, and characters that show nothing."""
RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
"""Raised digits stay raised: 10 to the 6th, or 10 with footnote 6, must not read as 106."""


class Part(NamedTuple):
    text: str
    locator: Locator | None = None


class Refused(Exception):
    def __init__(self, cause: Cause) -> None:
        super().__init__(cause)
        self.cause = cause


def check_length(characters: int) -> None:
    """A file is read whole or not at all: what was cut off could contradict the rest."""
    if characters > MAX_CHARACTERS:
        raise Refused("too_large")


def assemble(parts: Iterable[Part]) -> Page:
    texts: list[str] = []
    marks: list[Mark] = []
    offset = 0
    for part in parts:
        text = INVISIBLE.sub("", part.text).strip()
        if not text:
            continue
        check_length(offset + len(text))
        if part.locator:
            marks.append(Mark(offset=offset, locator=part.locator))
        texts.append(text)
        offset += len(text) + len("\n\n")
    if not texts:
        raise Refused("empty")
    return Page(url="", title="", text="\n\n".join(texts), marks=marks)
