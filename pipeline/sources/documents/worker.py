"""The process that reads one file: its bytes on standard input, a page or a cause as JSON on standard output."""

import sys
import warnings
from collections.abc import Callable, Iterable
from importlib import import_module

from pydantic_core import to_json

from pipeline.sources.apart import confine
from pipeline.sources.documents.limits import Cause
from pipeline.sources.documents.parts import Part, Refused, assemble
from pipeline.sources.table_rows import Document


def outcome(read: Callable[[bytes], Iterable[Part]], data: bytes) -> Document | Cause:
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
    module, memory, seconds = sys.argv[1:]
    warnings.simplefilter("ignore")
    confine(int(memory), int(seconds))
    reader = import_module(f"pipeline.sources.documents.{module}")
    sys.stdout.buffer.write(to_json(outcome(reader.read, sys.stdin.buffer.read())))


if __name__ == "__main__":
    main()
