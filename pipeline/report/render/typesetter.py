"""Runs Typst on one of the fixed templates. Text reaches it only as input, and is never read as Typst source."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import typst

from pipeline.report.render.fonts import cjk_font

_TEMPLATES = Path(__file__).with_name("templates")


@contextmanager
def compiler(*templates: str, **inputs: str) -> Iterator[typst.Compiler]:
    """The templates are joined, and not imported, so that the folder which Typst may read can be empty."""
    source = b"\n".join((_TEMPLATES / template).read_bytes() for template in templates)
    with TemporaryDirectory() as empty:
        yield typst.Compiler(source, Path(empty), _fonts(), sys_inputs=inputs)


def free_memory() -> None:
    """Typst caches a layout until ten later compilations have not used it, and has no call that clears the cache.

    Without these blank compilations a server would hold its last ten reports, at some 80 MB for a long one.
    """
    with TemporaryDirectory() as empty:
        for _ in range(12):
            typst.Compiler(b" ", Path(empty), _fonts()).compile(format="svg")


@cache
def _fonts() -> typst.Fonts:
    font = cjk_font()
    return typst.Fonts(include_system_fonts=False, font_paths=[str(font.parent)] if font else [])
