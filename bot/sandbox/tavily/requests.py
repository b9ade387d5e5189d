"""The arguments of Tavily's two endpoints, and the filters that they set."""

from datetime import date, timedelta
from fnmatch import fnmatch
from typing import Literal
from urllib.parse import urlsplit

from pydantic import BaseModel

from bot.sandbox.stand_in import Refusal
from bot.sandbox.tavily.corpus import Page

_DAYS = {"d": 1, "w": 7, "m": 31, "y": 366}


class Search(BaseModel):
    query: str
    search_depth: Literal["basic", "advanced", "fast", "ultra-fast"] | None = None
    auto_parameters: bool = False
    max_results: int = 10
    chunks_per_source: int = 3
    include_raw_content: bool | Literal["markdown", "text"] | None = False
    include_answer: bool | Literal["basic", "advanced"] | None = False
    include_usage: bool = False
    include_published_date: bool = False
    topic: Literal["general", "news", "finance"] = "general"
    country: str | None = None
    time_range: Literal["day", "week", "month", "year", "d", "w", "m", "y"] | None = None
    start_date: date | None = None
    end_date: date | None = None
    filter_by_published_date: bool = False
    include_domains: list[str] | None = None
    exclude_domains: list[str] | None = None
    include_domains_mode: Literal["restrict", "prefer"] = "restrict"

    @property
    def advanced(self) -> bool:
        return self.search_depth == "advanced" or (self.search_depth is None and self.auto_parameters)

    def check(self) -> None:
        _require(bool(self.query.strip()), "Query is missing.")
        _require(len(self.query) <= 400, "Query is too long. Max query length is 400 characters.")
        _require(0 <= self.max_results <= 20, "max_results must be between 0 and 20.")
        _require(1 <= self.chunks_per_source <= 3, "chunks_per_source must be between 1 and 3.")
        _require(len(self.include_domains or []) <= 300, "include_domains takes at most 300 domains.")
        _require(len(self.exclude_domains or []) <= 150, "exclude_domains takes at most 150 domains.")
        _require(not self.country or self.topic == "general", "country is available only with the topic general.")
        _require(not self.country or self.country.islower(), "Invalid country.")

    def names(self, page: Page) -> bool:
        return _on_any(self.include_domains, page)

    def admits(self, page: Page) -> bool:
        if _on_any(self.exclude_domains, page):
            return False
        if self.include_domains and self.include_domains_mode == "restrict" and not self.names(page):
            return False
        start = date.today() - timedelta(_DAYS[self.time_range[0]]) if self.time_range else self.start_date
        if page.published is None:
            return not (self.filter_by_published_date and (start or self.end_date))
        return (start or date.min) <= page.published <= (self.end_date or date.max)


class Extract(BaseModel):
    urls: list[str] | str
    extract_depth: Literal["basic", "advanced"] = "basic"
    format: Literal["markdown", "text"] = "markdown"
    timeout: float | None = None
    query: str | None = None
    chunks_per_source: int = 3
    include_usage: bool = False

    @property
    def addresses(self) -> list[str]:
        return [self.urls] if isinstance(self.urls, str) else self.urls

    def check(self) -> None:
        _require(1 <= len(self.addresses) <= 20, "Between 1 and 20 URLs are allowed.")
        _require(self.timeout is None or 1 <= self.timeout <= 60, "timeout must be between 1 and 60 seconds.")
        _require(1 <= self.chunks_per_source <= 5, "chunks_per_source must be between 1 and 5.")


def _require(holds: bool, complaint: str) -> None:
    if not holds:
        raise Refusal(400, complaint)


def _on_any(domains: list[str] | None, page: Page) -> bool:
    if not domains:
        return False
    address = urlsplit(page.url.lower())
    for domain in domains:
        host, _, path = domain.lower().split("://")[-1].removeprefix("www.").partition("/")
        on_host = any(fnmatch(address.hostname or "", pattern) for pattern in (host, f"*.{host}"))
        if on_host and address.path.lstrip("/").startswith(path):
            return True
    return False
