"""Attached files as sources. Importing this loads none of the libraries that read them."""

from pipeline.sources.documents.limits import MAX_BYTES, Cause, UnreadableFile, is_supported
from pipeline.sources.documents.reading import read_document

__all__ = ["MAX_BYTES", "Cause", "UnreadableFile", "is_supported", "read_document"]
