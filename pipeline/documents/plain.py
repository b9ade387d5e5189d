"""Markdown and text."""

from collections.abc import Iterator

from charset_normalizer import from_bytes

from pipeline.documents.parts import Part, Refused

# Left to choose among all encodings, the library takes short GBK files for Korean.
ENCODINGS = ["utf_8", "utf_16", "utf_32", "gb18030", "cp1252"]


def read(data: bytes) -> Iterator[Part]:
    yield Part(decode(data))


def decode(data: bytes) -> str:
    match = from_bytes(data, cp_isolation=ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise Refused("damaged")
    return "\n".join(str(match).splitlines())
