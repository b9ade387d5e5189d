"""HTML. Nothing that a page refers to is fetched, and none of its scripts is run."""

from pipeline.sources.documents.html.page import read

__all__ = ["read"]
