"""Markdown and text."""

from collections.abc import Iterator

import chardet

from pipeline.sources.documents.parts import Part, Refused

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
WINDOWS = ["gb18030", "cp932", "cp949", "cp1251", "cp1252"]
"""Left to choose among all encodings, the library takes short Western files for DOS, and GBK tables for Big5."""


def read(data: bytes) -> Iterator[Part]:
    yield Part(decode(data))


def decode(data: bytes) -> str:
    encoding = chardet.detect(data, include_encodings=UNICODE + WINDOWS, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise Refused("damaged")
    return "\n".join(data.decode(encoding).splitlines())
