"""PDF, which records only where each glyph and line stands. Paragraphs and tables are worked out from that."""

from pipeline.sources.documents.pdf.pages import read

__all__ = ["read"]
