"""The process that reads one file: its bytes on standard input, a page or a cause as JSON on standard output."""

import resource
import sys
import warnings
from collections.abc import Callable, Iterable
from contextlib import suppress
from importlib import import_module

from pydantic_core import to_json

from pipeline.sources.documents.limits import MAX_SECONDS, Cause
from pipeline.sources.documents.parts import Part, Refused, assemble
from pipeline.values.source import Page


def outcome(read: Callable[[bytes], Iterable[Part]], data: bytes) -> Page | Cause:
    try:
        return assemble(read(data))
    except Refused as refused:
        return refused.cause
    except MemoryError:
        return "too_complex"
    # The libraries promise no particular exception for a broken file, and raise all sorts.
    except Exception:
        return "damaged"


def main() -> None:
    module, memory = sys.argv[1:]
    warnings.simplefilter("ignore")
    # The limit on processor time ends a reader whose bot was killed before it could.
    for limit, value in (
        (resource.RLIMIT_AS, int(memory)),
        (resource.RLIMIT_CPU, 2 * MAX_SECONDS),
        (resource.RLIMIT_CORE, 0),
    ):
        # macOS refuses to limit memory, and any system refuses to raise a limit that is lower already.
        with suppress(ValueError):
            resource.setrlimit(limit, (value, value))
    reader = import_module(f"pipeline.sources.documents.{module}")
    sys.stdout.buffer.write(to_json(outcome(reader.read, sys.stdin.buffer.read())))


if __name__ == "__main__":
    main()
