"""Tavily's replies, as pages. Its `answer` is written by a model, so it is never read."""

from contextlib import suppress
from datetime import date
from email.utils import parsedate_to_datetime

from pydantic import BaseModel

from pipeline.clients.search.walls import is_wall
from pipeline.values.source import Page

NO_TEXT = "The page gave no text."
WALLED = "The page gave a bot check or a sign-in wall."


class Result(BaseModel):
    url: str | None = None
    title: str | None = None
    content: str | None = None
    raw_content: str | None = None
    published_date: str | None = None

    def page(self) -> Page | None:
        """None where there is no text to cite, or no web address to cite it by."""
        full = _unless_wall(self.raw_content)
        text = full or _unless_wall(self.content)
        if not text or not self.url or not self.url.lower().startswith(("http://", "https://")):
            return None
        title = " ".join((self.title or "").split())
        if not title or (not full and is_wall(title)):
            title = self.url
        return Page(url=self.url, title=title, text=text, published=self._published(), excerpt_only=not full)

    @property
    def why_unread(self) -> str:
        return WALLED if is_wall(self.raw_content or "") else NO_TEXT

    def _published(self) -> date | None:
        """News results have RFC 2822 dates, and others ISO 8601."""
        written = self.published_date or ""
        with suppress(ValueError):
            return date.fromisoformat(written[:10])
        with suppress(ValueError):
            return parsedate_to_datetime(written).date()
        return None


def _unless_wall(text: str | None) -> str:
    return "" if not text or is_wall(text) else text.strip()


class Failure(BaseModel):
    url: str
    error: str | None = None


class Credits(BaseModel):
    credits: float = 0


class Results(BaseModel):
    results: list[Result]
    failed_results: list[Failure] = []
    usage: Credits | None = None

    def pages(self) -> list[Page]:
        return [page for result in self.results if (page := result.page())]
