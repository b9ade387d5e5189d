"""A stand-in for Tavily that searches a corpus."""

from bot.sandbox.tavily.corpus import CorpusError, Page
from bot.sandbox.tavily.server import Tavily

__all__ = ["CorpusError", "Page", "Tavily"]
