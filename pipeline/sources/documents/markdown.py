"""Markdown."""

from collections.abc import Iterator

from pipeline.sources.documents.parts import Markdown, Part
from pipeline.sources.documents.plain import decode


def read(data: bytes) -> Iterator[Part]:
    yield Markdown(decode(data))
