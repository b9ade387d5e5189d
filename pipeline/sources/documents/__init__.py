"""Attached files as sources. Importing this loads none of the libraries that read them."""

from pipeline.sources.documents.limits import MAX_BYTES, Cause, UnreadableFile, reader_of
from pipeline.sources.documents.reading import read_document

__all__ = ["MAX_BYTES", "Cause", "UnreadableFile", "read_document", "reader_of"]
