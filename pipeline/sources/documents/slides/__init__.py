"""PPTX."""

from pipeline.sources.documents.slides.deck import read

__all__ = ["read"]
