"""Plain text."""

import re
from collections.abc import Iterator

import chardet

from pipeline.sources.documents.parts import TERMINAL_CODE, Part, Refused

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
WINDOWS = ["gb18030", "cp932", "cp949", "cp1251", "cp1252"]
"""Left to choose among all encodings, the library takes short Western files for DOS, and GBK tables for Big5."""


def read(data: bytes) -> Iterator[Part]:
    yield decode(data)


def decode(data: bytes) -> str:
    # The library takes a file with many of a terminal's codes for binary.
    sample = re.sub(TERMINAL_CODE.encode(), b"", data)
    encoding = chardet.detect(sample, include_encodings=UNICODE + WINDOWS, max_bytes=len(data))["encoding"]
    if encoding is None:
        raise Refused("not_text")
    try:
        return re.sub("\r\n?", "\n", data.decode(encoding))
    except UnicodeDecodeError:
        raise Refused("not_text") from None
