"""The research method. Programs may rely on `Record` and `read_record`; all else is internal."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pipeline.values.record import Record, read_record

__all__ = ["Record", "read_record"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """Every import of a module of this package runs this file, `footnote --help` too, so pydantic loads late."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module("pipeline.values.record"), name)
